//! Every query of the BVH against brute force, on the kinds of input that break spatial indexes.

use crate::common::allocations;
use carom::bvh::{Bvh, Hit, Nearest, Node, Query};
use carom::geom::{Ray, Rect};
use carom::glam::{DVec2, dvec2};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use std::ops::ControlFlow;

/// Makes box number `k`.
type Kind = fn(&mut Pcg64, f64) -> Rect;

fn point(random: &mut Pcg64, from: f64, to: f64) -> DVec2 {
    dvec2(random.random_range(from..to), random.random_range(from..to))
}

fn small(random: &mut Pcg64, _: f64) -> Rect {
    Rect::around(point(random, -300.0, 300.0), point(random, 0.5, 4.0))
}

fn mapped(rect: Rect, map: impl Fn(DVec2) -> DVec2) -> Rect {
    Rect::spanning(map(rect.min()), map(rect.max()))
}

fn pick<T: Copy>(random: &mut Pcg64, from: &[T]) -> T {
    from[random.random_range(..from.len())]
}

const KINDS: [(&str, Kind); 18] = [
    ("small", small),
    ("identical", |_, _| Rect::around(dvec2(3.0, -2.0), DVec2::ONE)),
    ("concentric", |_, k| Rect::around(DVec2::ZERO, DVec2::splat(k % 50.0))),
    ("points", |r, _| Rect::around(point(r, -30.0, 30.0).round(), DVec2::ZERO)),
    ("segments on a line", |r, _| mapped(small(r, 0.0), |p| p.with_y(7.0))),
    ("touching tiles", |_, k| {
        let cell = dvec2(k % 37.0, (k / 37.0).floor());
        Rect::spanning(cell * 0.1, (cell + 1.0) * 0.1)
    }),
    ("tiles an ulp apart", |_, k| {
        let cell = dvec2(k % 37.0, (k / 37.0).floor());
        Rect::spanning((cell * 0.1).map(f64::next_up), (cell + 1.0) * 0.1)
    }),
    ("walls", |r, k| {
        let half_size = pick(r, &[dvec2(200.0, 0.01), dvec2(0.01, 200.0), DVec2::ONE]);
        Rect::around(small(r, k).centre(), half_size)
    }),
    ("a sorted run", |_, k| Rect::around(DVec2::splat(k), DVec2::splat(0.5))),
    ("a doubling run", |_, k| {
        Rect::around(DVec2::splat((k % 2000.0 - 1000.0).exp2()), DVec2::splat((k % 2000.0 - 1002.0).exp2()))
    }),
    (
        "one far away",
        |r, k| if k == 0.0 { Rect::around(DVec2::splat(1e200), DVec2::splat(1e190)) } else { small(r, k) },
    ),
    ("far clusters", |r, k| mapped(small(r, k), |p| p + (k % 3.0) * 1e13)),
    ("all sizes", |r, k| {
        let scale = 10_f64.powi(r.random_range(-300..300));
        mapped(small(r, k), |p| p * scale)
    }),
    ("above f32's range", |r, k| mapped(small(r, k), |p| p * 1e120)),
    ("below f32's range", |r, k| mapped(small(r, k), |p| p * 1e-120)),
    ("below f32's precision", |r, k| mapped(small(r, k), |p| p * 1e-10 + dvec2(24.9384, 60.1699))),
    ("subnormal", |r, k| mapped(small(r, k), |p| p * 1e-322)),
    ("all of f64", |r, k| mapped(small(r, k), |p| p * 6e305)),
];

fn boxes_of(kind: Kind, count: usize, random: &mut Pcg64) -> Vec<Rect> {
    (0..count).map(|k| kind(random, k as f64)).collect()
}

fn kind(name: &str) -> Kind {
    KINDS.iter().find(|kind| kind.0 == name).unwrap().1
}

/// A corner of a box, a point just off one, or a point about one.
fn place_near(boxes: &[Rect], random: &mut Pcg64) -> DVec2 {
    let rect = if boxes.is_empty() { Rect::ZERO } else { pick(random, boxes) };
    let corner = pick(random, &rect.corners());
    let about = rect.centre() + rect.size() * point(random, -4.0, 4.0);
    let places = [corner, corner, corner.map(f64::next_up), corner.map(f64::next_down), about, about, corner * 1e9];
    Rect::around(pick(random, &places), DVec2::ZERO).min()
}

