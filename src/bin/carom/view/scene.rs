//! `carom scene`.

use super::ViewOptions;
use crate::{Failure, Outcome, warn};
use carom::files::{Source, results::write_matrices, samples, scene::blank, scene::read_scene};
use carom::scene::Scene;
use carom::views::SceneView;
use std::io::{BufWriter, Write, stdout};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    /// A scene file [default: a built-in puppet]
    scene: Option<PathBuf>,

    /// Start on an empty scene
    #[arg(long, conflicts_with = "scene")]
    new: bool,

    /// Print each node's world matrix at --at as JSON, and exit
    #[arg(long, conflicts_with = "ExportOptions")]
    matrices: bool,

    #[command(flatten)]
    options: ViewOptions,
}

pub fn run(Arguments { scene: path, new, matrices, options }: Arguments) -> Outcome {
    let built_in = || Ok(if new { blank() } else { samples::puppet() });
    let mut scene = warn(read_scene(&path.as_ref().map_or_else(built_in, Source::read)?)?);
    if matrices {
        scene.set_time(options.at);
        return print_matrices(&scene);
    }
    options.show(SceneView::new(scene), path)
}

fn print_matrices(scene: &Scene) -> Outcome {
    if let Some((_, node)) = scene.nodes().iter().enumerate().find(|&(index, _)| !scene.world(index).is_finite()) {
        let name = &node.name;
        return Err(Failure::because(format!("the world matrix of node \"{name}\" is too large for a 64-bit number")));
    }
    let mut out = BufWriter::new(stdout().lock());
    write_matrices(scene, &mut out)?;
    Ok(out.flush()?)
}
