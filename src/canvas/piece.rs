//! A part of a finished picture as a picture of its own, for drawing one that no texture can hold.
//!
//! Instances are moved by whole pixels and are otherwise as they were, so the pieces join without a seam.

use super::list::{
    BallInstance, Batch, DiscInstance, DrawList, EllipseInstance, Kind, OutlineInstance, PatchInstance,
    PolygonInstance, RectInstance, RingInstance, SlabInstance,
};
use super::{Canvas, Patch, Viewport};
use bytemuck::Pod;
use glam::{Mat2, UVec2, Vec2};

impl Canvas {
    /// A picture of `area`'s size that shows what this one has there.
    pub fn piece(&self, area: Viewport) -> Self {
        let mut piece = Self::new(area.size, self.background);
        piece.list.points.clone_from(&self.list.points);
        let within = |pixel: UVec2| pixel.saturating_sub(area.origin).min(area.size);
        for Batch { kind, clip, bytes } in self.list.batches() {
            let (origin, end) = (within(clip.origin), within(clip.origin + clip.size));
            if origin.cmplt(end).all() {
                piece.list.set_clip(Viewport { origin, size: end - origin });
                Transfer { kind, bytes: &self.list.bytes()[bytes], area, to: &mut piece.list }.run();
            }
        }
        piece.list.set_clip(piece.viewport());
        piece
    }
}

/// A batch on its way into the piece that covers `area`.
struct Transfer<'a> {
    kind: Kind,
    bytes: &'a [u8],
    area: Viewport,
    to: &'a mut DrawList,
}

impl Transfer<'_> {
    fn run(self) {
        let all_round = Vec2::splat;
        match self.kind {
            Kind::Disc => self.keep(|it: &mut DiscInstance| (&mut it.centre, all_round(it.radius))),
            Kind::Ring => self.keep(|it: &mut RingInstance| (&mut it.centre, all_round(it.radii[0]))),
            Kind::Ellipse => self.keep(|it: &mut EllipseInstance| (&mut it.centre, all_round(it.radii[1]))),
            Kind::Ball => self.keep(|it: &mut BallInstance| (&mut it.centre, all_round(it.radius))),
            Kind::Rect => self.keep(|it: &mut RectInstance| (&mut it.sides, Vec2::ZERO)),
            Kind::Outline => self.keep(|it: &mut OutlineInstance| (&mut it.sides, all_round(it.width / 2.0))),
            Kind::Patch => self.keep(|it: &mut PatchInstance| (&mut it.corner, all_round(Patch::SIDE as f32))),
            Kind::Slab => self.keep(|it: &mut SlabInstance| (&mut it.centre, Vec2::from(it.half_size) + it.grain)),
            Kind::Polygon | Kind::LongPolygon => {
                self.keep(|it: &mut PolygonInstance| {
                    (&mut it.centre, Mat2::from_cols_array(&it.axes).abs() * Vec2::ONE)
                });
            }
        }
    }

    /// Moves and keeps the instances that may touch the area. `place` gives an instance's position, or its first and
    /// last corner, and how far it reaches beyond that.
    fn keep<T: Pod>(self, place: impl Fn(&mut T) -> (&mut [f32], Vec2)) {
        let (origin, size) = (self.area.origin.as_vec2(), self.area.size.as_vec2());
        for mut instance in self.bytes.chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned::<T>) {
            let (position, reach) = place(&mut instance);
            let points = position.as_chunks_mut().0;
            points.iter_mut().for_each(|point| *point = (Vec2::from(*point) - origin).into());
            // An edge is smoothed over up to a pixel.
            let (min, max) = (Vec2::from(points[0]) - reach - 1.0, Vec2::from(points[points.len() - 1]) + reach + 1.0);
            if (max.cmpgt(Vec2::ZERO) & min.cmplt(size)).all() {
                self.to.push(self.kind, instance);
            }
        }
    }
}
