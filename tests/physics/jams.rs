//! Balls with little or no clearance: jams end at once, and bursts of real impacts run to their end.

use super::stress::{RADIUS, assert_valid, on_threads, run_checked};
use crate::common::allocations;
use carom::glam::{DVec2, DVec3, dvec2};
use carom::physics::{Ball, Cloth, Crowd, Impact, Impacts, Parameters, Patience, Pockets, World, WorldBuilder};
use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_pcg::Pcg64Mcg;

/// `count` touching balls of radius 10 from the left cushion, with `gap` to spare at the right one.
fn row(count: u32, gap: f64) -> WorldBuilder {
    let balls = (0..count).map(|index| Ball::at(dvec2(10.0 + 20.0 * f64::from(index), 100.0)));
    WorldBuilder::new(dvec2(20.0 * f64::from(count) + gap, 600.0)).balls(balls)
}

fn struck(builder: WorldBuilder, velocity: DVec2) -> World {
    let mut world = builder.build().unwrap();
    world.set_velocity(0, velocity).unwrap();
    world
}

fn restitution(ball: f64, cushion: f64) -> Impacts {
    let [ball, cushion] = [ball, cushion].map(|restitution| Impact { restitution, friction: 0.0 });
    Impacts { ball, cushion }
}

/// Galperin's billiard: a light ball `gap` from the left cushion, and one of `mass` that approaches it at speed 1.
fn galperin(mass: f64, gap: f64) -> WorldBuilder {
    let heavy = Ball { velocity: dvec2(-1.0, 0.0), mass, ..Ball::at(dvec2(100.0, 150.0)) };
    WorldBuilder::new(dvec2(600.0, 300.0)).balls([Ball::at(dvec2(10.0 + gap, 150.0)), heavy])
}

#[test]
fn a_row_from_wall_to_wall_keeps_just_the_motion_across_it() {
    for count in [1, 2, 4, 200] {
        let world = run_checked(struck(row(count, 0.0), dvec2(30.0, 4.0)), 1.0, 5, 2000 * u64::from(count));
        assert_eq!(world.ball(0).velocity, dvec2(0.0, 4.0));
        assert!(world.balls().skip(1).all(|ball| ball.velocity == DVec2::ZERO));
    }
}

#[test]
fn a_jammed_ball_on_cloth_slides_and_rolls_as_if_struck_along_its_channel() {
    let channel = || row(1, 0.0).cloth(Cloth { gravity: 3000.0, ..Cloth::default() }, Cloth::ROLLING);
    let (mut jammed, mut free) = (channel().build().unwrap(), struck(channel(), dvec2(0.0, 100.0)));
    jammed.set_motion(0, dvec2(300.0, 100.0), DVec3::new(0.0, -20.0, 0.0)).unwrap();
    free.settle().unwrap();
    let jammed = run_checked(jammed, 1.0, 10, 2000);
    assert!(jammed.at_rest() && jammed.ball(0).position.distance(free.ball(0).position) < 1e-9);
    assert!(free.ball(0).position.y > 150.0);
}

#[test]
fn a_jam_in_two_directions_stops_dead() {
    for (pitch, stagger) in [(20.0, 0.0), (10.0 * 3f64.sqrt(), 10.0)] {
        let site =
            |x: u32, y: u32| dvec2(20.0 * f64::from(x) + stagger * f64::from(y % 2), pitch * f64::from(y)) + 10.0;
        let mut random = Pcg64Mcg::seed_from_u64(1);
        let balls = (0..400).map(|index| {
            let velocity = DVec2::from_angle(random.random_range(0.0..6.3)) * 50.0;
            Ball { velocity, ..Ball::at(site(index % 20, index / 20)) }
        });
        let world = WorldBuilder::new(site(19, 19) + 10.0).balls(balls).build().unwrap();
        let energy = world.energy();
        // Balls at the ends of the staggered rows are loose.
        let max_energy = if stagger == 0.0 { 0.0 } else { 0.1 * energy };
        assert!(run_checked(world, 1e-3, 2, 500_000).energy() <= max_energy);
    }
}

#[test]
fn an_elastic_row_with_any_gap_keeps_its_energy() {
    for (count, impacts) in [(1, restitution(0.5, 1.0)), (1, Impacts::default()), (5, Impacts::default())] {
        for gap in [1e-2, 1e-7] {
            let world = run_checked(struck(row(count, gap).impacts(impacts), DVec2::X), 2000.0 * gap, 2, 30_000);
            // The motion crosses the gap once for each cushion that it meets.
            assert!(world.collisions().cushions.abs_diff(4000) <= 1 && world.energy() == 0.5, "{count} in {gap}");
        }
    }
}

