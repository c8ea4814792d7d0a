//! Building: sort the boxes along a Hilbert curve, split the order into nodes level by level, then fit their bounds.

use super::wide_node::{Aabb, Quantiser, WideNode, lane_numbers};
use super::{Bvh, MAX_BOXES, MAX_HEIGHT, MIN_FILL, WIDTH, hilbert};
use crate::geom::Rect;
use crate::memory;
use bytemuck::Zeroable;
use fearless_simd::{dispatch, f32x16, prelude::*, u32x16};
use glam::DVec2;

impl Bvh {
    /// The tree over `boxes`.
    ///
    /// # Panics
    /// If there are more than [`MAX_BOXES`].
    pub fn new(boxes: &[Rect]) -> Self {
        let mut bvh = Self::default();
        bvh.rebuild(boxes);
        bvh
    }

    /// Becomes the tree over `boxes`. It allocates only for more boxes than it has ever held.
    ///
    /// # Panics
    /// If there are more than [`MAX_BOXES`].
    pub fn rebuild(&mut self, boxes: &[Rect]) {
        assert!(boxes.len() <= MAX_BOXES, "a Bvh holds at most 2^30 boxes");
        self.reset(boxes.len());
        if !boxes.is_empty() {
            dispatch!(self.simd, simd => self.arrange(simd, boxes));
            self.refit(boxes);
        }
    }

    /// Moves every box and keeps the tree's shape. Queries stay exact, and slow down as neighbours drift apart.
    /// With another number of boxes, it rebuilds.
    pub fn refit(&mut self, boxes: &[Rect]) {
        if boxes.len() != self.len || boxes.is_empty() {
            return self.rebuild(boxes);
        }
        self.quantiser = quantiser_for(boxes);
        dispatch!(self.simd, simd => self.fit(simd, boxes));
    }

    /// Clears the tree and reserves the worst-case capacity for `len` boxes.
    fn reset(&mut self, len: usize) {
        let nodes = if len <= WIDTH { 1 } else { len / (MIN_FILL - 1) + MAX_HEIGHT };
        memory::reserve(&mut self.nodes, nodes);
        memory::reserve(&mut self.starts, nodes + 1);
        memory::reserve(&mut self.aabbs, len + nodes);
        memory::reserve(&mut self.indices, len + nodes + WIDTH);
        self.nodes.clear();
        self.starts.clear();
        self.indices.clear();
        self.aabbs.resize(len, Aabb::zeroed());
        (self.len, self.height) = (len, 0);
    }

    /// Decides the tree's shape: everything except `aabbs` and `nodes`.
    #[inline(always)]
    fn arrange<S: Simd>(&mut self, simd: S, boxes: &[Rect]) {
        // `aabbs` has four words a box and is not filled until later, so it serves as the working space.
        let (items, rest) = bytemuck::cast_slice_mut(&mut self.aabbs).split_at_mut(self.len);
        let (spare, split_scores) = rest.split_at_mut(self.len);
        let mut split_scores = &mut bytemuck::cast_slice_mut(split_scores)[..self.len];
        if self.len <= WIDTH {
            self.indices.extend(0..self.len as u32);
        } else {
            hilbert::order(simd, boxes, items, spare, split_scores);
            self.indices.extend(items.iter().map(|&item| hilbert::index(item) as u32));
        }
        self.starts.push(0);
        while self.height == 0 || split_scores.len() > 1 {
            split_scores = cut(simd, split_scores, &mut self.starts);
            self.height += 1;
            self.levels[self.height] = self.starts.len() - 1;
        }
        let nodes = self.starts.len() - 1;
        self.indices.resize(self.len + nodes + WIDTH, 0);
        for node in 0..nodes {
            let children = self.children(node);
            let below = u32x16::from_slice(simd, &self.indices[children.start..][..WIDTH]);
            let used = lane_numbers(simd).simd_lt(children.len() as u32);
            self.indices[self.len + node] = used.select(below, u32x16::splat(simd, u32::MAX)).reduce_min();
        }
    }

