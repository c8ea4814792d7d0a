//! A sequence of instances, with all that they refer to.

use super::geometry::path::Path;
use super::instance::{Features, Instance, Texel};
use std::ops::Range;

/// Blending a shape of this opacity or more into bytes, however often, ends within 2 levels of the true colour.
const FAINT_ALPHA: f32 = 64.0;

/// A shape counts as fainter than its colour if its area is under this part of a pixel.
const SPECK_AREA: f32 = 0.25;

/// The most faint instances that a segment lists.
pub const MAX_LISTED_FAINT: usize = 4096;

/// Instances in painter's order. Its indices are its own, so threads record segments side by side.
#[derive(Clone, Debug, Default)]
pub struct Segment {
    pub instances: Vec<Instance>,
    /// Brushes, bitmaps, and the edges of small polygons.
    pub data: Vec<Texel>,
    pub paths: Vec<Path>,
    /// The indices of the first instances that are too faint to pile up in bytes.
    pub faint: Vec<u32>,
    /// The greatest transparency of any such instance, from 0 to 255.
    pub transparency: u8,
    /// The features of each run of like instances, and its first index.
    runs: Vec<(Features, u32)>,
    open: Features,
}

impl Segment {
    pub fn clear(&mut self) {
        self.instances.clear();
        self.data.clear();
        self.paths.clear();
        self.faint.clear();
        self.runs.clear();
        (self.open, self.transparency) = (Features::NONE, 0);
    }

    /// Adds an instance that covers `area` pixels.
    #[inline(always)]
    pub fn push(&mut self, instance: Instance, area: f32) {
        let index = self.instances.len() as u32;
        if self.open != instance.style.features() {
            self.open = instance.style.features();
            self.runs.push((self.open, index));
        }
        let alpha = f32::from(instance.colour.a) * if area < SPECK_AREA { area / SPECK_AREA } else { 1.0 };
        if alpha < FAINT_ALPHA {
            self.transparency = self.transparency.max(u8::MAX - alpha as u8);
            if self.faint.len() < MAX_LISTED_FAINT {
                self.faint.push(index);
            }
        }
        self.instances.push(instance);
    }

    /// Removes the instances from index `first` on, and keeps what they refer to.
    pub fn split_off(&mut self, first: usize) -> Vec<Instance> {
        self.runs.truncate(self.runs.partition_point(|&(_, start)| (start as usize) < first));
        self.faint.truncate(self.faint.partition_point(|&index| (index as usize) < first));
        self.open = self.runs.last().map_or(Features::NONE, |run| run.0);
        if first == 0 { std::mem::take(&mut self.instances) } else { self.instances.split_off(first) }
    }

    /// Each run of instances with the same kinds of geometry and brush.
    pub fn runs(&self) -> impl Iterator<Item = (Features, Range<usize>)> + Clone {
        let ends = self.runs.iter().skip(1).map(|next| next.1 as usize).chain([self.instances.len()]);
        self.runs.iter().zip(ends).map(|(&(features, start), end)| (features, start as usize..end))
    }

    /// About how much memory it holds.
    pub fn bytes(&self) -> usize {
        self.instances.capacity() * size_of::<Instance>() + size_of_val(&self.data[..]) + size_of_val(&self.paths[..])
    }
}