/// Along a face, through a corner, or anyhow; of any length.
fn ray_near(boxes: &[Rect], random: &mut Pcg64) -> Ray {
    let origin = place_near(boxes, random);
    let (aimed, any) = (place_near(boxes, random) - origin, point(random, -1.0, 1.0));
    let directions =
        [aimed, aimed, any, any, any * dvec2(1.0, 1e-30), DVec2::X, DVec2::Y, dvec2(-0.0, 1.0), DVec2::ONE];
    let length = pick(random, &[1.0, 1.0, 1.0, -1.0, -1.0, 1e-140, 1e140, -1e-300, 1e300]);
    Ray::new(origin, pick(random, &directions) * length).or(Ray::new(origin, any)).unwrap()
}

fn gathered<T: PartialOrd>(query: impl FnOnce(&mut dyn FnMut(T))) -> Vec<T> {
    let mut all = Vec::new();
    query(&mut |item| all.push(item));
    all.sort_by(|a, b| a.partial_cmp(b).unwrap());
    all
}

fn least(costs: impl Iterator<Item = (usize, f64)>) -> Option<(usize, f64)> {
    costs.reduce(|best, next| if next.1 < best.1 { next } else { best })
}

fn assert_exact(bvh: &Bvh, boxes: &[Rect], random: &mut Pcg64, name: &str) {
    let all = || 0..boxes.len();
    assert_eq!((bvh.len(), bvh.bounds()), (boxes.len(), boxes.iter().copied().reduce(|a, b| a.union(&b))), "{name}");

    let mut seen = vec![false; boxes.len().pow(2)];
    bvh.pairs(|a, b| assert!(!std::mem::replace(&mut seen[a * boxes.len() + b], true), "{name}: {a} and {b} twice"));
    for (a, row) in all().zip(seen.chunks(boxes.len().max(1))) {
        assert!(all().all(|b| row[b] == (a < b && boxes[a].intersects(&boxes[b]))), "{name}: pairs of {a}");
    }

    for _ in 0..60 {
        let (place, ray) = (place_near(boxes, random), ray_near(boxes, random));
        let rect = Rect::spanning(place, place_near(boxes, random));
        let wanted: Vec<_> = all().filter(|&k| boxes[k].intersects(&rect)).collect();
        assert_eq!(gathered(|found| bvh.overlapping(&rect, found)), wanted, "{name}: {rect:?}");
        let wanted: Vec<_> = all().filter(|&k| boxes[k].contains_point(place)).collect();
        assert_eq!(gathered(|found| bvh.containing(place, found)), wanted, "{name}: {place}");
        let wanted = least(all().map(|k| (k, boxes[k].distance_to(place))));
        assert_eq!(bvh.nearest(place), wanted.map(|(index, distance)| Nearest { index, distance }), "{name}: {place}");
        let wanted: Vec<_> = all().filter_map(|k| Some((k, ray.hit(&boxes[k])?))).collect();
        assert_eq!(gathered(|found| bvh.hits(&ray, |hit| found((hit.index, hit.t)))), wanted, "{name}: {ray:?}");
        assert_eq!(
            bvh.nearest_hit(&ray),
            least(wanted.into_iter()).map(|(index, t)| Hit { index, t }),
            "{name}: {ray:?}"
        );
    }
}

