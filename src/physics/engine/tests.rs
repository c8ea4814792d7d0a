//! The grid, the pair filter and parallel workers must find exactly the events that testing every pair finds.

use super::*;
use crate::physics::model::{OnCloth, Plain};
use crate::physics::{Cloth, Crowd, Impact, Pockets};
use glam::{DVec3, dvec2};

const LOSSY: Impact = Impact { restitution: 0.6, friction: 0.0 };

fn crowd(count: usize, radius: f64, spread: f64, seed: u64) -> Vec<Ball> {
    let crowd = Crowd { count, radius: Some(radius), size: 600.0, spread, speed: 60.0, seed };
    crowd.build().unwrap().balls().collect()
}

fn table(size: DVec2, pockets: Pockets) -> Arc<Table> {
    Arc::new(Table::new(size, pockets, 8.0).unwrap())
}

fn plain(size: f64, balls: &[Ball]) -> Engine<Plain> {
    Engine::new(
        Plain::new(0.0, 1.0),
        table(DVec2::splat(size), Pockets::Circles(Vec::new())),
        Impacts::default(),
        balls,
    )
}

/// Asserts that `engine` ends the same with no grid in one call as with a grid and workers, frame by frame. Returns how
/// many frames ended in a parallel epoch.
fn compare<M: Model>(engine: &Engine<M>, seconds: f64) -> usize {
    let mut parallel_steps = 0;
    let mut run = |workers: Option<usize>, frames: u32| {
        let mut engine = engine.clone();
        engine.planner.forced_workers = Some(workers);
        for frame in 1..=frames {
            while !engine.step_towards(seconds * (f64::from(frame) / f64::from(frames))) {}
            parallel_steps += usize::from(engine.epoch.is_some_and(|epoch| epoch.workers > 1));
        }
        (engine.bodies, engine.progress.collisions)
    };
    let expected = run(None, 1);
    assert!(expected.1.balls > 200, "too few collisions for a useful test: {:?}", expected.1);
    for (workers, frames) in [(1, 1), (1, 53), (2, 60), (3, 17)] {
        assert!(run(Some(workers), frames) == expected, "{workers} workers in {frames} frames");
    }
    parallel_steps
}

#[test]
fn equal_discs_sparse_and_dense() {
    for (count, radius, seconds) in [(700, 2.0, 6.0), (1000, 6.0, 1.5), (900, 9.5, 0.3)] {
        assert!(compare(&plain(600.0, &crowd(count, radius, 1.0, 1)), seconds) > 10);
    }
}

#[test]
fn mixed_radii_and_a_giant() {
    let mut balls = crowd(900, 8.0, 10.0, 2);
    compare(&plain(600.0, &balls), 1.5);
    let giant = Ball { radius: 90.0, mass: 3.0, velocity: dvec2(40.0, 70.0), ..Ball::at(dvec2(200.0, 150.0)) };
    balls.retain(|ball| ball.position.distance(giant.position) > 100.0);
    balls.push(giant);
    compare(&plain(600.0, &balls), 1.5);
}

#[test]
fn a_bullet_among_slow_or_still_balls() {
    for (others, bullet, seconds) in [(1.0, 6e3, 0.5), (0.0, 6e3, 0.5), (1.0, 1e9, 3e-6)] {
        let mut balls = crowd(800, 5.0, 1.0, 3);
        balls.iter_mut().for_each(|ball| ball.velocity *= others);
        balls[100].velocity = dvec2(0.6, 0.8) * bullet;
        compare(&plain(600.0, &balls), seconds);
    }
}

#[test]
fn two_clusters_on_a_huge_table() {
    for size in [1e5, 1e9] {
        let mut balls = crowd(600, 9.0, 1.0, 4);
        balls.iter_mut().step_by(2).for_each(|ball| ball.position += size - 600.0);
        compare(&plain(size, &balls), 1.5);
    }
}

#[test]
fn drag_losses_and_pockets_to_rest() {
    let impacts = Impacts { ball: LOSSY, cushion: LOSSY };
    compare(
        &Engine::new(
            Plain::new(1.0, 6.0),
            table(DVec2::splat(600.0), Pockets::Standard),
            impacts,
            &crowd(700, 6.0, 1.0, 5),
        ),
        9.0,
    );
}

#[test]
fn spinning_balls_on_cloth() {
    let mut balls = crowd(600, 8.0, 2.0, 6);
    balls.iter_mut().for_each(|ball| ball.spin = DVec3::new(ball.velocity.x, -ball.velocity.y, 30.0) * 0.4);
    let model = OnCloth { cloth: Cloth { gravity: 1000.0, ..Cloth::default() }, rolling: 0.02 };
    let rough = Impact { friction: 0.1, ..LOSSY };
    compare(
        &Engine::new(
            model,
            table(DVec2::splat(600.0), Pockets::Standard),
            Impacts { ball: rough, cushion: rough },
            &balls,
        ),
        4.0,
    );
}
