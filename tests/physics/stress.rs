//! Invariants of every world, checked on cases that are known to break engines and on random ones.

use crate::common::allocations;
use carom::glam::{DVec2, DVec3, dvec2};
use carom::physics::{Ball, Cloth, Crowd, EventKind, Impact, Impacts, Parameters, Pockets, World, WorldBuilder};
use carom::pool::{Game, Shot};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

pub const RADIUS: f64 = 0.028575;

/// Asserts by brute force that every ball is on the table, and clear of the others and the cushions.
#[track_caller]
pub fn assert_valid(world: &World) {
    let (table, balls): (_, Vec<Ball>) = (world.table(), world.balls().filter(|ball| !ball.pocketed).collect());
    let tolerance = 1e-11 * table.size().max_element();
    for (index, ball) in balls.iter().enumerate() {
        assert!(table.holds(ball.position), "off the table at {} s: {ball:?}", world.time());
        for other in &balls[..index] {
            let depth = ball.radius + other.radius - ball.position.distance(other.position);
            assert!(depth < tolerance, "overlap of {depth} at {} s", world.time());
        }
        for &[start, end] in table.cushions().iter().flat_map(|cushion| cushion.outline.array_windows()) {
            let fraction = ((ball.position - start).dot(end - start) / start.distance_squared(end)).clamp(0.0, 1.0);
            let depth = ball.radius - ball.position.distance(start.lerp(end, fraction));
            assert!(depth < tolerance, "{depth} into a cushion at {} s: {ball:?}", world.time());
        }
    }
}

/// Runs `world` for `frames` of `step` seconds or to rest. Asserts that after each it is valid and has gained no
/// energy, and that it stays within `max_impacts`.
#[track_caller]
pub fn run_checked(mut world: World, step: f64, frames: usize, max_impacts: u64) -> World {
    for _ in 0..frames {
        let (energy, end, before) = (world.energy(), world.time() + step, world.collisions().total());
        while !world.step_towards(end) {
            let count = world.collisions();
            assert!(count.balls + count.cushions <= max_impacts, "{count:?} by {} s", world.time());
        }
        let rounding = 1e-13 + f64::EPSILON * (world.collisions().total() - before) as f64;
        assert!(world.energy() <= energy * (1.0 + rounding), "energy rose from {energy} to {}", world.energy());
        assert_valid(&world);
        if world.at_rest() {
            break;
        }
    }
    world
}

/// Plays `shot` with the first of the balls at `spots`, on the regulation table.
#[track_caller]
fn play(spots: impl IntoIterator<Item = DVec2>, shot: &str, max_impacts: u64) -> World {
    let game = Game::EightBall.config().world;
    let balls = spots.into_iter().map(|position| Ball { position, ..game.ball(0) });
    let builder = WorldBuilder::new(game.table().size()).parameters(*game.parameters()).pockets(Pockets::Standard);
    let mut world = builder.balls(balls).build().unwrap();
    world.record_events(true);
    shot.parse::<Shot>().unwrap().strike(&mut world, 0).unwrap();
    let world = run_checked(world, 0.01, 10_000, max_impacts);
    assert!(world.at_rest());
    world
}

#[test]
fn a_frozen_rack_breaks() {
    let site = |row: u8, index: u8| dvec2(f64::from(row) * 3f64.sqrt(), f64::from(2 * index) - f64::from(row));
    let rack = || (0..5).flat_map(|row| (0..=row).map(move |index| dvec2(1.905, 0.635) + site(row, index) * RADIUS));
    for shot in ["0,8", "0,12,0,0.5", "0.3,8,0.3,-0.3", "0,0.7,0,0.4"] {
        let world = play([dvec2(0.635, 0.635)].into_iter().chain(rack()), shot, 5000);
        assert!(world.balls().skip(1).zip(rack()).filter(|(ball, start)| ball.position != *start).count() >= 12);
    }
}