#[test]
fn every_kind_of_input_gives_what_brute_force_does() {
    let mut random = Pcg64::seed_from_u64(1);
    let mut bvh = Bvh::default();
    for (name, kind) in KINDS {
        for count in [0, 1, 2, 16, 17, 3000, 250] {
            let boxes = boxes_of(kind, count, &mut random);
            bvh.rebuild(&boxes);
            assert_exact(&bvh, &boxes, &mut random, name);
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn mixed_kinds_stay_exact_through_a_refit(kinds in [0..KINDS.len(), 0..KINDS.len()], counts in [0..250_usize, 0..250], seed: u64) {
        let mut random = Pcg64::seed_from_u64(seed);
        let mut boxes = [0, 1].map(|k| boxes_of(KINDS[kinds[k]].1, counts[k], &mut random)).concat();
        let mut bvh = Bvh::new(&boxes);
        assert_exact(&bvh, &boxes, &mut random, "built");
        boxes = boxes_of(KINDS[kinds[1]].1, boxes.len(), &mut random);
        bvh.refit(&boxes);
        assert_exact(&bvh, &boxes, &mut random, "refitted");
        boxes.pop();
        bvh.refit(&boxes);
        assert_exact(&bvh, &boxes, &mut random, "refitted to fewer");
    }

    /// With small whole numbers the true answer can be found without rounding, by the side of the ray that each
    /// corner lies on.
    #[test]
    fn a_ray_hits_what_whole_number_arithmetic_says(v in prop::array::uniform8(-4..5_i32), scale in prop::sample::select(vec![1, 49, 98, 103])) {
        let real = |x: i32, y: i32| dvec2(x.into(), y.into());
        let rect = Rect::spanning(real(v[0], v[1]), real(v[2], v[3]));
        for origin in (-4..5).map(|shift| real(v[4] + shift, v[5])) {
            let Some(ray) = Ray::new(origin, real(v[6], v[7]) * f64::from(scale)) else { continue };
            let sides = rect.corners().map(|corner| ray.direction().perp_dot(corner - origin));
            let on_line = sides.iter().any(|&side| side <= 0.0) && sides.iter().any(|&side| side >= 0.0);
            let ahead = Rect::spanning(origin, ray.at(100.0)).intersects(&rect);
            prop_assert_eq!(ray.hit(&rect).is_some(), on_line && ahead);
            prop_assert_eq!(ray.hit(&rect) == Some(0.0), rect.contains_point(origin));
        }
    }
}

#[test]
fn hits_and_distances_hold_at_the_ends_of_the_range() {
    let rect = Rect::spanning(dvec2(1e308, -1.0), dvec2(1.5e308, 1.0));
    let ray = Ray::new(dvec2(-1e308, 0.5), dvec2(4.0, -0.0)).unwrap();
    assert_eq!((ray.hit(&rect), ray.hit_point(&rect)), (Some(0.5e308), Some(dvec2(1e308, 0.5))));
    // The second box is nearest, but further from the first than f64 can say.
    let corners = [[-1.6, -0.1, -1.4, 0.1], [1.0, 0.0, 1.1, 1.2], [0.1, 1.3, 1.7, 1.4]];
    let boxes = corners.map(|[a, b, c, d]| Rect::spanning(dvec2(a, b) * 1e308, dvec2(c, d) * 1e308));
    let ray = Ray::new(DVec2::ZERO, DVec2::splat(1e300)).unwrap();
    assert_eq!(Bvh::new(&boxes).nearest_hit(&ray), Some(Hit { index: 1, t: 1e308 / 1e300 }));
    for power in [-1070, -600, 0, 600, 1020] {
        let unit = f64::from(power).exp2();
        assert_eq!(Rect::ZERO.distance_to(dvec2(3.0, -4.0) * unit), 5.0 * unit);
    }
}

#[test]
fn nan_is_refused_at_the_door() {
    let nan = dvec2(0.0, f64::NAN);
    assert_eq!((Rect::new(nan, DVec2::ONE), Ray::new(nan, DVec2::X), Ray::new(DVec2::ZERO, nan)), (None, None, None));
    let bvh = Bvh::new(&[Rect::spanning(DVec2::MIN, DVec2::MAX)]);
    assert_eq!((bvh.nearest(nan), gathered(|found| bvh.containing(nan, found))), (None, vec![]));
}

#[test]
fn a_walk_shows_tight_nested_nodes_over_every_box() {
    let boxes = boxes_of(kind("walls"), 5000, &mut Pcg64::seed_from_u64(2));
    let bvh = Bvh::new(&boxes);
    let (mut path, mut order) = (Vec::<Node>::new(), bvh.order());
    bvh.walk(|node| {
        path.truncate(node.depth);
        assert!(path.len() == node.depth && path.iter().all(|above| above.bounds.contains(&node.bounds)));
        path.push(node);
        if node.is_leaf {
            let own = order.by_ref().take(node.children).map(|index| boxes[index]);
            assert_eq!(own.reduce(|a, b| a.union(&b)), Some(node.bounds));
        }
        true
    });
    assert_eq!(order.next(), None);
    assert_eq!(gathered(|found| bvh.order().for_each(found)), Vec::from_iter(0..boxes.len()));

    let query = Rect::around(DVec2::ZERO, DVec2::splat(20.0));
    let key = |node: Node| (node.depth, node.bounds.min().to_array(), node.bounds.max().to_array());
    let walked = gathered(|found| bvh.walk(|node| node.bounds.intersects(&query).then(|| found(key(node))).is_some()));
    assert_eq!(gathered(|found| bvh.trace(Query::Overlapping(query), |node| found(key(node)))), walked);
}

/// A tree that had collapsed would still be exact, but would open most of its 2,000 or so nodes for each query.
#[test]
fn no_kind_of_input_makes_queries_open_many_nodes() {
    let mut random = Pcg64::seed_from_u64(3);
    // No grid is fine enough to order subnormal numbers.
    for (name, kind) in KINDS.into_iter().filter(|kind| kind.0 != "subnormal") {
        let boxes = boxes_of(kind, 20_000, &mut random);
        let bvh = Bvh::new(&boxes);
        assert!(bvh.allocated_bytes() <= 80 * boxes.len(), "{name}: {} bytes", bvh.allocated_bytes());
        let (mut opened, mut found) = ([0; 3], 0);
        for _ in 0..100 {
            let place = pick(&mut random, &boxes).max();
            let ray = Ray::new(place.map(f64::next_up).min(DVec2::MAX), point(&mut random, -1.0, 1.0)).unwrap();
            bvh.trace(Query::NearestHit(ray), |_| opened[0] += 1);
            bvh.trace(Query::Nearest(place), |_| opened[1] += 1);
            bvh.trace(Query::Overlapping(Rect::spanning(place, place)), |_| opened[2] += 1);
            bvh.containing(place, |_| found += 1);
        }
        assert!(opened.iter().all(|&count| count >= 100), "{name}: {opened:?}");
        // Boxes scattered round one point at every scale leave a node or two across that point at each.
        let most = 100 * if name == "all sizes" { 500 } else { 100 };
        assert!(opened[0].max(opened[1]) < most && opened[2] < most + found, "{name}: {opened:?}");
    }
}

#[test]
fn batches_give_what_single_queries_do_at_any_thread_count() {
    let mut random = Pcg64::seed_from_u64(4);
    for count in [0, 5000, 210_000] {
        let boxes = boxes_of(|r, _| Rect::around(point(r, 0.0, 3000.0), point(r, 0.5, 3.0)), count, &mut random);
        let bvh = Bvh::new(&boxes);
        let rays: Vec<_> = (0..700).map(|_| ray_near(&boxes, &mut random)).collect();
        let points: Vec<_> = rays.iter().map(Ray::origin).collect();
        let rects: Vec<_> = points.iter().map(|&point| Rect::around(point, DVec2::splat(9.0))).collect();
        let pairs = [1, 3].map(|threads| {
            rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
                let (first, nearest) = (bvh.nearest_hit_batch(&rays), bvh.nearest_batch(&points));
                let (hits, overlaps) = (bvh.hits_batch(&rays, Vec::push), bvh.overlapping_batch(&rects, Vec::push));
                for k in 0..rays.len() {
                    assert_eq!((first[k], nearest[k]), (bvh.nearest_hit(&rays[k]), bvh.nearest(points[k])));
                    let mut single = (Vec::new(), Vec::new());
                    bvh.hits(&rays[k], |hit| single.0.push(hit));
                    bvh.overlapping(&rects[k], |index| single.1.push(index));
                    assert_eq!((&hits[k], &overlaps[k]), (&single.0, &single.1));
                }
                bvh.pairs_batch()
            })
        });
        let mut single = Vec::new();
        bvh.pairs(|a, b| single.push((a, b)));
        assert!(pairs.iter().all(|batch| *batch == single));
    }
}

