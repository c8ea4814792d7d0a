//! GIF. Each frame stores only the pixels whose [quantised colour](super::palette) changed, with a local palette.

use super::Images;
use super::diff::FrameDiff;
use super::palette::{ColourId, Palette, TRANSPARENT, is_transparent};
use crate::geom::Colour;
use gif::{DisposalMethod, Encoder, Frame, Repeat};
use glam::UVec2;
use std::io::{self, Write};

pub(super) fn write(
    size: UVec2,
    background: Colour,
    fps: f64,
    frames: Images<'_>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let [width, height] = size.to_array().map(u16::try_from);
    let (Ok(width), Ok(height)) = (width, height) else {
        return Err(io::Error::other("a GIF has at most 65535 pixels a side"));
    };
    let mut encoder = Encoder::new(out, width, height, &[]).map_err(io::Error::other)?;
    encoder.set_repeat(Repeat::Infinite).map_err(io::Error::other)?;
    // Drawing cannot make a pixel transparent again, so on a transparent background each frame is erased before the
    // next.
    let dispose = if is_transparent(background) { DisposalMethod::Background } else { DisposalMethod::Keep };
    // Delays are in centiseconds. Rounding each frame's end, and not its length, keeps the total right.
    let end = |frame: u32| (f64::from(frame) * 100.0 / fps).round() as u64;
    let (mut palette, mut shown) = (Palette::new(), vec![TRANSPARENT; size.x as usize * size.y as usize]);
    for (image, number) in frames.zip(0..) {
        let mut wanted = palette.quantise(image?.pixels());
        let local_palette = palette.fit_local_palette(&shown, &mut wanted);
        let frame = frame(&FrameDiff::between(&shown, &wanted, size.x), &local_palette, &palette);
        let delay = (end(number + 1) - end(number)) as u16;
        encoder.write_frame(&Frame { delay, dispose, ..frame }).map_err(io::Error::other)?;
        if dispose == DisposalMethod::Keep {
            shown = wanted;
        }
    }
    encoder.into_inner().map(drop).map_err(io::Error::other)
}

/// Encodes `diff` as indices into `local_palette`, whose first entry is the transparent one.
fn frame(diff: &FrameDiff<'_, ColourId>, local_palette: &[ColourId], palette: &Palette) -> Frame<'static> {
    let mut local_indices = vec![0; palette.len()];
    local_palette.iter().zip(0..=u8::MAX).for_each(|(&id, index)| local_indices[usize::from(id)] = index);
    let (origin, size) = (diff.origin, diff.size);
    Frame {
        left: origin.x as u16,
        top: origin.y as u16,
        width: size.x as u16,
        height: size.y as u16,
        transparent: Some(0),
        palette: Some(local_palette.iter().flat_map(|&id| palette.rgb(id)).collect()),
        buffer: diff.pixels().map(|(old, new)| if old == new { 0 } else { local_indices[usize::from(new)] }).collect(),
        ..Frame::default()
    }
}
