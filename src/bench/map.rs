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
pub struct MapWorkload {
    /// The boxes to build the index over.
    pub boxes: Vec<Rect>,
    /// Every box shifted by up to a quarter of the mean spacing on each axis.
    pub moved: Vec<Rect>,
    /// Rays with directions of length 1, so that every index reports a true distance.
    pub rays: Vec<Ray>,
    /// A square for each ray, centred on its origin, three mean spacings wide.
    pub queries: Vec<Rect>,
    /// A length that crosses the whole scene from any ray's origin.
    pub max_distance: f64,
}

impl MapWorkload {
    /// The workload over `boxes` and `rays`, or `None` if there is no box.
    pub fn new(boxes: Vec<Rect>, rays: impl IntoIterator<Item = Ray>) -> Option<Self> {
        let unit = |ray: Ray| Ray::new(ray.origin(), ray.direction().normalize_or(ray.direction())).unwrap_or(ray);
        let rays: Vec<Ray> = rays.into_iter().map(unit).collect();
        let world = Rect::enclosing(boxes.iter().copied())?;
        let spacing = (world.size().element_product() / boxes.len() as f64).sqrt();
        let queries: Vec<Rect> =
            rays.iter().map(|ray| Rect::around(ray.origin(), DVec2::splat(1.5 * spacing))).collect();
        let max_distance = queries.iter().fold(world, |all, rect| all.union(rect)).size().length();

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
        Some(Self { moved: boxes.iter().map(shifted).collect(), boxes, rays, queries, max_distance })
    }

    /// The workload over the solids of `map`.
    pub fn of_map(map: &Map, shots: &[Shot]) -> Self {
        let solids = map.solids().map(|number| map.rects()[number]).collect();
        Self::new(solids, shots.iter().map(Shot::ray)).expect("a map has a solid")
    }

    /// 100,000 small boxes that cover about 9% of a square, and as many rays from all over it.
    pub fn uniform() -> Self {
        const COUNT: usize = 100_000;
        let mut generator = RandomGeometry::new(COUNT);
        let boxes = (0..COUNT).map(|_| generator.rect()).collect();
        Self::new(boxes, (0..COUNT).filter_map(|_| generator.ray())).expect("there are boxes")
    }
}

/// `count` boxes as in [`MapWorkload::uniform`], under carom's own hierarchy, or `None` if there is no box.
pub fn uniform_map(count: usize) -> Option<Map> {
    let (mut generator, mut map) = (RandomGeometry::new(count), MapBuilder::default());
    (0..count).for_each(|_| _ = map.push(generator.rect(), []));
    Some(map.build().ok()?.rebuilt())
}

/// Generates random boxes and rays in a square whose area is proportional to their count.
struct RandomGeometry {
    side: f64,
    random: rand_pcg::Pcg64,
}

impl RandomGeometry {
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
pub trait SpatialIndex: Sized {
    /// The index's own type of box. Converting to it is not timed.
    type Item: Clone;
    /// Whether the index implements [`Self::ray`].
    const RAYS: bool = false;
    /// Whether the index implements [`Self::refit`].
    const REFIT: bool = false;

    /// Box number `index` in the index's own type.
    fn item(index: u32, rect: Rect, workload: &MapWorkload) -> Self::Item;
    /// Builds the index.
    fn build(items: Vec<Self::Item>, workload: &MapWorkload) -> Self;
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

impl SpatialIndex for Bvh {
    type Item = Rect;
    const RAYS: bool = true;
    const REFIT: bool = true;

    fn item(_: u32, rect: Rect, _: &MapWorkload) -> Rect {
        rect
    }

    fn build(items: Vec<Rect>, _: &MapWorkload) -> Self {
        Self::new(&items)
    }

    fn pairs(&mut self, mut found: impl FnMut(u32, u32)) {
        Bvh::pairs(self, move |a, b| found(a as u32, b as u32));
    }

    fn query(&mut self, rect: Rect, mut found: impl FnMut(u32)) {
        self.overlapping(&rect, move |index| found(index as u32));
    }

    fn ray(&mut self, ray: &Ray) -> Option<(u32, f64)> {
        self.nearest_hit(ray).map(index_and_distance)
    }

