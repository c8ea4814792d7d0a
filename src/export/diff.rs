//! The difference between two consecutive frames, which is all that an animation stores.

use glam::{UVec2, uvec2};
use std::iter::zip;

/// The smallest rectangle that holds every pixel in which two frames differ. If none does, it is the first pixel,
/// since a frame cannot be empty.
pub(super) struct FrameDiff<'a, T> {
    pub origin: UVec2,
    pub size: UVec2,
    frames: [&'a [T]; 2],
    width: usize,
}

impl<'a, T: Copy + PartialEq> FrameDiff<'a, T> {
    /// Compares frames that have rows of `width` pixels.
    pub fn between(old: &'a [T], new: &'a [T], width: u32) -> Self {
        let rows = zip(old.chunks(width as usize), new.chunks(width as usize));
        let spans = zip(0.., rows).filter_map(|(y, (old, new))| {
            let first = zip(old, new).position(|(old, new)| old != new)?;
            let last = zip(old, new).rposition(|(old, new)| old != new)?;
            Some((uvec2(first as u32, y), uvec2(last as u32, y)))
        });
        let (origin, last) = spans.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default();
        Self { origin, size: last - origin + 1, frames: [old, new], width: width as usize }
    }

    /// The old and new value of each pixel of the rectangle, in rows from the top.
    pub fn pixels(&self) -> impl Iterator<Item = (T, T)> {
        (self.origin.y..self.origin.y + self.size.y).flat_map(|y| {
            let start = y as usize * self.width + self.origin.x as usize;
            let [old, new] = self.frames.map(|frame| frame[start..][..self.size.x as usize].iter().copied());
            zip(old, new)
        })
    }
}
