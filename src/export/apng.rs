//! Animated PNG. Each frame after the first stores only the pixels that changed.

use super::Images;
use super::diff::FrameDiff;
use crate::geom::Colour;
use crate::gpu::Image;
use glam::UVec2;
use png::BlendOp;
use std::io::{self, Write};

pub(super) fn write(size: UVec2, count: usize, fps: f64, frames: Images<'_>, out: &mut dyn Write) -> io::Result<()> {
    let (mut encoder, (numerator, denominator)) = (png::Encoder::new(out, size.x, size.y), delay(fps));
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_deflate_compression(png::DeflateCompression::Level(4));
    encoder.set_animated(count as u32, 0)?;
    encoder.set_frame_delay(numerator, denominator)?;
    let (mut writer, mut previous) = (encoder.write_header()?, None::<Image>);
    for frame in frames {
        let frame = frame?;
        match &previous {
            Some(previous) => write_diff(&FrameDiff::between(previous.pixels(), frame.pixels(), size.x), &mut writer)?,
            None => writer.write_image_data(bytemuck::cast_slice(frame.pixels()))?,
        }
        previous = Some(frame);
    }
    Ok(writer.finish()?)
}

fn write_diff(diff: &FrameDiff<'_, Colour>, writer: &mut png::Writer<impl Write>) -> io::Result<()> {
    // Transparent pixels blended over the last frame leave it unchanged and compress well. Blending is exact only if
    // every changed pixel is opaque.
    let can_blend = diff.pixels().all(|(old, new)| old == new || new.a == u8::MAX);
    let stored = |(old, new)| if can_blend && old == new { Colour::BLACK.with_alpha(0) } else { new };
    writer.set_blend_op(if can_blend { BlendOp::Over } else { BlendOp::Source })?;
    // The writer validates the size against the position and vice versa, so reset the position first.
    writer.reset_frame_position()?;
    writer.set_frame_dimension(diff.size.x, diff.size.y)?;
    writer.set_frame_position(diff.origin.x, diff.origin.y)?;
    Ok(writer.write_image_data(bytemuck::cast_slice(&Vec::from_iter(diff.pixels().map(stored))))?)
}

/// A frame's duration in seconds, as the nearest fraction of two 16-bit integers in lowest terms.
fn delay(fps: f64) -> (u16, u16) {
    let fractions =
        (1..=(f64::from(u16::MAX) / fps) as u16).map(|numerator| (numerator, (f64::from(numerator) * fps).round()));
    let error = |&(numerator, denominator): &(u16, f64)| (denominator / f64::from(numerator) - fps).abs();
    let (numerator, denominator) =
        fractions.min_by(|a, b| error(a).total_cmp(&error(b))).expect("the rate was checked");
    (numerator, denominator as u16)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_delay_is_exact_for_common_rates() {
        let delays = [25.0, 29.97, 0.01, 12.5, 90.0].map(super::delay);
        assert_eq!(delays, [(1, 25), (100, 2997), (100, 1), (2, 25), (1, 90)]);
    }
}
