//! Groups instances into draw calls.
//!
//! A run of one kind is drawn by a shader that holds only that kind, because Mesa's software adapter runs both sides of
//! every branch. Where short runs follow each other, they share one draw call and a shader that holds all their kinds.

use super::brush::BrushKind;
use super::instance::{Features, Instance};
use super::list::Span;
use std::ops::Range;

/// A run with this many instances is worth a draw call of its own.
const LONG_RUN: usize = 256;

/// So is a patterned shape with this many pixels.
const LARGE_AREA: f32 = 16384.0;

/// Fewer short runs than this are not worth compiling another shader for.
const MIN_MERGED_RUNS: usize = 8;

/// One draw call.
#[derive(Clone, Debug)]
pub struct Batch {
    pub features: Features,
    /// The span that it starts in. Any others that it reaches have the same clip and placement.
    pub span: usize,
    /// Its instances, counted through all the spans.
    pub instances: Range<usize>,
}

/// Replaces `batches` with those of `spans`.
pub fn batches(spans: &[Span<'_>], batches: &mut Vec<Batch>) {
    batches.clear();
    let (mut merger, mut first) = (Merger { batches, short_runs: 0, features: Features::NONE }, 0);
    for (index, span) in spans.iter().enumerate() {
        let joins = |last: &Span<'_>| {
            (last.clip, last.placement) == (span.clip, span.placement) && last.retained.or(span.retained).is_none()
        };
        let mut may_join = spans[..index].last().is_some_and(joins);
        for (features, run) in span.segment.runs() {
            let is_short =
                run.len() < LONG_RUN && !is_large_and_patterned(&span.segment.instances[run.start], features);
            let batch = Batch { features, span: index, instances: first + run.start..first + run.end };
            merger.add(batch, is_short, std::mem::replace(&mut may_join, true));
        }
        first += span.segment.instances.len();
    }
}

fn is_large_and_patterned(instance: &Instance, features: Features) -> bool {
    let area = |sides: glam::Vec4| (sides.z - sides.x) * (sides.w - sides.y);
    !features.contains(Features::of_brush(BrushKind::Solid)) && area(instance.bounds()) > LARGE_AREA
}

struct Merger<'a> {
    batches: &'a mut Vec<Batch>,
    /// How many short runs have just followed each other.
    short_runs: usize,
    /// Those of all merged batches so far. It only grows, so a frame needs few shaders.
    features: Features,
}

impl Merger<'_> {
    #[inline]
    fn add(&mut self, run: Batch, is_short: bool, may_join: bool) {
        let is_merging = self.short_runs >= MIN_MERGED_RUNS && is_short && may_join;
        if !(is_short && may_join) {
            self.short_runs = 0;
        }
        match self.batches.last_mut() {
            Some(last) if is_merging => {
                self.features |= run.features;
                (last.features, last.instances.end) = (self.features, run.instances.end);
            }
            Some(last) if may_join && last.features == run.features => last.instances.end = run.instances.end,
            _ => {
                let end = run.instances.end;
                self.batches.push(run);
                self.short_runs += usize::from(is_short);
                if self.short_runs == MIN_MERGED_RUNS {
                    let first = self.batches.len() - MIN_MERGED_RUNS;
                    self.batches[first..].iter().for_each(|batch| self.features |= batch.features);
                    self.batches.truncate(first + 1);
                    (self.batches[first].features, self.batches[first].instances.end) = (self.features, end);
                }
            }
        }
    }
}
