//! Pictures of any size, drawn in pieces that a texture can hold.

use super::{Error, Image, Offscreen};
use crate::canvas::{Canvas, Viewport};
use glam::{UVec2, uvec2};

/// The most pixels in a band. A 4K picture is one.
const BAND_PIXELS: u32 = 1 << 23;

/// Pieces start at multiples of this, so that the adapter shades the same groups of pixels together as in one picture.
const ALIGNMENT: u32 = 64;

/// How many pictures like it one that is read back is taken to stand for. It is the same for a still and for each
/// frame of an animation, so that the two are drawn the same way and are equal.
const USUAL_PICTURES: f32 = 4.0;

impl Offscreen {
    /// Draws `canvas`, whatever its size, and reads the picture back.
    pub fn image(&mut self, canvas: &Canvas) -> Result<Image, Error> {
        let mut bands = self.bands(canvas);
        let first = bands.next().expect("every picture has a band")?;
        bands.try_fold(first, |above, band| Ok(above.over(&band?)))
    }

    /// The same picture in bands of whole rows from the top, each drawn when it is asked for. So one of any size can
    /// be written to a file in little memory.
    pub fn bands(&mut self, canvas: &Canvas) -> impl ExactSizeIterator<Item = Result<Image, Error>> {
        let (size, limit) = (canvas.size(), self.gpu().device.limits().max_texture_dimension_2d);
        let most = uvec2(limit, limit.min(BAND_PIXELS / size.x.max(1)));
        let step = (most / ALIGNMENT).max(UVec2::ONE) * ALIGNMENT;
        (0..size.y.max(1)).step_by(step.y as usize).map(move |y| {
            if size.cmple(step).all() || size.min_element() == 0 {
                return self.read(canvas);
            }
            let origins = (0..size.x).step_by(step.x as usize).map(|x| uvec2(x, y));
            let areas = origins.map(|origin| Viewport { origin, size: step.min(size - origin) });
            areas.map(|area| self.read(&canvas.piece(area))).collect::<Result<_, _>>().map(Image::side_by_side)
        })
    }

    fn read(&mut self, canvas: &Canvas) -> Result<Image, Error> {
        let (commands, _) = self.encode_one_of(USUAL_PICTURES, canvas)?;
        self.gpu().queue.submit([commands]);
        Image::read(self.gpu(), self.texture())
    }
}
