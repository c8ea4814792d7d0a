//! The BVH benchmark: its workload, the operations that an index offers to it, and how they are timed.

use super::{Times, timed};
use crate::bvh::{Bvh, Hit};
use crate::geom::{Ray, Rect};
use crate::map::{Map, MapBuilder, Shot};
use glam::DVec2;
use rand::{RngExt, SeedableRng};
use std::time::{Duration, Instant};

/// Boxes and rays, and the box queries and motion that follow from them.
#[derive(Clone, Debug)]
pub struct Workload {
    /// What the index is built over.
    pub boxes: Vec<Rect>,
    /// Every box shifted by up to a quarter of the mean spacing on each axis.
    pub moved: Vec<Rect>,
    /// Rays with directions of length 1, so that every index reports a true distance.
    pub rays: Vec<Ray>,
    /// A square for each ray, centred on its origin, three mean spacings wide.
    pub queries: Vec<Rect>,
    /// A length that crosses the whole scene from any ray's origin.
    pub reach: f64,
}

impl Workload {
    /// The workload over `boxes` and `rays`, or `None` if there is no box.
    pub fn new(boxes: Vec<Rect>, rays: impl IntoIterator<Item = Ray>) -> Option<Self> {
        let unit = |ray: Ray| Ray::new(ray.origin(), ray.direction().normalize_or(ray.direction())).unwrap_or(ray);
        let rays: Vec<Ray> = rays.into_iter().map(unit).collect();
        let world = Rect::enclosing(boxes.iter().copied())?;
        let spacing = (world.size().element_product() / boxes.len() as f64).sqrt();
        let queries: Vec<Rect> =
            rays.iter().map(|ray| Rect::around(ray.origin(), DVec2::splat(1.5 * spacing))).collect();
        let reach = queries.iter().fold(world, |all, rect| all.union(rect)).size().length();

        // Knuth's MMIX generator, spelt out so that a program in any language can move the boxes alike.
        let mut state = 1_u64;
        let mut jitter = || {
            state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
            ((state >> 40) as f64 / f64::from(1 << 24) - 0.5) * 0.5 * spacing
        };
        let shifted = |rect: &Rect| {
            let shift = DVec2::new(jitter(), jitter());
            Rect::spanning(rect.min() + shift, rect.max() + shift)
        };
        Some(Self { moved: boxes.iter().map(shifted).collect(), boxes, rays, queries, reach })
    }

    /// The workload over the solids of `map`.
    pub fn of_map(map: &Map, shots: &[Shot]) -> Self {
        let solids = map.solids().map(|number| map.rects()[number]).collect();
        Self::new(solids, shots.iter().map(Shot::ray)).expect("a map has a solid")
    }

    /// 100,000 small boxes that cover about 9% of a square, and as many rays from all over it.
    pub fn uniform() -> Self {
        const COUNT: usize = 100_000;
        let mut scatter = Scatter::new(COUNT);
        let boxes = (0..COUNT).map(|_| scatter.rect()).collect();
        Self::new(boxes, (0..COUNT).filter_map(|_| scatter.ray())).expect("there are boxes")
    }
}

/// `count` boxes as in [`Workload::uniform`], under carom's own hierarchy, or `None` if there is no box.
pub fn uniform_map(count: usize) -> Option<Map> {
    let (mut scatter, mut map) = (Scatter::new(count), MapBuilder::default());
    (0..count).for_each(|_| _ = map.push(scatter.rect(), []));
    Some(map.build().ok()?.rebuilt())
}

/// Places things at random in a square that grows with their count.
struct Scatter {
    side: f64,
    random: rand_pcg::Pcg64,
}

impl Scatter {
    fn new(count: usize) -> Self {
        Self { side: 10.0 * (count as f64).sqrt(), random: rand_pcg::Pcg64::seed_from_u64(1) }
    }

    fn point(&mut self, from: f64, to: f64) -> DVec2 {
        DVec2::new(self.random.random_range(from..to), self.random.random_range(from..to))
    }

    fn rect(&mut self) -> Rect {
        Rect::around(self.point(0.0, self.side), self.point(0.5, 2.5))
    }

