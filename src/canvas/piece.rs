//! A part of a finished picture as a picture of its own, for drawing one that no texture can hold.
//!
//! Instances are moved by whole pixels and are otherwise as they were, so the pieces join without a seam.

use super::footprint::{Footprint, with_instances};
use super::list::Batch;
use super::{Canvas, Viewport};
use glam::{UVec2, Vec2, Vec4Swizzles};

impl Canvas {
    /// A copy of this canvas, cropped to `area`.
    pub fn piece(&self, area: Viewport) -> Self {
        let mut piece = Self::new(area.size, self.background);
        piece.list.points.clone_from(&self.list.points);
        let within = |pixel: UVec2| pixel.saturating_sub(area.origin).min(area.size);
        for Batch { kind, clip, bytes } in self.list.batches() {
            let (origin, end) = (within(clip.origin), within(clip.origin + clip.size));
            if origin.cmplt(end).all() {
                piece.list.set_clip(Viewport { origin, size: end - origin });
                with_instances!(kind, &self.list.bytes()[bytes], |instances| {
                    instances.aligned_to(1).filter_map(|it| moved(it, area)).for_each(|it| piece.list.push(kind, it))
                });
            }
        }
        piece.list.set_clip(piece.viewport());
        piece
    }
}

/// `instance` as measured from the corner of `area`, if it may touch it.
fn moved<T: Footprint>(mut instance: T, area: Viewport) -> Option<T> {
    let positions: &mut [[f32; 2]] = bytemuck::cast_slice_mut(&mut bytemuck::bytes_of_mut(&mut instance)[T::POSITION]);
    positions.iter_mut().for_each(|point| *point = (Vec2::from(*point) - area.origin.as_vec2()).into());
    let bounds = instance.bounds();
    (bounds.zw().cmpgt(Vec2::ZERO) & bounds.xy().cmplt(area.size.as_vec2())).all().then_some(instance)
}