    fn refit(&mut self, items: &[Rect]) {
        Bvh::refit(self, items);
    }
}

fn index_and_distance(hit: Hit) -> (u32, f64) {
    (hit.index as u32, hit.t)
}

/// One operation's result.
#[derive(Clone, Debug)]
pub struct OpTiming {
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
pub fn measure<I: SpatialIndex>(workload: &MapWorkload) -> Vec<OpTiming> {
    let convert = |rects: &[Rect]| (0..).zip(rects).map(|(index, rect)| I::item(index, *rect, workload)).collect();
    let items: Vec<I::Item> = convert(&workload.boxes);
    let ([build, pairs, both], (mut index, checksum)) = repeat_parts(|| {
        let input = items.clone();
        let (build, mut index) = timed(|| I::build(input, workload));
        let (pairs, checksum) = timed(|| count_pairs(&mut index));
        ([build, pairs, build + pairs], (index, checksum))
    });
    let mut timings = vec![
        OpTiming::new("build", build),
        checksum.timing("pairs", pairs, "pairs"),
        checksum.timing("build+pairs", both, "pairs"),
    ];

    let (ms, checksum) = repeat(|| {
        let mut checksum = Checksum::default();
        timed(|| {
            workload.queries.iter().for_each(|rect| index.query(*rect, |found| checksum.add(found)));
            checksum
        })
    });
    timings.push(checksum.timing("queries", ms, "found"));

    if I::RAYS {
        let mut hits = Vec::with_capacity(workload.rays.len());
        let (ms, ()) = repeat(|| {
            hits.clear();
            timed(|| hits.extend(workload.rays.iter().filter_map(|ray| index.ray(ray))))
        });
        timings.push(OpTiming::of_rays("rays", ms, &hits, workload));
    }
    if I::REFIT {
        // Alternate between two layouts, so that every repetition moves every box.
        let mut layouts = [items, convert(&workload.moved)];
        let (ms, ()) = repeat(|| {
            layouts.swap(0, 1);
            timed(|| index.refit(&layouts[0]))
        });
        index.refit(&convert(&workload.moved));
        timings.push(count_pairs(&mut index).timing("refit", ms, "pairs"));
    }
    timings
}

/// Times the [`Bvh`]'s batch forms, on all of rayon's threads.
pub fn measure_batches(workload: &MapWorkload) -> Vec<OpTiming> {
    let bvh = Bvh::new(&workload.boxes);
    let (pairs_ms, pairs) = repeat(|| timed(|| bvh.pairs_batch()));
    let (queries_ms, checksums) = repeat(|| {
        timed(|| bvh.overlapping_batch(&workload.queries, |checksum: &mut Checksum, index| checksum.add(index as u32)))
    });
    let (rays_ms, hits) = repeat(|| timed(|| bvh.nearest_hit_batch(&workload.rays)));
    let paired = Checksum { count: pairs.len() as u64, id_sum: pairs.iter().map(|(a, b)| (a ^ b) as u64).sum() };
    let found = Checksum {
        count: checksums.iter().map(|checksum| checksum.count).sum(),
        id_sum: checksums.iter().map(|checksum| checksum.id_sum).sum(),
    };
    let hits: Vec<_> = hits.into_iter().flatten().map(index_and_distance).collect();
    vec![
        paired.timing("pairs-batch", pairs_ms, "pairs"),
        found.timing("queries-batch", queries_ms, "found"),
        OpTiming::of_rays("rays-batch", rays_ms, &hits, workload),
    ]
}

impl OpTiming {
    fn new(op: &'static str, ms: Times) -> Self {
        Self { op, ms, checksums: Vec::new(), distance_sum: None }
    }

    /// Indexes break ties differently, so `most_hit` may differ where `distance_sum` agrees.
    fn of_rays(op: &'static str, ms: Times, hits: &[(u32, f64)], workload: &MapWorkload) -> Self {
        let mut counts = vec![0_u32; workload.boxes.len()];
        hits.iter().for_each(|&(index, _)| counts[index as usize] += 1);
        let most_hit = (0..counts.len()).rev().max_by_key(|&index| counts[index]).unwrap_or(0);
        let checksums = vec![("hits", hits.len() as u64), ("most_hit", most_hit as u64)];
        let distance_sum = hits.iter().fold(0.0, |sum, hit| sum + hit.1);
        Self { op, ms, checksums, distance_sum: Some((distance_sum * 1e3).round() / 1e3) }
    }
}

/// The count and the sum of the ids that an operation reported.
#[derive(Clone, Copy, Default)]
struct Checksum {
    count: u64,
    id_sum: u64,
}

impl Checksum {
    #[inline]
    fn add(&mut self, id: u32) {
        self.count += 1;
        self.id_sum += u64::from(id);
    }

    fn timing(self, op: &'static str, ms: Times, count_name: &'static str) -> OpTiming {
        OpTiming { checksums: vec![(count_name, self.count), ("id_sum", self.id_sum)], ..OpTiming::new(op, ms) }
    }
}

fn count_pairs(index: &mut impl SpatialIndex) -> Checksum {
    let mut checksum = Checksum::default();
    index.pairs(|a, b| checksum.add(a ^ b));
    checksum
}

/// [`repeat_parts`] for a `sample` that measures a single time.
fn repeat<T>(mut sample: impl FnMut() -> (f64, T)) -> (Times, T) {
    let ([times], result) = repeat_parts(|| {
        let (ms, result) = sample();
        ([ms], result)
    });
    (times, result)
}

/// Runs `sample` at least 3 times, then until 0.1 s has passed or it has run 101 times. Returns the statistics of each
/// of its `N` times, and its last result. Each result is dropped before the next run.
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
