//! Pictures of any size, drawn in pieces that a texture can hold.

use super::{Error, Image, Offscreen};
use crate::canvas::{Canvas, Viewport};
use glam::{UVec2, uvec2};

/// The maximum number of pixels in a band. A 4K picture fits in one band.
const MAX_BAND_PIXELS: u32 = 1 << 23;

/// Pieces start at multiples of this, so that the adapter shades the same groups of pixels together as in one picture.
const ALIGNMENT: u32 = 64;

/// The number of frames over which a read-back picture amortises compiling the tile shaders. Stills and animation
/// frames use the same number, so that both take the same draw path and are byte-identical.
const AMORTISED_FRAMES: f32 = 4.0;

impl Offscreen {
    /// Draws `canvas`, whatever its size, and reads the picture back.
    pub fn image(&mut self, canvas: &Canvas) -> Result<Image, Error> {
        let mut bands = self.bands(canvas);
        let first = bands.next().expect("every picture has a band")?;
        bands.try_fold(first, |above, band| Ok(above.append_below(&band?)))
    }

    /// Draws the same picture as [`Self::image`], lazily, in bands of whole rows from the top. A picture of any size
    /// can thus be written to a file in little memory.
    pub fn bands(&mut self, canvas: &Canvas) -> impl ExactSizeIterator<Item = Result<Image, Error>> {
        let (size, limit) = (canvas.size(), self.gpu().device.limits().max_texture_dimension_2d);
        let max_piece = uvec2(limit, limit.min(MAX_BAND_PIXELS / size.x.max(1)));
        let step = (max_piece / ALIGNMENT).max(UVec2::ONE) * ALIGNMENT;
        (0..size.y.max(1)).step_by(step.y as usize).map(move |y| {
            if size.cmple(step).all() || size.min_element() == 0 {
                return self.draw_and_read(canvas, canvas);
            }
            let origins = (0..size.x).step_by(step.x as usize).map(|x| uvec2(x, y));
            let areas = origins.map(|origin| Viewport { origin, size: step.min(size - origin) });
            areas
                .map(|area| self.draw_and_read(canvas, &canvas.piece(area)))
                .collect::<Result<_, _>>()
                .map(Image::side_by_side)
        })
    }

    fn draw_and_read(&mut self, whole: &Canvas, canvas: &Canvas) -> Result<Image, Error> {
        let (commands, _) = self.encode_amortised(AMORTISED_FRAMES, whole, canvas)?;
        self.gpu().queue.submit([commands]);
        Image::read(self.gpu(), self.texture())
    }
}
