//! What a canvas produces: segments of instances in painter's order, each with a clip and a placement.

use super::batch::{Batch, batches};
use super::instance::Placement;
use super::segment::Segment;
use super::{Camera, Recorder, Viewport};
use fearless_simd::{Level, dispatch};
use glam::{Vec4, Vec4Swizzles};
use rayon::prelude::*;
use std::sync::Arc;

/// The fewest shapes that are worth another thread's while.
const MIN_SHAPES_PER_THREAD: usize = 4096;

/// Everything that a [`Canvas`](super::Canvas) has recorded.
#[derive(Clone, Debug)]
pub struct DrawList {
    closed: Vec<(SegmentOwner, Viewport, Placement)>,
    /// Records the last segment, which lies in `clip`.
    pub(super) open: Recorder,
    clip: Viewport,
    /// Kept for their memory, with the next to be used last.
    #[allow(clippy::vec_box, reason = "the boxes move to and from `closed`")]
    spare: Vec<Box<Recorder>>,
}

#[derive(Clone, Debug)]
enum SegmentOwner {
    Immediate(Box<Recorder>),
    Retained(Arc<Segment>),
}

/// A segment, as a frame draws it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Span<'a> {
    pub segment: &'a Segment,
    pub clip: Viewport,
    pub placement: Placement,
    /// The same segment, if a layer keeps it from frame to frame.
    pub retained: Option<&'a Arc<Segment>>,
}

impl DrawList {
    pub(super) fn new() -> Self {
        let clip = Viewport::default();
        Self {
            closed: Vec::new(),
            open: Recorder::new(Camera::pixels(clip), clip.rect(), 1.0),
            clip,
            spare: Vec::new(),
        }
    }

    /// How many instances there are.
    pub fn instances(&self) -> usize {
        self.spans().map(|span| span.segment.instances.len()).sum()
    }

    /// How many of the instances were recorded for this picture, and not kept by a layer.
    pub fn immediate_instances(&self) -> usize {
        self.spans().filter(|span| span.retained.is_none()).map(|span| span.segment.instances.len()).sum()
    }

    /// How many draw calls the instances take from vertex buffers.
    pub fn draw_calls(&self) -> usize {
        let mut all = Vec::<Batch>::new();
        batches(&Vec::from_iter(self.spans()), &mut all);
        all.len()
    }

    /// The segments that hold any instance, in painter's order.
    pub(crate) fn spans(&self) -> impl DoubleEndedIterator<Item = Span<'_>> + Clone {
        let closed = self.closed.iter().map(|&(ref source, clip, placement)| match source {
            SegmentOwner::Immediate(recorder) => Span { segment: &recorder.segment, clip, placement, retained: None },
            SegmentOwner::Retained(segment) => Span { segment, clip, placement, retained: Some(segment) },
        });
        let open =
            Span { segment: &self.open.segment, clip: self.clip, placement: Placement::IDENTITY, retained: None };
        closed.chain([open]).filter(|span| !span.segment.instances.is_empty() && span.clip.size.min_element() > 0)
    }

    pub(super) fn clear(&mut self) {
        // In this order, a frame like the last gives each segment the memory that it had.
        for (source, ..) in self.closed.drain(..).rev() {
            if let SegmentOwner::Immediate(mut recorder) = source {
                std::mem::swap(&mut self.open.segment, &mut recorder.segment);
                self.spare.push(recorder);
            }
        }
        self.open.clear();
    }

    pub(super) fn clip(&self) -> Viewport {
        self.clip
    }

    pub(super) fn set_clip(&mut self, clip: Viewport) {
        if clip != self.clip {
            self.close();
            (self.clip, self.open.clip) = (clip, clip.rect());
        }
    }

    /// Adds a segment that a layer keeps.
    pub(super) fn push_retained(&mut self, segment: Arc<Segment>, clip: Viewport, placement: Placement) {
        self.close();
        self.closed.push((SegmentOwner::Retained(segment), clip, placement));
    }

    /// Calls `record` with each index below `count`. The result is as if it were called in order.
    pub(super) fn record_each(&mut self, count: usize, record: impl Fn(usize, &mut Recorder) + Sync) {
        let record_range = |range: std::ops::Range<usize>, to: &mut Recorder| {
            dispatch!(Level::new(), _simd => for index in range { record(index, to) });
        };
        let parts = (count / MIN_SHAPES_PER_THREAD).min(rayon::current_num_threads());
        if parts < 2 {
            return record_range(0..count, &mut self.open);
        }
        self.close();
        let first = self.closed.len();
        (0..parts).for_each(|_| self.close_even_if_empty());
        self.closed[first..].par_iter_mut().enumerate().for_each(|(part, (source, ..))| {
            if let SegmentOwner::Immediate(recorder) = source {
                record_range(count * part / parts..count * (part + 1) / parts, recorder);
            }
        });
    }

    /// Moves everything by whole pixels so that `area` starts at the origin, and clips it to that area.
    pub(super) fn crop(&mut self, area: Viewport) {
        self.close();
        for (source, clip, placement) in &mut self.closed {
            if let SegmentOwner::Immediate(recorder) = source {
                let (place, (min, max)) =
                    (placement.on_instances(), (area.rect().min().as_vec2(), area.rect().max().as_vec2()));
                let shows = |bounds: Vec4| (bounds.zw().cmpgt(min) & bounds.xy().cmplt(max)).all();
                let instances =
                    recorder.segment.split_off(0).into_iter().filter(|instance| shows(place(instance).bounds()));
                instances.for_each(|instance| recorder.segment.push(instance, instance.area()));
            }
            let inside = clip.intersection(area);
            *clip = Viewport { origin: inside.origin - area.origin, ..inside };
            placement.shift -= area.origin.as_dvec2();
        }
    }

    fn close(&mut self) {
        if !self.open.segment.instances.is_empty() {
            self.close_even_if_empty();
        }
    }

    fn close_even_if_empty(&mut self) {
        let Recorder { camera, clip, pixel_ratio, .. } = self.open;
        let mut closed = self.spare.pop().unwrap_or_else(|| Box::new(Recorder::new(camera, clip, pixel_ratio)));
        (closed.camera, closed.clip, closed.pixel_ratio) = (camera, clip, pixel_ratio);
        closed.edge_lists.clear();
        std::mem::swap(&mut self.open.segment, &mut closed.segment);
        self.open.clear();
        self.closed.push((SegmentOwner::Immediate(closed), self.clip, Placement::IDENTITY));
    }
}

/// Two lists are equal if they hold the same instances in the same places.
impl PartialEq for DrawList {
    fn eq(&self, other: &Self) -> bool {
        let [ours, theirs] =
            [self, other].map(|list| list.spans().map(|it| (it.clip, it.placement, &it.segment.instances)));
        ours.eq(theirs)
    }
}
