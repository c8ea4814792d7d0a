//! Building: order the boxes along a curve, cut the order into nodes level by level, then fit their bounds.

use super::lanes::{Frame, Lanes, Planes, lane_numbers};
use super::{Bvh, MAX_BOXES, MAX_HEIGHT, MIN_FILL, WIDTH, curve};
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
        self.frame = frame_for(boxes);
        dispatch!(self.simd, simd => self.fit(simd, boxes));
    }

    /// Leaves no nodes, and room for the most that `len` boxes can need.
    fn reset(&mut self, len: usize) {
        let nodes = if len <= WIDTH { 1 } else { len / (MIN_FILL - 1) + MAX_HEIGHT };
        memory::reserve(&mut self.lanes, nodes);
        memory::reserve(&mut self.starts, nodes + 1);
        memory::reserve(&mut self.planes, len + nodes);
        memory::reserve(&mut self.indices, len + nodes + WIDTH);
        self.lanes.clear();
        self.starts.clear();
        self.indices.clear();
        self.planes.resize(len, Planes::zeroed());
        (self.len, self.height) = (len, 0);
    }

    /// Decides the tree's shape: all but `planes` and `lanes`.
    #[inline(always)]
    fn arrange<S: Simd>(&mut self, simd: S, boxes: &[Rect]) {
        // `planes` has four words a box and is not filled until later, so it serves as the working space.
        let (items, rest) = bytemuck::cast_slice_mut(&mut self.planes).split_at_mut(self.len);
        let (spare, seams) = rest.split_at_mut(self.len);
        let mut seams = &mut bytemuck::cast_slice_mut(seams)[..self.len];
        if self.len <= WIDTH {
            self.indices.extend(0..self.len as u32);
        } else {
            curve::order(simd, boxes, items, spare, seams);
            self.indices.extend(items.iter().map(|&item| curve::index(item) as u32));
        }
        self.starts.push(0);
        while self.height == 0 || seams.len() > 1 {
            seams = cut(simd, seams, &mut self.starts);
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

    /// Fills `planes` and `lanes`. Children come before their parents, so one pass does it.
    #[inline(always)]
    fn fit<S: Simd>(&mut self, simd: S, boxes: &[Rect]) {
        self.planes.clear();
        self.planes.extend(self.indices[..self.len].iter().map(|&index| Planes::new(&boxes[index as usize])));
        self.lanes.clear();
        let frame = self.frame;
        for node in 0..self.starts.len() - 1 {
            let children = &self.planes[self.children(node)];
            let (mut bounds, last) = (children[0].load(simd), children.len() - 1);
            // Repeating the last child costs less than a loop whose length cannot be predicted.
            let rows = frame.rows(
                simd,
                #[inline(always)]
                |lane| {
                    let child = children[lane.min(last)].load(simd);
                    bounds = bounds.min(child);
                    child
                },
            );
            let used = lane_numbers(simd).simd_le(last as u32);
            let mut lanes = Lanes([[0.0; WIDTH]; 4]);
            for (row, stored) in rows.into_iter().zip(&mut lanes.0) {
                used.select(row, f32x16::splat(simd, f32::INFINITY)).store_array(stored);
            }
            self.lanes.push(lanes);
            self.planes.push(Planes(bounds.into()));
        }
    }
}

/// Cuts one level into nodes, each at the greatest seam that leaves it full enough, and adds their ends to
/// `starts`. Returns the seams between those nodes.
#[inline(always)]
fn cut<'a, S: Simd>(simd: S, seams: &'a mut [u32], starts: &mut Vec<u32>) -> &'a mut [u32] {
    let first_slot = starts[starts.len() - 1];
    let full_enough = lane_numbers(simd).simd_ge(MIN_FILL as u32 - 1);
    let (mut taken, mut nodes) = (0, 0);
    while taken < seams.len() {
        taken += match &seams[taken..] {
            rest if rest.len() <= WIDTH => rest.len(),
            rest => {
                let ranked = u32x16::from_slice(simd, &rest[..WIDTH]) << WIDTH.ilog2() | lane_numbers(simd);
                full_enough.select(ranked, u32x16::splat(simd, 0)).reduce_max() as usize % WIDTH + 1
            }
        };
        starts.push(first_slot + taken as u32);
        seams[nodes] = seams[taken - 1];
        nodes += 1;
    }
    &mut seams[..nodes]
}

/// A frame with the bulk of the boxes about 1 from its origin, whatever a few others do.
fn frame_for(boxes: &[Rect]) -> Frame {
    let centre = DVec2::new(typical(boxes, |rect| rect.centre().x), typical(boxes, |rect| rect.centre().y));
    let reach = typical(boxes, |rect| (rect.max() - centre).max(centre - rect.min()).max_element());
    // At any smaller scale, a difference that overflows f64 could lie within a beam's reach.
    let scale = if reach > 0.0 { reach.recip().clamp(1e-290, f64::MAX) } else { 1.0 };
    Frame { origin: [centre.x, centre.y, -centre.x, -centre.y], scale }
}

/// The median of `measure` over a sample of `boxes`.
#[inline]
fn typical(boxes: &[Rect], measure: impl Fn(&Rect) -> f64) -> f64 {
    let mut sample = [0.0; 31];
    let count = sample.len().min(1 + boxes.len() / (4 * WIDTH) * 2);
    let sample = &mut sample[..count];
    for (k, value) in sample.iter_mut().enumerate() {
        *value = measure(&boxes[k * (boxes.len() / count)]);
    }
    *sample.select_nth_unstable_by(count / 2, f64::total_cmp).1
}
