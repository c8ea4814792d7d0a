//! Probes and the heat map.

use super::{flat_map, random_hierarchy, random_rect, rect, view_of};
use carom::geom::Ray;
use carom::glam::dvec2;
use carom::map::{BoxTest, Heat, Map, MapBuilder, Probe, Trace, Tracer};
use rand::RngExt;

fn trace(map: &Map, probe: Probe) -> Trace {
    Tracer::new(map, &map.roots().collect::<Vec<_>>()).trace(&probe)
}

#[test]
fn a_valid_hierarchy_answers_as_brute_force_does() {
    for seed in 0..8 {
        let (map, mut random) = random_hierarchy(seed);
        let map = map.with_rects(&map.refits());
        assert_eq!(map.sticking_out().count(), 0);
        for _ in 0..200 {
            let query = random_rect(&mut random);
            let touched: Vec<usize> = map.solids().filter(|&it| map.rects()[it].intersects(&query)).collect();
            assert_eq!(trace(&map, Probe::Rect(query)).found, touched);
            let [x, y] = [(); 2].map(|()| f64::from(random.random_range(-2..=2)));
            let Some(ray) = Ray::new(query.min(), dvec2(x, y)) else { continue };
            let hits = map.solids().filter_map(|it| Some((ray.hit(&map.rects()[it])?.to_bits(), it)));
            assert_eq!(trace(&map, Probe::Ray(ray)).found, Vec::from_iter(hits.min().map(|hit| hit.1)));
        }
    }
}

#[test]
fn a_ray_opens_the_nearer_container_and_culls_the_one_beyond_its_hit() {
    let view = view_of("0 0 0 9 3 1 2\n0 6 0 9 3 3\n0 0 0 3 3 4 5\n1 7 1 8 2\n1 1 1 2 2\n1 1 2.5 2 3");
    let trace = trace(view.map(), Probe::Ray(Ray::new(dvec2(-1.0, 1.5), dvec2(1.0, 0.0)).unwrap()));
    let visits: Vec<_> = trace.visits.iter().map(|visit| (visit.container, visit.tests)).collect();
    assert_eq!(visits, [(None, 1), (Some(0), 3), (Some(2), 5)]);
    assert_eq!(trace.steps[trace.steps.len() - 3..], [(4, BoxTest::Hit), (5, BoxTest::Culled), (1, BoxTest::Culled)]);
}

#[test]
fn a_probe_names_what_a_broken_hierarchy_misses_until_it_is_refitted() {
    let mut view = view_of("0 0 0 2 2 1 2\n1 0 0 1 1\n1 1 1 5 2");
    view.probe(Some(Probe::Ray(Ray::new(dvec2(4.0, -1.0), dvec2(0.0, 1.0)).unwrap())));
    assert_eq!(view.probing().unwrap().missed(), [2]);
    assert_eq!(view.refit(), Ok(1));
    assert!(view.probing().unwrap().missed().is_empty());
}

#[test]
fn each_cell_of_the_heat_map_holds_the_mean_cost_of_its_rays() {
    for seed in 0..2 {
        let (map, _) = random_hierarchy(seed);
        let heat = Heat::measure(&map, rect(0.0, 0.0, 48.0, 4.0));
        assert!(heat.range().0 < heat.range().1);
        for (cell, &cost) in heat.costs().iter().enumerate().step_by(17) {
            let tests: usize = heat.rays(cell).map(|ray| trace(&map, Probe::Ray(ray)).tests()).sum();
            assert_eq!(cost, tests as f64 / f64::from(Heat::RAYS));
            assert_eq!(heat.cost_at(heat.rays(cell).next().unwrap().origin()), Some(cost));
        }
    }
    let row = flat_map((0..500).map(|x| rect(x.into(), 0.0, f64::from(x) + 0.5, 1.0)));
    assert_eq!(Heat::measure(&row, row.bounds()).range(), (500.0, 500.0));
}

#[test]
fn a_deep_ladder_of_shared_children_is_walked_once() {
    let (mut builder, count) = (MapBuilder::default(), 100_000_usize);
    for number in 0..count {
        builder.push(rect(0.0, 0.0, 1.0, 1.0), (number + 1..count).take(2));
    }
    let map = builder.build().unwrap();
    assert_eq!(trace(&map, Probe::Rect(map.bounds())).tests(), 1 + 2 * (count - 2) + 1);
    assert_eq!(map.subtree(0).len(), count);
    assert!(map.without(count - 1).is_none());
}
