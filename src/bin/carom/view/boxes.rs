//! `carom boxes`.

use super::ViewOptions;
use crate::{Outcome, values::one_of, warn};
use carom::files::map::{read_map, read_rect, read_shot, read_shots};
use carom::files::{Problem, Source};
use carom::geom::Rect;
use carom::map::{Probe, Shot};
use carom::views::BoxesView;
use carom::views::boxes::{Item, Layer, Layers, Tool};
use std::ops::RangeInclusive;
use std::path::PathBuf;

const LAYERS: [(Layer, &str, &str); 7] = [
    (Layer::Solids, "solids", "The solid boxes, filled"),
    (Layer::Containers, "containers", "The containers, outlined in the colour of their depth"),
    (Layer::Errors, "errors", "The children that stick out of their parents"),
    (Layer::Pairs, "pairs", "The regions where two solids overlap or touch"),
    (Layer::Shots, "shots", "The shots, and where they stop"),
    (Layer::Hits, "hits", "The solids by how many shots hit them, with the most-hit marked"),
    (Layer::Heat, "heat", "What a ray costs, by where it starts"),
];

#[derive(clap::Args)]
pub struct Arguments {
    /// A box a line: SOLID XMIN YMIN XMAX YMAX CHILD..., or a table with a header [default: a built-in warehouse]
    map: Option<PathBuf>,

    /// A ray a line: X Y SLOPE FORWARDS
    shots: Option<PathBuf>,

    /// Draw just these layers [default: solids,containers,errors,shots]
    #[arg(long, value_name = "LAYER,..", value_delimiter = ',', value_parser = one_of(LAYERS))]
    layers: Option<Vec<Layer>>,

    /// Add the heat map of what a ray costs, measured over --view or else the whole map
    #[arg(long)]
    heat: bool,

    /// Outline only the containers from depth A to depth B, such as 2..4, 2.. or 3
    #[arg(long, value_name = "A..B", value_parser = parse_depths, allow_hyphen_values = true)]
    depth: Option<RangeInclusive<usize>>,

    /// Let each shot hit every solid in its way
    #[arg(long)]
    pierce: bool,

    /// Draw only this box and what lies below it
    #[arg(long, value_name = "BOX", conflicts_with = "bvh")]
    isolate: Option<usize>,

    /// Draw this ray's traversal of the hierarchy
    #[arg(long, value_name = "X,Y,SLOPE,FORWARDS", value_parser = parse_ray, allow_hyphen_values = true, group = "probe")]
    ray: Option<Shot>,

    /// Draw this box query's traversal of the hierarchy
    #[arg(long, value_name = "XMIN,YMIN,XMAX,YMAX", value_parser = parse_query, allow_hyphen_values = true, group = "probe")]
    query: Option<Rect>,

    /// Stop the traversal once N containers have been visited
    #[arg(long, value_name = "N", requires = "probe")]
    step: Option<usize>,

    #[command(flatten)]
    options: ViewOptions,
}

pub fn run(arguments: Arguments) -> Outcome {
    let mut view = match &arguments.map {
        Some(path) => {
            let source = Source::read(path)?;
            BoxesView::new(warn(read_map(&source)?), Vec::new()).read_from(&source)
        }
        None => BoxesView::sample(),
    };
    if let Some(path) = &arguments.shots {
        view.set_shots(warn(read_shots(&Source::read(path)?)?));
    }
    arguments.apply(&mut view)?;
    arguments.options.show(view, arguments.map.into_iter().chain(arguments.shots))
}

impl Arguments {
    fn apply(&self, view: &mut BoxesView) -> Result<(), Problem> {
        view.layers = self.layers.as_deref().map_or_else(Layers::default, Layers::only);
        view.layers.pierce = self.pierce;
        *view.layers.switch(Layer::Heat) |= self.heat;
        self.depth.clone().into_iter().for_each(|depths| view.layers.depths = depths);
        view.measure_heat_over(self.options.view.filter(|_| view.layers.has(Layer::Heat)));
        view.show_built(self.options.bvh);
        view.isolate(self.isolate.map(Item::Box));
        if let (Some(number), None) = (self.isolate, view.isolated()) {
            let help = format!("boxes are numbered in file order, from 0 to {}", view.map().rects().len() - 1);
            return Err(Problem::new(format!("there is no box {number} to isolate")).with_help(help));
        }
        let ray = self.ray.map(|shot| (Tool::Ray, Probe::Ray(shot.ray())));
        if let Some((tool, probe)) = ray.or(self.query.map(|rect| (Tool::Query, Probe::Rect(rect)))) {
            view.tool = tool;
            view.probe(Some(probe));
        }
        self.step.into_iter().for_each(|visit| view.step_to(visit));
        Ok(())
    }
}

fn parse_depths(text: &str) -> Result<RangeInclusive<usize>, &'static str> {
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    let end = |text: &str, open: usize| if text.is_empty() { Some(open) } else { text.trim().parse().ok() };
    let depths = end(first, 0).zip(end(last, usize::MAX)).map(|(first, last)| first..=last);
    depths.filter(|depths| !depths.is_empty()).ok_or("it must be like 2..4, 2.. or 3, from 0 up and the lower first")
}

fn parse_ray(text: &str) -> Result<Shot, String> {
    read_shot(&Source::new("it", text)).map_err(|problem| problem.message().to_owned())
}

fn parse_query(text: &str) -> Result<Rect, String> {
    read_rect(&Source::new("it", text)).map_err(|problem| problem.message().to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_range_of_depths_holds_both_its_ends_and_may_leave_either_open() {
        assert_eq!(["2..4", "3", "2..", "..1"].map(parse_depths), [2..=4, 3..=3, 2..=usize::MAX, 0..=1].map(Ok));
        assert!(["4..2", "-1..2", "1-2", "deep"].map(parse_depths).iter().all(Result::is_err));
    }
}