    fn ray(&mut self) -> Option<Ray> {
        Ray::new(self.point(0.0, self.side), DVec2::from_angle(self.point(0.0, std::f64::consts::TAU).x))
    }
}

/// A spatial index to time. Operations that it lacks keep their defaults and are not reported.
pub trait Index: Sized {
    /// The index's own type of box. Converting to it is not timed.
    type Item: Clone;
    /// Whether it has [`Self::ray`].
    const RAYS: bool = false;
    /// Whether it has [`Self::refit`].
    const REFIT: bool = false;

    /// Box number `index` in the index's own type.
    fn item(index: u32, rect: Rect, workload: &Workload) -> Self::Item;
    /// Builds the index.
    fn build(items: Vec<Self::Item>, workload: &Workload) -> Self;
    /// Reports each pair of boxes that overlap or touch, once.
    fn pairs(&mut self, found: impl FnMut(u32, u32));
    /// Reports each box that overlaps or touches `rect`.
    fn query(&mut self, rect: Rect, found: impl FnMut(u32));
    /// The nearest box and its distance, which is 0 from inside a box.
    fn ray(&mut self, _ray: &Ray) -> Option<(u32, f64)> {
        None
    }
    /// Replaces every box. `items` is in the order given to [`Self::build`].
    fn refit(&mut self, _items: &[Self::Item]) {}
}

impl Index for Bvh {
    type Item = Rect;
    const RAYS: bool = true;
    const REFIT: bool = true;

    fn item(_: u32, rect: Rect, _: &Workload) -> Rect {
        rect
    }

    fn build(items: Vec<Rect>, _: &Workload) -> Self {
        Self::new(&items)
    }

    fn pairs(&mut self, mut found: impl FnMut(u32, u32)) {
        Bvh::pairs(self, move |a, b| found(a as u32, b as u32));
    }

    fn query(&mut self, rect: Rect, mut found: impl FnMut(u32)) {
        self.overlapping(&rect, move |index| found(index as u32));
    }

    fn ray(&mut self, ray: &Ray) -> Option<(u32, f64)> {
        self.nearest_hit(ray).map(plain)
    }

    fn refit(&mut self, items: &[Rect]) {
        Bvh::refit(self, items);
    }
}

fn plain(hit: Hit) -> (u32, f64) {
    (hit.index as u32, hit.t)
}

/// One operation's result.
#[derive(Clone, Debug)]
pub struct Timing {
    /// The operation's name.
    pub op: &'static str,
    /// How long it took.
    pub ms: Times,
    /// Named counts and sums that do not depend on the order of the results.
    pub checksums: Vec<(&'static str, u64)>,
    /// For rays, the sum of the distances to their hits.
    pub distance_sum: Option<f64>,
}

/// Times every operation of `I` on this thread, with one call for each query or ray.
pub fn measure<I: Index>(workload: &Workload) -> Vec<Timing> {
    let convert = |rects: &[Rect]| (0..).zip(rects).map(|(index, rect)| I::item(index, *rect, workload)).collect();
    let items: Vec<I::Item> = convert(&workload.boxes);
    let ([build, pairs, both], (mut index, tally)) = repeat_parts(|| {
        let input = items.clone();
        let (build, mut index) = timed(|| I::build(input, workload));
        let (pairs, tally) = timed(|| count_pairs(&mut index));
        ([build, pairs, build + pairs], (index, tally))
    });
    let mut timings = vec![
        Timing::new("build", build),
        tally.timing("pairs", pairs, "pairs"),
        tally.timing("build+pairs", both, "pairs"),
    ];

    let (ms, tally) = repeat(|| {
        let mut tally = Tally::default();
        timed(|| {
            workload.queries.iter().for_each(|rect| index.query(*rect, |found| tally.add(found)));
            tally
        })
    });
    timings.push(tally.timing("queries", ms, "found"));

    if I::RAYS {
        let mut hits = Vec::with_capacity(workload.rays.len());
        let (ms, ()) = repeat(|| {
            hits.clear();
            timed(|| hits.extend(workload.rays.iter().filter_map(|ray| index.ray(ray))))
        });
        timings.push(Timing::of_rays("rays", ms, &hits, workload));
    }
    if I::REFIT {
        // Taking turns makes every repetition really move every box.
        let mut places = [items, convert(&workload.moved)];
        let (ms, ()) = repeat(|| {
            places.swap(0, 1);
            timed(|| index.refit(&places[0]))
        });
        index.refit(&convert(&workload.moved));
        timings.push(count_pairs(&mut index).timing("refit", ms, "pairs"));
    }
    timings
}

/// Times the [`Bvh`]'s batch forms, on all of rayon's threads.
pub fn measure_batches(workload: &Workload) -> Vec<Timing> {
    let bvh = Bvh::new(&workload.boxes);
    let (pairs_ms, pairs) = repeat(|| timed(|| bvh.pairs_batch()));
    let (queries_ms, tallies) = repeat(|| {
        timed(|| bvh.overlapping_batch(&workload.queries, |tally: &mut Tally, index| tally.add(index as u32)))
    });
    let (rays_ms, hits) = repeat(|| timed(|| bvh.nearest_hit_batch(&workload.rays)));
    let paired = Tally { count: pairs.len() as u64, id_sum: pairs.iter().map(|(a, b)| (a ^ b) as u64).sum() };
    let found = Tally {
        count: tallies.iter().map(|tally| tally.count).sum(),
        id_sum: tallies.iter().map(|tally| tally.id_sum).sum(),
    };
    let hits: Vec<_> = hits.into_iter().flatten().map(plain).collect();
    vec![
        paired.timing("pairs-batch", pairs_ms, "pairs"),
        found.timing("queries-batch", queries_ms, "found"),
        Timing::of_rays("rays-batch", rays_ms, &hits, workload),
    ]
}

impl Timing {
    fn new(op: &'static str, ms: Times) -> Self {
        Self { op, ms, checksums: Vec::new(), distance_sum: None }
    }

