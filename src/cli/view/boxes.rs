//! `carom boxes`.

use super::Picture;
use crate::cli::{Outcome, warn};
use crate::files::Source;
use crate::files::map::{read_map, read_shots};
use crate::views::{BoxesView, Show, Views};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    /// A box a line: SOLID XMIN YMIN XMAX YMAX CHILD... [default: a built-in warehouse]
    map: Option<PathBuf>,

    /// A ray a line: X Y SLOPE FORWARDS
    shots: Option<PathBuf>,

    #[command(flatten)]
    picture: Picture,
}

pub fn run(Arguments { map: path, shots, picture }: Arguments) -> Outcome {
    let mut views = Views::samples();
    if let Some(path) = &path {
        let map = warn(read_map(&Source::read(path)?)?);
        let shots = shots.map(|shots| read_shots(&Source::read(shots)?)).transpose()?;
        views.boxes = BoxesView::new(map, shots.map(warn).unwrap_or_default());
    }
    picture.show(views, Show::Boxes, path)
}
