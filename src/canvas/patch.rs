//! Small squares of ready-made pixels, for pictures with more shapes than pixels.

use super::list::{Kind, PatchInstance};
use super::{Canvas, narrow};
use crate::geom::Colour;
use glam::DVec2;

/// 8 by 8 pixels, each covered to some degree.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Patch([f32; Patch::SIDE]);

impl Patch {
    /// Its width and height in pixels.
    pub const SIDE: usize = 8;

    /// The coverage of a pixel that is wholly covered.
    pub const FULL: u32 = 7;

    /// Builds a patch from the `coverage` of each pixel (x, y) from the top left, from 0 to [`Self::FULL`].
    #[inline]
    pub fn from_fn(coverage: impl Fn(usize, usize) -> u32) -> Self {
        let row = |y| (0..Self::SIDE).map(|x| coverage(x, y).min(Self::FULL) << (3 * x)).sum::<u32>() as f32;
        Self(std::array::from_fn(row))
    }
}

impl Canvas {
    /// A patch with its top left at the pixel corner nearest to `pixel`, whatever the camera.
    #[inline]
    pub fn patch(&mut self, pixel: DVec2, patch: &Patch, colour: Colour) {
        let (corner, half_size) = (pixel.round(), DVec2::splat(Patch::SIDE as f64 / 2.0));
        if self.shows(corner + half_size, half_size) {
            self.list.push(Kind::Patch, PatchInstance { corner: narrow(corner), rows: patch.0, colour });
        }
    }
}
