//! Bulk-loaded R-trees. None of them has a ray cast or a refit.

use super::slab::sides;
use carom::bench::map::{MapWorkload, SpatialIndex};
use carom::geom::Rect;
use geo_index::rtree::{RTreeBuilder, RTreeIndex, sort::HilbertSort};
use rstar::primitives::{GeomWithData, Rectangle};
use static_aabb2d_index::{IndexableNum, StaticAABB2DIndex, StaticAABB2DIndexBuilder};
use std::ops::ControlFlow;

pub struct StaticAabb<T: IndexableNum> {
    index: StaticAABB2DIndex<T>,
    stack: Vec<usize>,
}

fn cast<T: IndexableNum>(rect: Rect) -> [T; 4] {
    sides(rect).map(|v| T::from(v).expect("floats convert to floats"))
}

impl<T: IndexableNum> SpatialIndex for StaticAabb<T> {
    type Item = [T; 4];

    fn item(_: u32, rect: Rect, _: &MapWorkload) -> [T; 4] {
        cast(rect)
    }

    fn build(items: Vec<[T; 4]>, _: &MapWorkload) -> Self {
        let mut builder = StaticAABB2DIndexBuilder::new(items.len());
        for b in &items {
            builder.add(b[0], b[1], b[2], b[3]);
        }
        Self { index: builder.build().expect("the count matches"), stack: Vec::new() }
    }

    /// There is no self-collision call, so this is one query per box, in Hilbert order.
    fn pairs(&mut self, mut found: impl FnMut(u32, u32)) {
        for (own, &a) in self.index.item_boxes().iter().zip(self.index.item_indices()) {
            let mut visit = |b: usize| {
                if a < b {
                    found(a as u32, b as u32)
                }
            };
            self.index.visit_query_with_stack(own.min_x, own.min_y, own.max_x, own.max_y, &mut visit, &mut self.stack);
        }
    }

    fn query(&mut self, rect: Rect, mut found: impl FnMut(u32)) {
        let q = cast(rect);
        self.index.visit_query_with_stack(q[0], q[1], q[2], q[3], &mut |id: usize| found(id as u32), &mut self.stack);
    }
}

pub struct GeoIndex(geo_index::rtree::RTree<f64>);

impl SpatialIndex for GeoIndex {
    type Item = [f64; 4];

    fn item(_: u32, rect: Rect, _: &MapWorkload) -> [f64; 4] {
        sides(rect)
    }

    fn build(items: Vec<[f64; 4]>, _: &MapWorkload) -> Self {
        let mut builder = RTreeBuilder::new(items.len() as u32);
        for b in &items {
            builder.add(b[0], b[1], b[2], b[3]);
        }
        Self(builder.finish::<HilbertSort>())
    }

    fn pairs(&mut self, mut found: impl FnMut(u32, u32)) {
        self.0.intersection_candidates_with_other_tree(&self.0).filter(|(a, b)| a < b).for_each(|(a, b)| found(a, b));
    }

    fn query(&mut self, q: Rect, found: impl FnMut(u32)) {
        self.0.search(q.min().x, q.min().y, q.max().x, q.max().y).into_iter().for_each(found);
    }
}

type RstarItem = GeomWithData<Rectangle<[f64; 2]>, u32>;

pub struct Rstar(rstar::RTree<RstarItem>);

impl SpatialIndex for Rstar {
    type Item = RstarItem;

    fn item(id: u32, r: Rect, _: &MapWorkload) -> RstarItem {
        GeomWithData::new(Rectangle::from_corners(r.min().to_array(), r.max().to_array()), id)
    }

    fn build(items: Vec<RstarItem>, _: &MapWorkload) -> Self {
        Self(rstar::RTree::bulk_load(items))
    }

    fn pairs(&mut self, mut found: impl FnMut(u32, u32)) {
        let candidates = self.0.intersection_candidates_with_other_tree(&self.0);
        candidates.filter(|(a, b)| a.data < b.data).for_each(|(a, b)| found(a.data, b.data));
    }

    fn query(&mut self, q: Rect, mut found: impl FnMut(u32)) {
        let envelope = rstar::AABB::from_corners(q.min().to_array(), q.max().to_array());
        let _ = self.0.locate_in_envelope_intersecting_int(envelope, |item| {
            found(item.data);
            ControlFlow::<()>::Continue(())
        });
    }
}