    /// Indexes break ties differently, so `most_hit` may differ where `distance_sum` agrees.
    fn of_rays(op: &'static str, ms: Times, hits: &[(u32, f64)], workload: &Workload) -> Self {
        let mut counts = vec![0_u32; workload.boxes.len()];
        hits.iter().for_each(|&(index, _)| counts[index as usize] += 1);
        let most_hit = (0..counts.len()).rev().max_by_key(|&index| counts[index]).unwrap_or(0);
        let checksums = vec![("hits", hits.len() as u64), ("most_hit", most_hit as u64)];
        let distance_sum = hits.iter().fold(0.0, |sum, hit| sum + hit.1);
        Self { op, ms, checksums, distance_sum: Some((distance_sum * 1e3).round() / 1e3) }
    }
}

#[derive(Clone, Copy, Default)]
struct Tally {
    count: u64,
    id_sum: u64,
}

impl Tally {
    #[inline]
    fn add(&mut self, id: u32) {
        self.count += 1;
        self.id_sum += u64::from(id);
    }

    fn timing(self, op: &'static str, ms: Times, counted: &'static str) -> Timing {
        Timing { checksums: vec![(counted, self.count), ("id_sum", self.id_sum)], ..Timing::new(op, ms) }
    }
}

fn count_pairs(index: &mut impl Index) -> Tally {
    let mut tally = Tally::default();
    index.pairs(|a, b| tally.add(a ^ b));
    tally
}

/// [`repeat_parts`], for a sample of one time.
fn repeat<T>(mut sample: impl FnMut() -> (f64, T)) -> (Times, T) {
    let ([times], result) = repeat_parts(|| {
        let (ms, result) = sample();
        ([ms], result)
    });
    (times, result)
}

/// Runs `sample` at least 3 times, then until 0.1 s has passed or 101 are in. Returns each of its times
/// summed up, and its last result. Each result is dropped before the next run.
fn repeat_parts<const N: usize, T>(mut sample: impl FnMut() -> ([f64; N], T)) -> ([Times; N], T) {
    let start = Instant::now();
    let mut samples = [const { Vec::new() }; N];
    loop {
        let (times, result) = sample();
        samples.iter_mut().zip(times).for_each(|(all, time)| all.push(time));
        let count = samples[0].len();
        if count >= 101 || (count >= 3 && start.elapsed() >= Duration::from_millis(100)) {
            return (samples.map(Times::of), result);
        }
    }
}
