//! `carom bench scene`: times scene updates, and the editor's painting, picking and dragging.

use super::Report;
use crate::{Failure, Outcome};
use carom::bench::scene::{NODES, TREES, Tree, time_updates};
use carom::bench::{median, timed};
use carom::canvas::{Camera, Canvas, YAxis};
use carom::files::scene::{would_drop, write_scene};
use carom::files::{check_replace, save};
use carom::scene::{MAX_NODES, Picker};
use carom::views::{SceneView, View, theme};
use clap::builder::{PossibleValuesParser, RangedU64ValueParser};
use std::hint::black_box;
use std::path::PathBuf;

#[derive(clap::Args, Default)]
pub struct Arguments {
    /// Only this tree
    #[arg(long, value_name = "NAME", value_parser = PossibleValuesParser::new(TREES.map(|tree| tree.name)))]
    workload: Option<String>,

    /// The nodes in a tree [default: 100000]
    #[arg(long, value_parser = RangedU64ValueParser::<usize>::new().range(1..=MAX_NODES as u64))]
    n: Option<usize>,

    /// Write that tree as a scene file, and time nothing
    #[arg(long, value_name = "SCENE", requires = "workload")]
    save: Option<PathBuf>,
}

pub fn run(Arguments { workload, n, save: path }: Arguments, report: &mut Report) -> Outcome {
    let is_wanted = |tree: &&Tree| workload.as_ref().is_none_or(|name| name == tree.name);
    let (mut trees, nodes) = (TREES.iter().filter(is_wanted), n.unwrap_or(NODES));
    if let Some(path) = path {
        check_replace(&path, would_drop)?;
        let scene = trees.next().expect("it names a tree").scene(nodes).map_err(Failure::because)?;
        return Ok(save(path, |out| write_scene(&scene, out))?);
    }
    report.section(
        "Scenes in which every node moves: mean ms to update, and the editor's work",
        trees.clone().count(),
        None,
    )?;
    trees.try_for_each(|tree| {
        let case = report.step(format!("scene {} {nodes}", tree.name));
        let mut scene = tree.scene(nodes).map_err(Failure::because)?;
        let updates = time_updates(&mut scene);
        let pick_ms = median_ms(|| _ = black_box(Picker::default().pick(&scene, scene.world(0).translation)));
        let (mut view, mut canvas) =
            (SceneView::new(scene), Canvas::new(carom::glam::uvec2(1920, 1080), theme::BACKGROUND));
        let paint_ms = median_ms(|| {
            canvas.clear(canvas.size(), canvas.background());
            canvas.set_camera(Camera::fit(view.home(), YAxis::Up, canvas.viewport()));
            view.paint(&mut canvas);
        });
        // The worst case for one mouse move of a drag: the edit of the first root is undone and applied again.
        let value = view.scene().transform(0).value() + 1.0;
        let drag_ms = median_ms(|| {
            view.editor.rewind();
            view.editor.set_value(0, value);
        });
        let case = case.with("workload", tree.name).with("n", nodes).mean("ms", updates);
        let case = case.with("paint_ms", paint_ms).with("draw_calls", canvas.list().draw_calls());
        report.case(case.with("pick_ms", pick_ms).with("drag_ms", drag_ms))
    })
}

fn median_ms(mut work: impl FnMut()) -> f64 {
    median([(); 9].map(|()| timed(&mut work).0))
}
