//! Small squares of ready-made pixels.

use super::Canvas;
use crate::geom::{Colour, Rect};
use glam::{DVec2, dvec2};

/// 8 by 8 pixels, each covered to some degree.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Patch([[u8; Patch::SIDE]; Patch::SIDE]);

impl Patch {
    /// Its width and height in pixels.
    pub const SIDE: usize = 8;

    /// The coverage of a pixel that is wholly covered.
    pub const FULL: u32 = 7;

    /// Builds a patch from the `coverage` of each pixel (x, y) from the top left, from 0 to [`Self::FULL`].
    pub fn from_fn(coverage: impl Fn(usize, usize) -> u32) -> Self {
        Self(std::array::from_fn(|y| std::array::from_fn(|x| coverage(x, y).min(Self::FULL) as u8)))
    }
}

impl Canvas {
    /// A patch with its top left at the pixel corner nearest to `pixel`, whatever the camera.
    pub fn patch(&mut self, pixel: DVec2, patch: &Patch, colour: Colour) {
        if !pixel.is_finite() {
            return;
        }
        self.in_pixels(|canvas| {
            for (row, y) in patch.0.iter().zip(0..) {
                let mut corner = pixel.round() + dvec2(0.0, f64::from(y));
                for run in row.chunk_by(u8::eq) {
                    let alpha = (u32::from(colour.a) * u32::from(run[0]) + Patch::FULL / 2) / Patch::FULL;
                    if alpha > 0 {
                        canvas.rect(
                            Rect::spanning(corner, corner + dvec2(run.len() as f64, 1.0)),
                            colour.with_alpha(alpha as u8),
                        );
                    }
                    corner.x += run.len() as f64;
                }
            }
        });
    }
}