#[test]
fn a_touching_line_hit_with_follow_keeps_its_order() {
    // The second line ends on the rail, so follow presses the whole of it there.
    for last in [1.5, 2.54 - RADIUS] {
        let line = (0..6).rev().map(|index| dvec2(last - 2.0 * RADIUS * f64::from(index), 0.635));
        let world = play(line, "0,1,0,0.5", 20_000);
        assert!(world.balls().is_sorted_by_key(|ball| ball.position.x));
        assert!(world.balls().all(|ball| ball.position.y == 0.635) && world.collisions().balls >= 5);
    }
}

#[test]
fn a_ball_frozen_on_a_rail_comes_off_it_or_runs_along_it() {
    for shot in ["270,2", "270,3,0,0.5", "270,0.05,0.3,0.4", "359.999,0.3,0.5,0"] {
        assert!(play([dvec2(0.6, RADIUS)], shot, 5000).collisions().cushions >= 1, "{shot}");
        play([dvec2(0.6, 3.0 * RADIUS), dvec2(0.6, RADIUS)], shot, 5000);
    }
    let past_the_side_pocket = play([dvec2(0.6, RADIUS)], "0,0.5,0,0.4", 0).ball(0);
    assert!(past_the_side_pocket.position.x > 1.8 && past_the_side_pocket.position.y == RADIUS);
}

#[test]
fn a_shot_along_the_rail_meets_the_far_jaw_and_drops() {
    let world = play([dvec2(1.9, RADIUS)], "0,1.5,0,0.4", 20);
    let mut kinds = world.events().iter().map(|event| event.kind);
    assert!(kinds.any(|kind| matches!(kind, EventKind::Cushion { cushion: 2, .. })));
    assert!(kinds.any(|kind| matches!(kind, EventKind::Pocket { pocket: 2, .. })));
}

#[test]
fn every_pocket_takes_a_pot_at_any_power() {
    let pots =
        [(0.3, 0.3, 225), (1.27, 0.3, 270), (2.24, 0.3, 315), (2.24, 0.97, 45), (1.27, 0.97, 90), (0.3, 0.97, 135)];
    for (index, (x, y, angle)) in pots.into_iter().enumerate() {
        for speed in [0.5, 12.0, 1e9] {
            let last = *play([dvec2(x, y)], &format!("{angle},{speed}"), 0).events().last().unwrap();
            assert!(matches!(last.kind, EventKind::Pocket { pocket, .. } if pocket == index));
        }
    }
}

#[test]
fn an_inelastic_crowd_does_not_collapse() {
    let crowd = Crowd { count: 300, radius: Some(13.0), ..Crowd::default() }.build().unwrap();
    for restitution in [0.0, 0.3, 0.7] {
        let impact = Impact { restitution, friction: 0.0 };
        let builder = WorldBuilder::new(crowd.table().size()).impacts(Impacts { ball: impact, cushion: impact });
        let world = run_checked(builder.balls(crowd.balls()).build().unwrap(), 0.5, 60, 3_000_000);
        assert!(world.time() == 30.0 && world.energy() < 0.01 * crowd.energy());
    }
}

pub fn random_breaks(seeds: std::ops::Range<u64>) {
    for seed in seeds {
        let mut random = Pcg64Mcg::seed_from_u64(seed);
        let mut table = Game::ALL[seed as usize % 2].config();
        let tip = DVec2::from_angle(random.random_range(0.0..6.3)) * random.random_range(0.0..0.5);
        table.strike(Shot::new(random.random_range(-2.5..2.5), random.random_range(0.7..14.0), tip).unwrap()).unwrap();
        let mut at_once = table.world.clone();
        at_once.settle().unwrap();
        let checked = run_checked(table.world, 0.05, 2000, 10_000);
        assert!(checked.at_rest() && checked.balls().eq(at_once.balls()), "seed {seed}");
    }
}

#[test]
fn random_breaks_end_in_a_valid_state() {
    random_breaks(0..200);
}

