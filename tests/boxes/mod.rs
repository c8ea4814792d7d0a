//! The BVH debugger with no window, against brute force and closed forms.

mod editing;
mod pictures;
mod tracing;

use carom::files::Source;
use carom::files::map::read_map;
use carom::geom::Rect;
use carom::glam::dvec2;
use carom::map::{Map, MapBuilder};
use carom::views::BoxesView;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

fn rect(x0: f64, y0: f64, x1: f64, y1: f64) -> Rect {
    Rect::spanning(dvec2(x0, y0), dvec2(x1, y1))
}

fn view_of(text: &str) -> BoxesView {
    let source = Source::new("test.txt", text);
    BoxesView::new(read_map(&source).unwrap().value, Vec::new()).read_from(&source)
}

fn flat_map(rects: impl IntoIterator<Item = Rect>) -> Map {
    let mut builder = MapBuilder::default();
    rects.into_iter().for_each(|rect| _ = builder.push(rect, []));
    builder.build().unwrap()
}

/// A box with integer coordinates, so that many boxes touch and tie.
fn random_rect(random: &mut Pcg64) -> Rect {
    let [x, y, width, height] = [0..40, 0..40, 1..6, 1..6].map(|range| f64::from(random.random_range(range)));
    rect(x, y, x + width, y + height)
}

/// Solids under containers that lie anywhere, with shared children, orphans and some containers with very many
/// children.
fn random_hierarchy(seed: u64) -> (Map, Pcg64) {
    let (mut random, mut builder) = (Pcg64::seed_from_u64(seed), MapBuilder::default());
    for number in 0..260 {
        let children = if number < 200 { 0 } else { random.random_range(1..if number % 25 == 0 { 150 } else { 5 }) };
        let children: Vec<usize> = (0..children).map(|_| random.random_range(0..number)).collect();
        builder.push(random_rect(&mut random).grown(if number < 200 { 0.0 } else { 8.0 }), children);
    }
    (builder.build().unwrap(), random)
}
