//! How a picture is cut up: into tiles, whose rows make bands.

use crate::canvas::Viewport;
use glam::{UVec2, UVec4, Vec4, uvec2, vec4};

/// A tile's size in pixels, as `tiled.wgsl` has it.
pub const TILE: UVec2 = uvec2(8, 4);

/// The rows of tiles in a band. The lists of one band stay in a core's own cache.
pub const BAND_ROWS: u32 = 8;

/// A band's height in pixels.
pub const BAND_HEIGHT: u32 = BAND_ROWS * TILE.y;

/// The pixel coordinates that make one tile, for the sides of a box.
const PER_TILE: Vec4 = vec4(TILE.x as f32, TILE.y as f32, TILE.x as f32, TILE.y as f32);

/// So thin a slice of a pixel changes no byte.
const NOTHING: f32 = 1.0 / 512.0;

/// The most pixels along a side. Past it, f32 loses that slice, and the picture's edge would touch one tile more.
pub const MAX_SIDE: u32 = 16384;

/// Part of the picture: left, top, right and bottom, in whole pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Clip(pub Vec4);

impl Clip {
    pub fn of(Viewport { origin, size }: Viewport) -> Self {
        Self((origin.as_vec2(), (origin + size).as_vec2()).into())
    }

    /// The part of it in the nth band.
    pub fn in_band(self, band: u32) -> Self {
        let [top, bottom] = [band, band + 1].map(|band| (band * BAND_HEIGHT) as f32);
        Self(self.0.with_y(self.0.y.max(top)).with_w(self.0.w.min(bottom)))
    }

    #[inline(always)]
    fn cut(self, sides: Vec4) -> Vec4 {
        sides.max(vec4(self.0.x, self.0.y, self.0.x, self.0.y)).min(vec4(self.0.z, self.0.w, self.0.z, self.0.w))
    }

    /// The first column and row of the tiles that a box touches here, and those past the last.
    #[inline(always)]
    pub fn touched(self, sides: Vec4) -> UVec4 {
        floor(self.cut(sides) / PER_TILE + vec4(0.0, 0.0, 1.0 - NOTHING / PER_TILE.z, 1.0 - NOTHING / PER_TILE.w))
    }

    /// The same for the tiles that lie wholly in a box and in the clip.
    #[inline(always)]
    pub fn covered(self, sides: Vec4) -> UVec4 {
        floor(self.cut(sides) / PER_TILE + vec4(1.0 - NOTHING / PER_TILE.x, 1.0 - NOTHING / PER_TILE.y, 0.0, 0.0))
    }

    /// A bit for each of a tile's columns that lies in it, and then for each row.
    #[inline(always)]
    pub fn mask(self, tile: UVec2) -> u32 {
        let corner = (tile * TILE).as_vec2();
        let inside = floor((self.0 - Vec4::from((corner, corner))).clamp(Vec4::ZERO, PER_TILE));
        let bits = |from: u32, to: u32| (1u32 << to) - (1 << from);
        bits(inside.x, inside.z) | bits(inside.y, inside.w) << TILE.x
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
