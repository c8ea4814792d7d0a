//! One part of a layer: its shapes, their BVH, and the cells that were recorded from them.

use super::cell::{CellCache, CellGrid};
use crate::bvh::Bvh;
use crate::canvas::{DrawList, Drawable, Recorder};
use crate::geom::Rect;
use std::sync::{Mutex, PoisonError};

/// A part with no more shapes than this is recorded afresh in each frame, which is as quick as drawing its cells.
const MAX_IMMEDIATE_SHAPES: usize = 1024;

/// Of many like shapes that all lie within `PILE_SIZE` pixels, `PILE_SAMPLES` are drawn, more opaque.
const PILE_SIZE: f64 = 0.25;
const PILE_SAMPLES: usize = 8;

/// A shape to record, as its position in the part's storage, and how many shapes it stands for.
type Hit = (u32, f32);

pub struct Part {
    shapes: Box<dyn Shapes>,
    count: usize,
    bounds: Option<Rect>,
    /// The widest margin of any shape, in pixels.
    pub margin: f64,
    is_one_colour: bool,
    /// Whether any of its shapes that lie together can stand for the others.
    is_uniform: bool,
    /// If there is one, the shapes are stored in its order, so that a cell reads them from few cache lines.
    bvh: Option<Bvh>,
    cache: Mutex<CellCache>,
}

/// A list of shapes of any one type.
trait Shapes: Send + Sync {
    fn record(&self, hits: &[Hit], to: &mut Recorder);
    fn record_all(&self, to: &mut Recorder);
}

impl<T: Drawable + Send + Sync> Shapes for Vec<T> {
    fn record(&self, hits: &[Hit], to: &mut Recorder) {
        to.segment.instances.reserve(hits.len());
        for &(position, weight) in hits {
            let first = to.segment.instances.len();
            self[position as usize].record(to);
            if weight > 1.0 {
                for instance in to.segment.split_off(first) {
                    let (instance, area) = super::impostor::repeated(instance, &to.segment, weight);
                    to.segment.push(instance, area);
                }
            }
        }
    }

    fn record_all(&self, to: &mut Recorder) {
        self.iter().for_each(|shape| shape.record(to));
    }
}

impl Part {
    pub fn new<T: Drawable + Send + Sync + 'static>(mut shapes: Vec<T>) -> Self {
        let (count, colour) = (shapes.len(), shapes.first().and_then(T::colour));
        let (mut least_margin, mut margin) = (f64::INFINITY, 0.0);
        let extents = shapes
            .iter()
            .map(T::extent)
            .inspect(|it| (least_margin, margin) = (it.margin.min(least_margin), it.margin.max(margin)));
        let boxes = Vec::from_iter(extents.map(|extent| extent.bounds));
        let is_one_colour = colour.is_some() && shapes.iter().all(|shape| shape.colour() == colour);
        let is_uniform = is_one_colour && least_margin == margin;
        // A `Rect` puts a NaN at the lowest number, and such a shape draws nothing.
        let bounds = Rect::enclosing(boxes.iter().copied().filter(|rect| rect.max().min_element() > f64::MIN));
        let bvh = (count > MAX_IMMEDIATE_SHAPES).then(|| Bvh::new(&boxes));
        drop(boxes);
        if let Some(bvh) = &bvh {
            permute(&mut shapes, bvh.order().map(|index| index as u32).collect());
        }
        Self {
            shapes: Box::new(shapes),
            count,
            bounds,
            margin,
            is_one_colour,
            is_uniform,
            bvh,
            cache: Mutex::default(),
        }
    }

    pub fn bounds(&self) -> Option<Rect> {
        self.bounds
    }

    pub fn is_one_colour(&self) -> bool {
        self.is_one_colour
    }

    pub fn draw(&self, list: &mut DrawList) {
        let Recorder { camera, clip, pixel_ratio, .. } = list.open;
        let view = camera.world_bounds(clip.grown(self.margin * pixel_ratio + 1.0));
        if !self.bounds.is_some_and(|bounds| bounds.intersects(&view)) {
            return;
        }
        if self.bvh.is_none() {
            return self.shapes.record_all(&mut list.open);
        }
        let grid = CellGrid::new(&camera, list.clip(), pixel_ratio, self.margin);
        let mut cache = std::mem::take(&mut *self.cache.lock().unwrap_or_else(PoisonError::into_inner));
        let is_drawn = grid.is_some_and(|grid| cache.draw(self, &grid, list));
        // The lock is not held meanwhile, because a thread that waits for its cells may take up other work.
        *self.cache.lock().unwrap_or_else(PoisonError::into_inner) = cache;
        if !is_drawn {
            let hits = self.hits(&view, camera.axes());
            list.record_each(hits.len(), |index, to| self.shapes.record(&hits[index..=index], to));
        }
    }

    /// Records what comes within `margin` pixels of the recorder's clip.
    pub fn record(&self, to: &mut Recorder, margin: f64) {
        self.shapes.record(&self.hits(&to.camera.world_bounds(to.clip.grown(margin)), to.camera.axes()), to);
    }

    /// The shapes in `area`, in an order that gives the same picture as painter's order.
    fn hits(&self, area: &Rect, axes: glam::DMat2) -> Vec<Hit> {
        let (Some(bvh), mut hits) = (&self.bvh, Vec::new()) else { return Vec::new() };
        let pixels_per_unit = (axes.x_axis.abs() + axes.y_axis.abs()).max_element();
        let pile_size = if self.is_uniform { PILE_SIZE / pixels_per_unit } else { -1.0 };
        bvh.overlapping_ranges(area, pile_size, |pile| {
            if pile.len() <= 2 * PILE_SAMPLES {
                return hits.extend(pile.map(|position| (position as u32, 1.0)));
            }
            let sample = |index| pile.start + (2 * index + 1) * pile.len() / (2 * PILE_SAMPLES);
            hits.extend((0..PILE_SAMPLES).map(|index| (sample(index) as u32, pile.len() as f32 / PILE_SAMPLES as f32)));
        });
        if !self.is_one_colour {
            let key = |&(position, _): &Hit| u64::from(bvh.index_at(position as usize)) << 32 | u64::from(position);
            let mut keys = Vec::from_iter(hits.iter().map(key));
            keys.sort_unstable();
            hits.iter_mut().zip(keys).for_each(|(hit, key)| hit.0 = key as u32);
        }
        hits
    }
}

/// Moves the item at `sources[index]` to each index, in place: a copy would double the memory.
fn permute<T>(items: &mut [T], mut sources: Vec<u32>) {
    for start in 0..items.len() {
        // Each cycle is followed once, and leaves its indices as their own sources.
        let mut index = start;
        loop {
            let source = std::mem::replace(&mut sources[index], index as u32) as usize;
            if source == start {
                break;
            }
            items.swap(index, source);
            index = source;
        }
    }
}

impl std::fmt::Debug for Part {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Part").field("count", &self.count).field("bounds", &self.bounds).finish_non_exhaustive()
    }
}
