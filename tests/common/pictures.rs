//! Decodes PNG, APNG and GIF files into the frames that a viewer would show.

use std::{fs::File, io::BufReader, path::Path};

/// One composited frame, and how long it is shown.
pub struct Frame {
    /// RGBA, in rows from the top.
    pub pixels: Vec<[u8; 4]>,
    pub seconds: f64,
}

/// Copies the RGBA `bytes` of a rectangle to `screen`, skipping pixels whose alpha fails `is_drawn`.
fn blit(
    screen: &mut [[u8; 4]],
    width: usize,
    [left, top, rect_width]: [usize; 3],
    bytes: &[u8],
    is_drawn: impl Fn(u8) -> bool,
) {
    for (index, &pixel) in bytes.as_chunks::<4>().0.iter().enumerate().filter(|(_, pixel)| is_drawn(pixel[3])) {
        screen[(top + index / rect_width) * width + left + index % rect_width] = pixel;
    }
}

/// The width and the frames of a PNG or an APNG.
pub fn read_png(path: &Path) -> (usize, Vec<Frame>) {
    let mut reader = png::Decoder::new(BufReader::new(File::open(path).unwrap())).read_info().unwrap();
    let (width, count) = (reader.info().width as usize, reader.info().animation_control.map_or(1, |it| it.num_frames));
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let mut screen = vec![[0; 4]; bytes.len() / 4];
    let frames = (0..count).map(|_| {
        let (info, control) = (reader.next_frame(&mut bytes).unwrap(), reader.info().frame_control.unwrap_or_default());
        let area = [control.x_offset, control.y_offset, info.width].map(|it| it as usize);
        assert_eq!(control.dispose_op, png::DisposeOp::None);
        blit(&mut screen, width, area, &bytes[..info.buffer_size()], |alpha| {
            let replaces = control.blend_op == png::BlendOp::Source || alpha == 255;
            assert!(replaces || alpha == 0, "viewers round blended pixels in different ways");
            replaces
        });
        Frame { pixels: screen.clone(), seconds: f64::from(control.delay_num) / f64::from(control.delay_den) }
    });
    (width, frames.collect())
}

/// The width and the frames of a GIF.
pub fn read_gif(path: &Path) -> (usize, Vec<Frame>) {
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let reader = options.read_info(File::open(path).unwrap()).unwrap();
    assert_eq!(reader.repeat(), gif::Repeat::Infinite);
    let width = usize::from(reader.width());
    let mut screen = vec![[0; 4]; width * usize::from(reader.height())];
    let frames = reader.into_iter().map(Result::unwrap).map(|frame| {
        let area = [frame.left, frame.top, frame.width].map(usize::from);
        blit(&mut screen, width, area, &frame.buffer, |alpha| alpha > 0);
        let pixels = screen.clone();
        if frame.dispose == gif::DisposalMethod::Background {
            blit(&mut screen, width, area, &vec![0; frame.buffer.len()], |_| true);
        }
        Frame { pixels, seconds: f64::from(frame.delay) / 100.0 }
    });
    (width, frames.collect())
}
