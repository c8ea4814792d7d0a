//! PNG, APNG and GIF files, played as a viewer plays them.

use std::{fs::File, io::BufReader, path::Path};

/// What a viewer shows for a time.
pub struct Frame {
    /// RGBA, in rows from the top.
    pub pixels: Vec<[u8; 4]>,
    pub seconds: f64,
}

/// Lays the RGBA `bytes` of a rectangle over `screen`, where `shows` them.
fn lay(
    screen: &mut [[u8; 4]],
    width: usize,
    [left, top, across]: [usize; 3],
    bytes: &[u8],
    shows: impl Fn(u8) -> bool,
) {
    for (at, &pixel) in bytes.as_chunks::<4>().0.iter().enumerate().filter(|(_, pixel)| shows(pixel[3])) {
        screen[(top + at / across) * width + left + at % across] = pixel;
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
        let place = [control.x_offset, control.y_offset, info.width].map(|it| it as usize);
        assert_eq!(control.dispose_op, png::DisposeOp::None);
        lay(&mut screen, width, place, &bytes[..info.buffer_size()], |alpha| {
            let replaces = control.blend_op == png::BlendOp::Source || alpha == 255;
            assert!(replaces || alpha == 0, "viewers round blended pixels in different ways");
            replaces
        });
        Frame { pixels: screen.clone(), seconds: f64::from(control.delay_num) / f64::from(control.delay_den) }
    });
    (width, frames.collect())
}

/// The same for a GIF.
pub fn read_gif(path: &Path) -> (usize, Vec<Frame>) {
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let reader = options.read_info(File::open(path).unwrap()).unwrap();
    assert_eq!(reader.repeat(), gif::Repeat::Infinite);
    let width = usize::from(reader.width());
    let mut screen = vec![[0; 4]; width * usize::from(reader.height())];
    let frames = reader.into_iter().map(Result::unwrap).map(|frame| {
        let place = [frame.left, frame.top, frame.width].map(usize::from);
        lay(&mut screen, width, place, &frame.buffer, |alpha| alpha > 0);
        let pixels = screen.clone();
        if frame.dispose == gif::DisposalMethod::Background {
            lay(&mut screen, width, place, &vec![0; frame.buffer.len()], |_| true);
        }
        Frame { pixels, seconds: f64::from(frame.delay) / 100.0 }
    });
    (width, frames.collect())
}
