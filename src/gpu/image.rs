//! Images in CPU memory: texture readback and PNG encoding.

use super::{Error, Gpu, resources};
use crate::geom::Colour;
use glam::{UVec2, uvec2};
use std::borrow::Borrow;
use std::io::{self, Write};

/// The most bytes read back at once, which bounds the extra memory for a large picture.
const MAX_READBACK_BYTES: u64 = 1 << 26;

/// A picture in memory, in rows from the top.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Image {
    size: UVec2,
    pixels: Vec<Colour>,
}

impl Image {
    /// Reads back an RGBA or BGRA texture of 8 bits a channel, with premultiplied alpha, that allows `COPY_SRC`.
    pub fn read(gpu: &Gpu, texture: &wgpu::Texture) -> Result<Self, Error> {
        let size = uvec2(texture.width(), texture.height());
        let row_bytes = (size.x * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let max_bytes = gpu.device.limits().max_buffer_size.min(MAX_READBACK_BYTES) as u32;
        let rows_per_copy = (max_bytes / row_bytes).clamp(1, size.y);
        let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
        let buffer = resources::buffer(&gpu.device, (rows_per_copy * row_bytes).into(), usage);
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row_bytes), ..Default::default() };
        let mut pixels = Vec::with_capacity(size.x as usize * size.y as usize);
        for y in (0..size.y).step_by(rows_per_copy as usize) {
            let height = rows_per_copy.min(size.y - y);
            let mut encoder = gpu.device.create_command_encoder(&Default::default());
            encoder.copy_texture_to_buffer(
                wgpu::TexelCopyTextureInfo { origin: wgpu::Origin3d { x: 0, y, z: 0 }, ..texture.as_image_copy() },
                wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
                wgpu::Extent3d { height, ..texture.size() },
            );
            gpu.queue.submit([encoder.finish()]);
            // A mapping error is reported by `get_mapped_range` below.
            buffer.map_async(wgpu::MapMode::Read, .., drop);
            gpu.wait()?;
            let bytes = buffer.get_mapped_range(..).map_err(Error::device)?;
            for row in bytes.chunks(row_bytes as usize).take(height as usize) {
                pixels.extend(
                    bytemuck::cast_slice(&row[..size.x as usize * 4]).iter().map(|&pixel| unpremultiply(pixel)),
                );
            }
            drop(bytes);
            buffer.unmap();
        }
        if texture.format().remove_srgb_suffix() == wgpu::TextureFormat::Bgra8Unorm {
            pixels.iter_mut().for_each(|pixel| (pixel.r, pixel.b) = (pixel.b, pixel.r));
        }
        Ok(Self { size, pixels })
    }

    /// Width and height.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// All the pixels.
    pub fn pixels(&self) -> &[Colour] {
        &self.pixels
    }

    /// The pixel in column `x` and row `y`, which must be in the picture.
    pub fn pixel(&self, x: u32, y: u32) -> Colour {
        self.row(y)[x as usize]
    }

    /// Writes the image as a PNG.
    pub fn write_png(&self, out: impl Write) -> io::Result<()> {
        Self::write_png_bands(self.size, [Ok(self)], out)
    }

    /// Writes a PNG of `size` from its [bands](super::Offscreen::bands), and holds only one at a time.
    pub fn write_png_bands(
        size: UVec2,
        bands: impl IntoIterator<Item = io::Result<impl Borrow<Self>>>,
        out: impl Write,
    ) -> io::Result<()> {
        let mut encoder = png::Encoder::new(out, size.x, size.y);
        encoder.set_color(png::ColorType::Rgba);
        encoder.set_compression(png::Compression::Fast);
        let mut writer = encoder.write_header()?;
        let mut rows = writer.stream_writer()?;
        bands.into_iter().try_for_each(|band| rows.write_all(bytemuck::cast_slice(band?.borrow().pixels())))?;
        rows.finish()?;
        Ok(writer.finish()?)
    }

    /// Appends the rows of `below`, which must have the same width.
    pub(super) fn append_below(mut self, below: &Self) -> Self {
        self.size.y += below.size.y;
        self.pixels.extend(&below.pixels);
        self
    }

    /// Joins one or more images of equal height, from left to right.
    pub(super) fn side_by_side(mut pieces: Vec<Self>) -> Self {
        if pieces.len() == 1 {
            return pieces.remove(0);
        }
        let size = uvec2(pieces.iter().map(|piece| piece.size.x).sum(), pieces[0].size.y);
        let rows = (0..size.y).flat_map(|y| pieces.iter().map(move |piece| piece.row(y)));
        Self { size, pixels: Vec::from_iter(rows).concat() }
    }

    fn row(&self, y: u32) -> &[Colour] {
        &self.pixels[y as usize * self.size.x as usize..][..self.size.x as usize]
    }
}

/// Converts premultiplied alpha to straight alpha.
fn unpremultiply(pixel: Colour) -> Colour {
    let alpha = u32::from(pixel.a);
    let undo = |value: u8| ((u32::from(value) * 255 + alpha / 2) / alpha).min(255) as u8;
    if matches!(pixel.a, 0 | 255) {
        pixel
    } else {
        Colour { r: undo(pixel.r), g: undo(pixel.g), b: undo(pixel.b), ..pixel }
    }
}
