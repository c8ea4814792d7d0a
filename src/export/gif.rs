//! GIF. Each frame is only the pixels whose [ink](super::inks) has changed, with a palette of just their inks.

use super::Images;
use super::changes::Changes;
use super::inks::{CLEAR, Ink, Inks, is_clear};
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
    // Nothing drawn over a pixel can clear it, so on a clear background each frame is wiped before the next.
    let dispose = if is_clear(background) { DisposalMethod::Background } else { DisposalMethod::Keep };
    // Delays are whole hundredths. Rounding each frame's end, and not its length, keeps the total right.
    let end = |frame: u32| (f64::from(frame) * 100.0 / fps).round() as u64;
    let (mut inks, mut shown) = (Inks::new(), vec![CLEAR; size.x as usize * size.y as usize]);
    for (image, number) in frames.zip(0..) {
        let mut wanted = inks.of(image?.pixels());
        let palette = inks.fit_palette(&shown, &mut wanted);
        let frame = frame(&Changes::between(&shown, &wanted, size.x), &palette, &inks);
        let delay = (end(number + 1) - end(number)) as u16;
        encoder.write_frame(&Frame { delay, dispose, ..frame }).map_err(io::Error::other)?;
        if dispose == DisposalMethod::Keep {
            shown = wanted;
        }
    }
    encoder.into_inner().map(drop).map_err(io::Error::other)
}

/// The changes in `palette`, whose first ink is the clear one.
fn frame(changes: &Changes<'_, Ink>, palette: &[Ink], inks: &Inks) -> Frame<'static> {
    let mut places = vec![0; inks.len()];
    palette.iter().zip(0..=u8::MAX).for_each(|(&ink, place)| places[usize::from(ink)] = place);
    let (origin, size) = (changes.origin, changes.size);
    Frame {
        left: origin.x as u16,
        top: origin.y as u16,
        width: size.x as u16,
        height: size.y as u16,
        transparent: Some(0),
        palette: Some(palette.iter().flat_map(|&ink| inks.rgb(ink)).collect()),
        buffer: changes.pixels().map(|(old, new)| if old == new { 0 } else { places[usize::from(new)] }).collect(),
        ..Frame::default()
    }
}