/// Too many for brute force, and enough for a tall tree: each tile touches its eight neighbours.
#[test]
fn a_large_floor_of_tiles_has_the_pairs_that_counting_says() {
    const SIDE: usize = 400;
    let corner = |k: usize, past: usize| dvec2((k % SIDE + past) as f64, (k / SIDE + past) as f64) * 0.1;
    let tiles: Vec<_> = (0..SIDE * SIDE).map(|k| Rect::spanning(corner(k, 0), corner(k, 1))).collect();
    let mut pairs = gathered(|found| Bvh::new(&tiles).pairs(|a, b| found((a, b))));
    assert_eq!(pairs.len(), 2 * SIDE * (SIDE - 1) + 2 * (SIDE - 1).pow(2));
    pairs.dedup();
    pairs.retain(|&(a, b)| a < b && tiles[a].intersects(&tiles[b]));
    assert_eq!(pairs.len(), 2 * SIDE * (SIDE - 1) + 2 * (SIDE - 1).pow(2));
}

#[test]
fn a_search_for_pairs_stops_when_told() {
    let mut calls = 0;
    let stopped = Bvh::new(&[Rect::ZERO; 1000]).try_pairs(|_, _| {
        calls += 1;
        if calls == 700 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    assert_eq!((stopped, calls), (ControlFlow::Break(()), 700));
}

#[test]
fn a_warm_tree_allocates_nothing() {
    let mut random = Pcg64::seed_from_u64(5);
    let scenes = KINDS.map(|(_, kind)| boxes_of(kind, random.random_range(1..=1000), &mut random));
    let mut bvh = Bvh::new(&[Rect::ZERO; 1000]);
    let before = allocations::count();
    for boxes in &scenes {
        let ray = ray_near(boxes, &mut random);
        bvh.rebuild(boxes);
        bvh.refit(boxes);
        bvh.pairs(|_, _| {});
        bvh.overlapping(&boxes[0], |_| {});
        bvh.hits(&ray, |_| {});
        bvh.walk(|_| true);
        std::hint::black_box((bvh.nearest_hit(&ray), bvh.nearest(ray.origin())));
    }
    assert_eq!(allocations::count(), before);
}