#[test]
fn an_inelastic_row_with_a_tiny_gap_comes_to_rest() {
    for gap in [1e-3, 1e-7] {
        let world = struck(row(5, gap).impacts(restitution(0.99, 0.99)), dvec2(100.0, 0.0));
        assert!(run_checked(world, 100.0, 1, 10_000).at_rest());
    }
}

#[test]
fn a_long_burst_is_no_jam_and_allocates_nothing() {
    for (mass, gap, digits) in [(1e8, 0.0, 31_415), (1e8, 1e-9, 31_415), (1e10, 1e-6, 314_159)] {
        let mut world = galperin(mass, gap).build().unwrap();
        on_threads(1, || {
            while world.collisions().total() < 10_000 {
                world.step_towards(200.0);
            }
            let allocations_before = allocations::count();
            world.advance_to(200.0);
            assert_eq!(allocations::count(), allocations_before);
        });
        assert_eq!(world.collisions().total(), digits);
        assert!((world.energy() / (0.5 * mass) - 1.0).abs() < f64::EPSILON * digits as f64);
    }
}

#[test]
fn a_ball_driven_into_a_narrow_wedge_comes_back_with_all_its_energy() {
    // Two balls that cannot pass in a channel. The line of their centres is `angle` from straight across it.
    for angle in [1e-2_f64, 1e-3, 1e-4] {
        let across = DVec2::from_angle(angle) * 20.0;
        let balls = [dvec2(10.0, 300.0), dvec2(10.0, 300.0) + across].map(Ball::at);
        let world = struck(WorldBuilder::new(dvec2(20.0 + across.x, 600.0)).balls(balls), DVec2::Y);
        let world = run_checked(world, 1e-3, 1, 200_000);
        assert!((world.energy() - 0.5).abs() < 1e-11 && world.collisions().total() as f64 > 1.0 / angle);
    }
}

#[test]
fn patience_waits_for_a_burst_to_end() {
    let mut world = galperin(1e12, 0.01).friction(1e-3).build().unwrap();
    let mut patience = Patience::new(&world);
    while world.time() < 200.0 {
        patience.check(&world).unwrap();
        world.step_towards(200.0);
    }
    assert_eq!(world.collisions().total(), 3_141_592);
}

#[test]
fn a_jam_in_a_crowd_has_the_same_bits_on_any_threads() {
    let crowd = Crowd { count: 16_000, radius: Some(5.0), size: 1900.0, speed: 60.0, ..Crowd::default() };
    let row = (0..19).map(|index| Ball { radius: 50.0, ..Ball::at(dvec2(50.0 + 100.0 * f64::from(index), 2000.0)) });
    let builder = WorldBuilder::new(dvec2(1900.0, 2100.0)).balls(row).balls(crowd.build().unwrap().balls());
    let start = struck(builder, dvec2(30.0, 0.0));
    let run = |threads: usize, frames: u32| {
        let mut world = start.clone();
        let time = |frame: u32| 0.05 * (f64::from(frame) / f64::from(frames));
        on_threads(threads, || (1..=frames).for_each(|frame| world.advance_to(time(frame))));
        (world.balls().collect::<Vec<_>>(), world.collisions())
    };
    let expected = run(1, 1);
    assert!(expected.0[0].velocity == DVec2::ZERO && run(2, 7) == expected);
}