/// Any sizes, masses, speeds and parameters, at any scale. Many of the balls start by touching.
pub fn random_worlds(seeds: std::ops::Range<u64>) {
    for seed in seeds {
        let mut random = Pcg64Mcg::seed_from_u64(seed);
        let mut between = |low: f64, high: f64| low * (high / low).powf(random.random());
        let (scale, has_cloth, speed) = (between(1e-4, 1e4), seed % 2 == 0, between(0.1, 300.0));
        let mut impact = || Impact {
            restitution: (between(0.1, 3.0) - 0.2).clamp(0.0, 1.0),
            friction: if has_cloth { between(0.01, 1.0) } else { 0.0 },
        };
        let impacts = Impacts { ball: impact(), cushion: impact() };
        let cloth = has_cloth.then_some(Cloth { gravity: 9.81 * scale, ..Cloth::default() });
        let parameters = Parameters { friction: between(0.01, 0.5), cloth, impacts };
        let size = dvec2(between(1.0, 2.0), between(1.0, 2.0)) * scale;
        let balls: Vec<_> = (0..between(2.0, 60.0) as usize)
            .map(|_| {
                let radius = between(0.005, 0.08) * scale;
                let mut vector = || DVec3::new(between(1.0, 3.0), between(1.0, 3.0), between(1.0, 3.0)) - 1.8;
                let (velocity, spin) = (vector().truncate() * speed * scale, vector() * speed * scale / radius);
                let position = dvec2(between(0.01, 1.0), between(0.01, 1.0)) * size;
                let spin = if has_cloth { spin } else { DVec3::ZERO };
                Ball { position, velocity, spin, radius, mass: between(0.01, 100.0), pocketed: false }
            })
            .collect();
        let pockets = if seed % 3 == 0 { Pockets::Circles(Vec::new()) } else { Pockets::Standard };
        let (world, _) =
            WorldBuilder::new(size).parameters(parameters).pockets(pockets).balls(balls).build_apart().unwrap();
        println!("seed {seed}");
        run_checked(world, 0.1 / speed, 100, 3_000_000);
    }
}

#[test]
fn random_worlds_stay_valid() {
    random_worlds(0..100);
}

pub fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

#[test]
fn the_bits_are_the_same_at_any_thread_count_and_frame_rate() {
    let crowd = Crowd { count: 17_000, radius: Some(5.0), size: 1900.0, spread: 1.5, speed: 60.0, seed: 2 };
    let mut start = crowd.build().unwrap();
    start.set_velocity(8500, dvec2(900.0, 2000.0)).unwrap();
    let run = |threads: usize, frames: u32| {
        let mut world = start.clone();
        on_threads(threads, || (1..=frames).for_each(|frame| world.advance_to(f64::from(frame) / f64::from(frames))));
        (world.balls().collect::<Vec<_>>(), world.collisions())
    };
    let expected = run(1, 1);
    for (threads, frames) in [(1, 144), (2, 60), (3, 1), (4, 25)] {
        assert!(run(threads, frames) == expected, "{threads} threads, {frames} frames");
    }

    let (mut interrupted, mut calls) = (start.clone(), 0);
    while interrupted.time() < 0.9 {
        calls += usize::from(!interrupted.advance_while(0.95 - interrupted.time(), || false));
    }
    interrupted.advance_to(1.0);
    assert!(calls > 10 && interrupted.balls().eq(expected.0));
}

#[test]
fn an_hour_keeps_its_energy_and_allocates_nothing() {
    for (count, spread, seconds) in [(20, 1.0, 3600), (60, 4.0, 3600), (9000, 2.0, 2)] {
        let mut world = Crowd { count, spread, size: 900.0, speed: 100.0, ..Crowd::default() }.build().unwrap();
        let energy = world.energy();
        let allocations = on_threads(1, || {
            world.advance(0.1);
            let allocations_before = allocations::count();
            (0..60 * seconds).for_each(|_| world.advance(1.0 / 60.0));
            allocations::count() - allocations_before
        });
        assert_eq!(allocations, 0, "{count} balls");
        assert!((world.energy() / energy - 1.0).abs() < 1e-12 && world.collisions().balls > 10_000);
        WorldBuilder::new(world.table().size()).balls(world.balls()).build().unwrap();
    }
}
