//! The total overlap area of all pairs of rectangles, in O(n log n) time however many pairs overlap.
//!
//! A point under k rectangles counts k(k-1)/2 times. A line sweeps along x, and a segment tree keeps that count's
//! integral over y. Nothing is ever subtracted, so rectangles that only touch give exactly 0.

use crate::geom::Rect;
use std::ops::Range;

/// A node of the segment tree: an interval of y, and the rectangles that cover it but not its parent.
#[derive(Clone, Copy, Default)]
struct Span {
    rects: f64,
    /// The integrals of k and of k(k-1)/2, counting this span's rectangles and those of the spans within it.
    cover: f64,
    pairs: f64,
}

pub(super) fn shared_area(rects: &[Rect]) -> f64 {
    let mut ys = Vec::from_iter(rects.iter().flat_map(|rect| [rect.min().y, rect.max().y]));
    ys.sort_unstable_by(f64::total_cmp);
    ys.dedup();
    let mut sides = Vec::from_iter(rects.iter().flat_map(|it| [(it.min().x, 1.0, it), (it.max().x, -1.0, it)]));
    sides.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (mut spans, mut area, mut reached) = (vec![Span::default(); 2 * ys.len().next_power_of_two()], 0.0, 0.0);
    for (x, change, rect) in sides {
        area += spans[1].pairs * (x - reached);
        reached = x;
        add(&mut spans, 1, &ys, &(rect.min().y..rect.max().y), change);
    }
    area
}

/// Changes the count over `covered`, within the span at `index`, whose y coordinates are `ys`.
fn add(spans: &mut [Span], index: usize, ys: &[f64], covered: &Range<f64>, change: f64) {
    let (low, high) = (ys[0], ys[ys.len() - 1]);
    if covered.end <= low || high <= covered.start {
        return;
    } else if covered.start <= low && high <= covered.end {
        spans[index].rects += change;
    } else {
        add(spans, 2 * index, &ys[..=ys.len() / 2], covered, change);
        add(spans, 2 * index + 1, &ys[ys.len() / 2..], covered, change);
    }
    let [a, b] = if ys.len() > 2 { [spans[2 * index], spans[2 * index + 1]] } else { Default::default() };
    let (rects, below, length) = (spans[index].rects, a.cover + b.cover, high - low);
    let pairs = a.pairs + b.pairs + rects * below + rects * (rects - 1.0) / 2.0 * length;
    spans[index] = Span { rects, cover: below + rects * length, pairs };
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::dvec2;
    use rand::{RngExt, SeedableRng};

    #[test]
    fn it_is_the_sum_over_all_pairs() {
        let mut random = rand_pcg::Pcg64::seed_from_u64(1);
        let mut point = || dvec2(random.random_range(-9..9).into(), random.random_range(-9..9).into());
        for count in 0..60 {
            let rects = Vec::from_iter((0..count).map(|_| Rect::spanning(point(), point())));
            let shared = (0..count)
                .flat_map(|a| (0..a).map(move |b| (a, b)))
                .filter_map(|(a, b)| rects[a].intersection(&rects[b]));
            assert_eq!(shared_area(&rects), shared.map(|both| both.size().element_product()).sum::<f64>());
        }
    }
}