/// A few balls in a row, a zigzag, a block, a channel or a pocket's mouth, with little or no clearance.
fn packed_table(seed: u64) -> World {
    let mut random = Pcg64Mcg::seed_from_u64(seed);
    let mut pick = |choices: &[f64]| *choices.choose(&mut random).unwrap();
    let has_cloth = seed.is_multiple_of(2);
    let mut impact = || {
        let friction = if has_cloth { pick(&[0.0, 0.05, 0.2, 1.0]) } else { 0.0 };
        Impact { restitution: pick(&[0.0, 0.1, 0.5, 0.95, 1.0]), friction }
    };
    let lossy = Impacts { ball: impact(), cushion: impact() };
    let impacts = if seed % 7 < 2 { Impacts::default() } else { lossy };
    let parameters = Parameters { friction: pick(&[0.0, 0.01, 0.1]), cloth: has_cloth.then(Cloth::default), impacts };
    // With no losses, a gap between 1e-10 and 1e-2 takes more real impacts than a quick test can wait for.
    let is_lossless = !has_cloth && impacts.cushion.restitution == 1.0;
    let gaps: &[f64] =
        if is_lossless { &[0.0, 1e-12, 1e-10, 1e-2] } else { &[0.0, 0.0, 1e-12, 1e-8, 1e-6, 1e-4, 1e-2] };
    let (gap, count) = (pick(gaps), pick(&[2.0, 3.0, 4.0, 7.0]) as u32);
    let bend = DVec2::from_angle(pick(&[1e-12, 1e-7, 3e-3, 0.05, 0.5, 1.0])) * 2.0;
    let length = 2.0 * f64::from(count);
    // In radii.
    let site = |index: u32, step: DVec2| dvec2(f64::from(index), f64::from(index % 2)) * step + 1.0;
    let (mut pockets, shape) = (Pockets::Circles(Vec::new()), seed / 2 % 6);
    let (size, sites): (DVec2, Vec<DVec2>) = match shape {
        0 => {
            (dvec2(length + gap, 9.0), (0..count).map(|index| site(index, dvec2(2.0, 0.0)) + DVec2::Y * 3.0).collect())
        }
        1 | 2 => {
            let height = if shape == 1 { 9.0 } else { 2.0 + bend.y + gap.max(pick(&[0.0, 0.1])) };
            (dvec2(site(count - 1, bend).x + 1.0 + gap, height), (0..count).map(|index| site(index, bend)).collect())
        }
        3 => {
            let (pitch, stagger) = if pick(&[0.0, 1.0]) == 0.0 { (2.0, 0.0) } else { (3f64.sqrt(), 1.0) };
            let site =
                |x: u32, y: u32| dvec2(f64::from(2 * x) + stagger * f64::from(y % 2), pitch * f64::from(y)) + 1.0;
            let size = dvec2(length + stagger, 2.0 + 2.0 * pitch + pick(&[0.0, 3.0])) + gap;
            (size, (0..3 * count).map(|index| site(index % count, index / count)).collect())
        }
        4 => {
            let sites = (0..count).map(|index| site(index, dvec2(2.1, 2.0 * pick(&[1.0, 0.999, 0.9]))));
            (dvec2(length + 3.0, 4.0 + gap), sites.collect())
        }
        _ => {
            // Two balls fill the mouth of a corner pocket exactly, and a third comes up behind.
            pockets = Pockets::Standard;
            let (middle, half) = (2f64.sqrt() + pick(&[0.0, 1e-6, 0.01]), dvec2(1.0, -1.0) * 0.5f64.sqrt());
            (dvec2(40.0, 20.0), vec![half + middle, -half + middle, DVec2::splat(middle + 1.5f64.sqrt() + gap)])
        }
    };
    let spread = pick(&[1.0, 1.0, 30.0]);
    let balls = sites.into_iter().enumerate().map(|(index, site)| {
        let speed = if index == 0 || random.random_bool(0.4) { random.random_range(0.01..10.0) } else { 0.0 };
        let direction = DVec2::from_angle(random.random_range(0.0..6.3));
        let velocity = speed * *[direction, direction, DVec2::X, -DVec2::X].choose(&mut random).unwrap();
        let spins = has_cloth && random.random_bool(0.4);
        let spin = DVec3::from_array([(); 3].map(|()| if spins { random.random_range(-100.0..100.0) } else { 0.0 }));
        let mass = 0.17 * spread.powf(random.random());
        Ball { position: site * RADIUS, velocity, spin, radius: RADIUS, mass, pocketed: false }
    });
    WorldBuilder::new(size * RADIUS).parameters(parameters).pockets(pockets).balls(balls).build_apart().unwrap().0
}

pub fn packed_tables(seeds: std::ops::Range<u64>) {
    for seed in seeds {
        println!("seed {seed}");
        let mut at_once = packed_table(seed);
        let checked = run_checked(at_once.clone(), 0.004, 5, 1_000_000);
        at_once.advance_to(checked.time());
        assert!(checked.balls().eq(at_once.balls()) && checked.collisions() == at_once.collisions());
        assert_valid(&at_once);
    }
}

#[test]
fn packed_tables_take_few_impacts() {
    packed_tables(0..120);
}

#[test]
fn balls_locked_by_cloth_friction_count_as_a_jam() {
    [676, 13_044, 33_498].into_iter().for_each(|seed| packed_tables(seed..seed + 1));
}
