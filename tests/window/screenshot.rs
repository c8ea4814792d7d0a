//! Pictures of the screen, and comparing them.

use std::path::Path;

/// Pixels as RGB, in rows.
#[derive(Clone, PartialEq)]
pub struct Picture {
    pub width: u32,
    pub height: u32,
    pub pixels: Vec<[u8; 3]>,
}

impl Picture {
    pub fn read(path: &Path) -> Self {
        let (width, mut frames) = crate::common::pictures::read_png(path);
        let pixels = Vec::from_iter(frames.remove(0).pixels.into_iter().map(|[r, g, b, _]| [r, g, b]));
        Self { width: width as u32, height: (pixels.len() / width) as u32, pixels }
    }

    /// The leftmost `width` columns.
    pub fn left(&self, width: u32) -> Self {
        let pixels = self.pixels.chunks(self.width as usize).flat_map(|row| &row[..width as usize]);
        Self { width, height: self.height, pixels: pixels.copied().collect() }
    }

    /// How many pixels differ visibly.
    pub fn differences(&self, other: &Self) -> usize {
        let differ = |(a, b): &(&[u8; 3], &[u8; 3])| (0..3).any(|channel| a[channel].abs_diff(b[channel]) > 2);
        if self.width == other.width {
            self.pixels.iter().zip(&other.pixels).filter(differ).count()
        } else {
            usize::MAX
        }
    }

    /// The mean position of the pixels that have exactly `colour`, if any have.
    pub fn find(&self, colour: [u8; 3]) -> Option<(u32, u32)> {
        let found = (0..).zip(&self.pixels).filter(|(_, pixel)| **pixel == colour);
        let add = |[x, y, count]: [u64; 3], (at, _): (u32, _)| {
            [x + u64::from(at % self.width), y + u64::from(at / self.width), count + 1]
        };
        let [x, y, count] = found.fold([0; 3], add);
        (count > 0).then(|| ((x / count) as u32, (y / count) as u32))
    }
}
