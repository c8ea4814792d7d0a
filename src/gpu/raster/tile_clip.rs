//! Which tiles a box touches or covers, within a clip.

use super::{BAND_ROWS, TILE};
use crate::canvas::Viewport;
use glam::{UVec2, UVec4, Vec4, Vec4Swizzles, vec4};

/// The pixel coordinates that make one tile, for the sides of a box.
const PER_TILE: Vec4 = vec4(TILE.x as f32, TILE.y as f32, TILE.x as f32, TILE.y as f32);

/// So thin a slice of a pixel changes no byte.
const NOTHING: f32 = 1.0 / 512.0;

/// Part of the picture: left, top, right and bottom, in whole pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TileClip(pub Vec4);

impl TileClip {
    pub fn of(Viewport { origin, size }: Viewport) -> Self {
        Self((origin.as_vec2(), (origin + size).as_vec2()).into())
    }

    /// The part of it in the nth band.
    pub fn in_band(self, band: u32) -> Self {
        let [top, bottom] = [band, band + 1].map(|band| (band * BAND_ROWS * TILE.y) as f32);
        Self(self.0.with_y(self.0.y.max(top)).with_w(self.0.w.min(bottom)))
    }

    /// Whether none of its sides cuts a tile.
    pub fn is_aligned(self) -> bool {
        (self.0 / PER_TILE).fract() == Vec4::ZERO
    }

    #[inline(always)]
    pub fn overlaps(self, sides: Vec4) -> bool {
        Vec4::from((sides.xy(), self.0.xy())).cmplt(Vec4::from((self.0.zw(), sides.zw()))).all()
    }

    /// The first column and row of the tiles that a box touches here, and those past the last.
    #[inline(always)]
    pub fn touched(self, sides: Vec4) -> UVec4 {
        floor(self.cut(sides) / PER_TILE + vec4(0.0, 0.0, 1.0 - NOTHING / PER_TILE.z, 1.0 - NOTHING / PER_TILE.w))
    }

    /// Along a row, the columns that `outer` touches and then those that `core` covers, each as a start and an end.
    #[inline(always)]
    pub fn columns(self, outer: [f32; 2], core: [f32; 2]) -> UVec4 {
        const UP: f32 = 1.0 - NOTHING / TILE.x as f32;
        let sides = vec4(outer[0], outer[1], core[0], core[1]).max(self.0.xxxx()).min(self.0.zzzz());
        floor(sides / PER_TILE.x + vec4(0.0, UP, UP, 0.0))
    }

    /// A bit for each of a tile's pixels that lies in it, in rows from the top.
    pub fn mask(self, tile: UVec2) -> u32 {
        let corner = (tile * TILE).as_vec2();
        let inside = floor((self.0 - Vec4::from((corner, corner))).clamp(Vec4::ZERO, PER_TILE));
        (inside.y..inside.w).map(|row| ((1 << inside.z) - (1 << inside.x)) << (TILE.x * row)).sum()
    }

    #[inline(always)]
    fn cut(self, sides: Vec4) -> Vec4 {
        sides.max(self.0.xyxy()).min(self.0.zwzw())
    }
}

/// Rounds down numbers from 0 to 2^22, with none of the checks that `as` makes.
#[inline(always)]
fn floor(values: Vec4) -> UVec4 {
    const SHIFT: f32 = (1 << 23) as f32;
    let nearest = values + SHIFT;
    let below = Vec4::select((nearest - SHIFT).cmpgt(values), nearest - 1.0, nearest);
    UVec4::from(below.to_array().map(f32::to_bits)) - SHIFT.to_bits()
}
