//! Animated PNG. Each frame after the first is only what has changed.

use super::Images;
use super::changes::Changes;
use crate::geom::Colour;
use crate::gpu::Image;
use glam::UVec2;
use png::BlendOp;
use std::io::{self, Write};

pub(super) fn write(size: UVec2, count: usize, fps: f64, frames: Images<'_>, out: &mut dyn Write) -> io::Result<()> {
    let (mut encoder, (seconds, parts)) = (png::Encoder::new(out, size.x, size.y), delay(fps));
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_deflate_compression(png::DeflateCompression::Level(4));
    encoder.set_animated(count as u32, 0)?;
    encoder.set_frame_delay(seconds, parts)?;
    let (mut writer, mut shown) = (encoder.write_header()?, None::<Image>);
    for frame in frames {
        let frame = frame?;
        match &shown {
            Some(shown) => write_changes(&Changes::between(shown.pixels(), frame.pixels(), size.x), &mut writer)?,
            None => writer.write_image_data(bytemuck::cast_slice(frame.pixels()))?,
        }
        shown = Some(frame);
    }
    Ok(writer.finish()?)
}

fn write_changes(changes: &Changes<'_, Colour>, writer: &mut png::Writer<impl Write>) -> io::Result<()> {
    // Clear pixels laid over the last frame keep it and take next to no room. But then only an opaque one can replace it.
    let overlays = changes.pixels().all(|(old, new)| old == new || new.a == u8::MAX);
    let stored = |(old, new)| if overlays && old == new { Colour::BLACK.with_alpha(0) } else { new };
    writer.set_blend_op(if overlays { BlendOp::Over } else { BlendOp::Source })?;
    // The writer checks each of the size and the position against the other.
    writer.reset_frame_position()?;
    writer.set_frame_dimension(changes.size.x, changes.size.y)?;
    writer.set_frame_position(changes.origin.x, changes.origin.y)?;
    Ok(writer.write_image_data(bytemuck::cast_slice(&Vec::from_iter(changes.pixels().map(stored))))?)
}

/// A frame's seconds as the nearest fraction of two 16-bit numbers, in its lowest terms.
fn delay(fps: f64) -> (u16, u16) {
    let fractions =
        (1..=(f64::from(u16::MAX) / fps) as u16).map(|seconds| (seconds, (f64::from(seconds) * fps).round()));
    let error = |&(seconds, parts): &(u16, f64)| (parts / f64::from(seconds) - fps).abs();
    let (seconds, parts) = fractions.min_by(|a, b| error(a).total_cmp(&error(b))).expect("the rate was checked");
    (seconds, parts as u16)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_delay_is_exact_for_any_usual_rate() {
        let delays = [25.0, 29.97, 0.01, 12.5, 90.0].map(super::delay);
        assert_eq!(delays, [(1, 25), (100, 2997), (100, 1), (2, 25), (1, 90)]);
    }
}
