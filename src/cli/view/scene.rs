//! `carom scene`.

use super::Picture;
use crate::cli::{Failure, Outcome, warn};
use crate::files::{Source, samples, scene::blank, scene::read_scene};
use crate::scene::Scene;
use crate::views::{SceneView, Show, Views};
use glam::DMat3;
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
    #[arg(long, conflicts_with = "Out")]
    matrices: bool,

    #[command(flatten)]
    picture: Picture,
}

pub fn run(Arguments { scene: path, new, matrices, picture }: Arguments) -> Outcome {
    let built_in = || Ok(if new { blank() } else { samples::puppet() });
    let mut scene = warn(read_scene(&path.as_ref().map_or_else(built_in, Source::read)?)?);
    if matrices {
        scene.set_time(picture.at);
        return print_matrices(&scene);
    }
    picture.show(Views { scene: SceneView::new(scene), ..Views::samples() }, Show::Scene, path)
}

fn print_matrices(scene: &Scene) -> Outcome {
    let matrices = scene.nodes().iter().enumerate().map(|(index, node)| (&node.name, DMat3::from(scene.world(index))));
    if let Some((name, _)) = matrices.clone().find(|(_, matrix)| !matrix.is_finite()) {
        return Err(Failure::because(format!("the world matrix of node \"{name}\" is too large for a 64-bit number")));
    }
    let mut out = BufWriter::new(stdout().lock());
    write!(out, "{{")?;
    for (index, (name, matrix)) in matrices.enumerate() {
        // Adding zero turns -0.0 into 0.0.
        let rows = [0, 1, 2].map(|row| (matrix.row(row) + 0.0).to_array());
        write!(
            out,
            "{}\n  {}: {}",
            if index == 0 { "" } else { "," },
            serde_json::json!(name),
            serde_json::json!(rows)
        )?;
    }
    writeln!(out, "\n}}")?;
    Ok(out.flush()?)
}
