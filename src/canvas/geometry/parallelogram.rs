//! Parallelograms: squares and rectangles under any matrix.

use super::FieldUnit::{Length, X, Y};
use super::{F32_REACH, FieldUnit, Geometry, Kind, RowExtent, around, narrow};
use crate::canvas::{Paint, Recorder};
use crate::geom::Rect;
use bytemuck::{Pod, Zeroable};
use glam::{DAffine2, DVec2, Vec2, Vec4};

impl Recorder {
    /// The square -1..1 under `map`.
    #[inline]
    pub(super) fn parallelogram(&mut self, map: DAffine2, paint: Paint) {
        let reach = map.x_axis.abs() + map.y_axis.abs();
        if !(map.matrix2.determinant().abs() > 0.0 && self.shows(map.translation, reach)) {
            return;
        }
        if reach.max_element() > F32_REACH {
            let corners = Rect::around(DVec2::ZERO, DVec2::ONE).corners().map(|corner| map.transform_point2(corner));
            return self.oriented_rings(vec![corners.into()], paint);
        }
        let axes = [map.x_axis, map.y_axis].map(narrow);
        self.push(ParallelogramGeometry { centre: narrow(map.translation), axes }, paint);
    }
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct ParallelogramGeometry {
    pub centre: [f32; 2],
    /// The offsets from the centre to the middles of two adjacent sides.
    pub axes: [[f32; 2]; 2],
}

impl Geometry for ParallelogramGeometry {
    const KIND: Kind = Kind::Parallelogram;
    const UNITS: &[FieldUnit] = &[X, Y, Length, Length, Length, Length];

    #[inline(always)]
    fn bounds(&self) -> Vec4 {
        around(self.centre, Vec2::from(self.axes[0]).abs() + Vec2::from(self.axes[1]).abs())
    }

    #[inline(always)]
    fn area(&self) -> f32 {
        4.0 * Vec2::from(self.axes[0]).perp_dot(self.axes[1].into()).abs()
    }

    #[inline(always)]
    fn rows(&self) -> impl Fn(f32, f32) -> RowExtent {
        self.into_rows()
    }
}

impl ParallelogramGeometry {
    /// It is the intersection of two slabs, one along each axis. A slab's middle and half width along x are linear in
    /// y.
    #[inline(always)]
    pub(super) fn into_rows(self) -> impl Fn(f32, f32) -> RowExtent {
        let [a, b] = self.axes.map(Vec2::from);
        let rises = Vec2::new(a.y, b.y);
        let inverses = Vec2::select(rises.abs().cmpgt(Vec2::splat(1e-9)), rises, Vec2::splat(1e-9)).recip();
        let (slopes, half_widths) = (Vec2::new(a.x, b.x) * inverses, a.perp_dot(b).abs() * inverses.abs());
        let (reach, [x, y]) = (a.x.abs() + b.x.abs(), self.centre);
        move |top, bottom| {
            let (middles, slants) = (slopes * (0.5 * (top + bottom) - y), slopes.abs() * (0.5 * (bottom - top)));
            let between = |half_widths: Vec2| {
                [
                    x + (middles - half_widths).max_element().max(-reach),
                    x + (middles + half_widths).min_element().min(reach),
                ]
            };
            RowExtent { outer: between(half_widths + slants), core: between(half_widths - slants) }
        }
    }
}
