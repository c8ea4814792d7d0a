use super::Report;
use crate::bench::scene::{NODES, TREES, Tree, ms, time_updates};
use crate::canvas::{Camera, Canvas, YAxis};
use crate::cli::{Failure, Outcome};
use crate::files::{save, scene::write_scene};
use crate::scene::{MAX_NODES, Picker};
use crate::views::{SceneView, View, theme};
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
    TREES.iter().filter(is_wanted).try_for_each(|tree| {
        let mut scene = tree.scene(n.unwrap_or(NODES)).map_err(Failure::because)?;
        if let Some(path) = &path {
            return Ok(save(path, |out| write_scene(&scene, out))?);
        }
        let update_ms = time_updates(&mut scene);
        let pick_ms = median_ms(|| _ = black_box(Picker::default().pick(&scene, scene.world(0).translation)));
        let (mut view, mut canvas) = (SceneView::new(scene), Canvas::new(glam::uvec2(1920, 1080), theme::BACKGROUND));
        let paint_ms = median_ms(|| {
            canvas.clear(canvas.size(), canvas.background());
            canvas.set_camera(Camera::fit(view.home(), YAxis::Up, canvas.viewport()));
            view.paint(&mut canvas);
        });
        // One move of a drag at its worst: the first root's step is taken back and made anew.
        let value = view.scene().transform(0).value() + 1.0;
        let drag_ms = median_ms(|| {
            view.editor.rewind();
            view.editor.set_value(0, value);
        });
        report.case(&[
            ("workload", tree.name.into()),
            ("n", view.scene().nodes().len().into()),
            ("ms", update_ms.into()),
            ("paint_ms", paint_ms.into()),
            ("draw_calls", canvas.list().batches().count().into()),
            ("pick_ms", pick_ms.into()),
            ("drag_ms", drag_ms.into()),
        ])
    })
}

fn median_ms(mut work: impl FnMut()) -> f64 {
    crate::bench::median(&mut [(); 9].map(|()| ms(&mut work)))
}