    /// Fills `aabbs` and `nodes`. Children come before their parents, so one pass does it.
    #[inline(always)]
    fn fit<S: Simd>(&mut self, simd: S, boxes: &[Rect]) {
        self.aabbs.clear();
        self.aabbs.extend(self.indices[..self.len].iter().map(|&index| Aabb::new(&boxes[index as usize])));
        self.nodes.clear();
        let quantiser = self.quantiser;
        for node in 0..self.starts.len() - 1 {
            let children = &self.aabbs[self.children(node)];
            let (mut bounds, last) = (children[0].load(simd), children.len() - 1);
            // Repeating the last child costs less than a loop whose length cannot be predicted.
            let rows = quantiser.rows(
                simd,
                #[inline(always)]
                |lane| {
                    let child = children[lane.min(last)].load(simd);
                    bounds = bounds.min(child);
                    child
                },
            );
            let used = lane_numbers(simd).simd_le(last as u32);
            let mut lanes = WideNode([[0.0; WIDTH]; 4]);
            for (row, stored) in rows.into_iter().zip(&mut lanes.0) {
                used.select(row, f32x16::splat(simd, f32::INFINITY)).store_array(stored);
            }
            self.nodes.push(lanes);
            self.aabbs.push(Aabb(bounds.into()));
        }
    }
}

/// Splits one level into nodes, each ending at the highest split score that leaves it at least half full, and adds
/// their ends to `starts`. Returns the split scores between those nodes.
#[inline(always)]
fn cut<'a, S: Simd>(simd: S, split_scores: &'a mut [u32], starts: &mut Vec<u32>) -> &'a mut [u32] {
    let first_slot = starts[starts.len() - 1];
    let full_enough = lane_numbers(simd).simd_ge(MIN_FILL as u32 - 1);
    let (mut taken, mut nodes) = (0, 0);
    while taken < split_scores.len() {
        taken += match &split_scores[taken..] {
            rest if rest.len() <= WIDTH => rest.len(),
            rest => {
                let ranked = u32x16::from_slice(simd, &rest[..WIDTH]) << WIDTH.ilog2() | lane_numbers(simd);
                full_enough.select(ranked, u32x16::splat(simd, 0)).reduce_max() as usize % WIDTH + 1
            }
        };
        starts.push(first_slot + taken as u32);
        split_scores[nodes] = split_scores[taken - 1];
        nodes += 1;
    }
    &mut split_scores[..nodes]
}

/// A quantiser that puts most boxes about 1 from its origin. It uses medians, so outliers do not affect it.
fn quantiser_for(boxes: &[Rect]) -> Quantiser {
    let centre = DVec2::new(sample_median(boxes, |rect| rect.centre().x), sample_median(boxes, |rect| rect.centre().y));
    let reach = sample_median(boxes, |rect| (rect.max() - centre).max(centre - rect.min()).max_element());
    // At any smaller scale, a difference that overflows f64 could lie within a conservative ray's range.
    let scale = if reach > 0.0 { reach.recip().clamp(1e-290, f64::MAX) } else { 1.0 };
    Quantiser { origin: [centre.x, centre.y, -centre.x, -centre.y], scale }
}

/// The median of `measure` over a sample of `boxes`.
#[inline]
fn sample_median(boxes: &[Rect], measure: impl Fn(&Rect) -> f64) -> f64 {
    let mut sample = [0.0; 31];
    let count = sample.len().min(1 + boxes.len() / (4 * WIDTH) * 2);
    let sample = &mut sample[..count];
    for (k, value) in sample.iter_mut().enumerate() {
        *value = measure(&boxes[k * (boxes.len() / count)]);
    }
    *sample.select_nth_unstable_by(count / 2, f64::total_cmp).1
}
