//! The models, against closed forms and published figures.

use carom::glam::{DVec2, DVec3, dvec2};
use carom::physics::{Ball, Cloth, Crowd, CrowdError, EventKind, Impact, Impacts, Pocket, Pockets, WorldError};
use carom::physics::{World, WorldBuilder};
use carom::pool::{Config, Game, Shot, ShotError};
use std::f64::consts::PI;

const RADIUS: f64 = 0.028575;

fn pool_ball(x: f64, y: f64) -> Ball {
    Ball { radius: RADIUS, mass: 0.17, ..Ball::at(dvec2(x, y)) }
}

fn rolling(ball: Ball, velocity: DVec2) -> Ball {
    Ball { velocity, spin: DVec3::new(velocity.y, -velocity.x, 0.0) / ball.radius, ..ball }
}

fn on_cloth(ball: Impact, cushion: Impact) -> WorldBuilder {
    WorldBuilder::new(dvec2(100.0, 100.0)).cloth(Cloth::default(), Cloth::ROLLING).impacts(Impacts { ball, cushion })
}

fn elastic_cloth() -> WorldBuilder {
    on_cloth(Impact::default(), Impact::default())
}

/// The world at the first event that is `wanted`.
fn at_first(world: &World, wanted: impl Fn(usize, EventKind) -> bool) -> World {
    let (mut ahead, mut world) = (world.clone(), world.clone());
    ahead.record_events(true);
    ahead.settle().unwrap();
    world.advance_to(ahead.events().iter().find(|event| wanted(event.ball, event.kind)).unwrap().time);
    world
}

fn after_impact(world: &World) -> World {
    at_first(world, |_, kind| matches!(kind, EventKind::Ball { .. } | EventKind::Cushion { .. }))
}

fn degrees(velocity: DVec2) -> f64 {
    velocity.to_angle().to_degrees()
}

#[track_caller]
fn assert_near(value: f64, expected: f64, tolerance: f64) {
    assert!((value - expected).abs() <= tolerance, "{value} is not within {tolerance} of {expected}");
}

#[test]
fn a_rolling_half_ball_hit_leaves_at_33_67_degrees() {
    let balls = [rolling(pool_ball(50.0, 50.0), dvec2(1.0, 0.0)), pool_ball(50.5, 50.0 - RADIUS)];
    let world = elastic_cloth().balls(balls).build().unwrap();
    let world = at_first(&world, |ball, kind| ball == 0 && kind == EventKind::Roll);
    assert_near(degrees(world.ball(0).velocity), 33.67, 0.005);
}

#[test]
fn a_stun_shot_leaves_at_right_angles() {
    for cut in [10.0_f64, 30.0, 75.0] {
        let object = dvec2(50.0, 50.0) + DVec2::from_angle(cut.to_radians()) * 2.0 * RADIUS;
        let balls = [Ball { velocity: dvec2(2.0, 0.0), ..pool_ball(50.0, 50.0) }, pool_ball(object.x, object.y)];
        let mut world = elastic_cloth().balls(balls).build().unwrap();
        world.settle().unwrap();
        let [cue, object] = [0, 1].map(|index| degrees(world.ball(index).position - balls[index].position));
        assert_near(object - cue, 90.0, 1e-6);
    }
}

#[test]
fn friction_throws_a_cut_ball_up_to_the_no_slip_limit() {
    for (cut, friction) in [(45.0_f64, 0.05_f64), (10.0, 0.5)] {
        let cue = Ball { velocity: DVec2::from_angle(cut.to_radians()), ..pool_ball(50.0, 50.0) };
        let impact = Impact { restitution: 1.0, friction };
        let world = on_cloth(impact, impact).balls([cue, pool_ball(50.0 + 2.0 * RADIUS, 50.0)]).build().unwrap();
        let object = after_impact(&world).ball(1);
        // Equal spheres stop slipping once a seventh of the sideways speed has passed.
        let throw = friction.min(cut.to_radians().tan() / 7.0);
        assert_near(object.velocity.y / object.velocity.x, throw, 1e-9);
        assert_near(object.spin.z * RADIUS, -2.5 * object.velocity.y, 1e-9);
    }
}

#[test]
fn restitution_sets_the_parting_speed_for_any_masses() {
    let impact = Impact { restitution: 0.3, friction: 0.0 };
    let balls =
        [Ball { velocity: dvec2(10.0, 0.0), mass: 7.0, ..Ball::at(dvec2(100.0, 50.0)) }, Ball::at(dvec2(130.0, 50.0))];
    let builder = WorldBuilder::new(dvec2(600.0, 100.0)).impacts(Impacts { ball: impact, cushion: impact });
    let mut world = builder.balls(balls).build().unwrap();
    world.advance(2.0);
    let [heavy, light] = [0, 1].map(|index| world.ball(index).velocity.x);
    assert_near(light - heavy, 3.0, 1e-12);
    assert_near(7.0 * heavy + light, 70.0, 1e-12);
}

#[test]
fn a_cushion_exchanges_side_spin_and_speed() {
    let rebound = |friction: f64, velocity: DVec2, side: f64| {
        let ball = Ball { velocity, spin: DVec3::Z * side / RADIUS, ..pool_ball(100.0 - RADIUS, 50.0) };
        let world = on_cloth(Impact::default(), Impact { restitution: 0.85, friction }).ball(ball).build().unwrap();
        after_impact(&world).ball(0)
    };
    assert!(rebound(0.0, dvec2(1.0, 0.5), 1.0).velocity.abs_diff_eq(dvec2(-0.85, 0.5), 1e-12));
    // Han's sticking case: the cushion takes 2/7 of the slip along it, with its nose 0.27 radii above the centre.
    let horizontal = (1.0 - 0.27_f64 * 0.27).sqrt();
    let spun = rebound(1.0, dvec2(1.0, 0.0), 0.5);
    assert!(spun.velocity.abs_diff_eq(dvec2(-0.85, -0.5 * horizontal * 2.0 / 7.0), 1e-12), "{spun:?}");
    let glancing = rebound(1.0, dvec2(1.0, 0.5), 0.0);
    assert_near(glancing.velocity.y, 0.5 * 5.0 / 7.0, 1e-12);
    assert_near(glancing.spin.z * RADIUS, -0.5 * 5.0 / 7.0 * horizontal, 1e-12);
    // Han's sliding case, in which friction is at its Coulomb limit.
    assert_near(rebound(0.01, dvec2(1.0, 0.0), 5.0).velocity.y, -0.01 * 1.85 / horizontal, 1e-6);
}

#[test]
fn the_cue_gives_follow_draw_and_side() {
    let struck = |text: &str| {
        let mut table = Game::NineBall.config();
        table.strike(text.parse().unwrap()).unwrap();
        table.world.ball(0)
    };
    let follow = struck("90,2,0,0.4");
    assert_eq!(follow.velocity, dvec2(0.0, 2.0));
    assert!(follow.spin.abs_diff_eq(rolling(follow, follow.velocity).spin, 1e-12));
    // Struck on the right, a ball turns anticlockwise as seen from above, and z points down.
    assert!(struck("0,2,0.3,-0.2").spin.abs_diff_eq(DVec3::new(0.0, 0.2, -0.3) * 5.0 / RADIUS, 1e-12));
    for (text, error) in
        [("0,2,0.4,0.4", ShotError::Miscue), ("0,-1", ShotError::Speed), ("0,nan", ShotError::ShapeKind)]
    {
        assert_eq!(text.parse::<Shot>(), Err(error));
    }
}

#[test]
fn blocks_count_the_digits_of_pi() {
    for (mass, digits) in [(1e2, 31), (1e6, 3141), (1e10, 314_159)] {
        let heavy = Ball { velocity: dvec2(-1.0, 0.0), mass, ..Ball::at(dvec2(200.0, 50.0)) };
        let mut world =
            WorldBuilder::new(dvec2(5000.0, 100.0)).balls([heavy, Ball::at(dvec2(90.0, 50.0))]).build().unwrap();
        world.advance(3000.0);
        assert_eq!(world.collisions().balls + world.collisions().cushions, digits);
    }
}

#[test]
fn discs_collide_as_often_as_kinetic_theory_says() {
    // Enskog's rate in the bulk, for radius 5 and an rms speed of 60. The walls add about a percent at this size.
    for (packing_fraction, rate) in [(0.3, 10.18), (0.5, 29.74), (0.6, 52.23)] {
        let (count, seconds) = (10_000, 30.0 / rate);
        let size = (count as f64 * PI * 25.0 / packing_fraction).sqrt();
        let mut world = Crowd { count, radius: Some(5.0), size, speed: 60.0, ..Crowd::default() }.build().unwrap();
        world.advance(seconds / 2.0);
        let before = world.collisions().balls;
        world.advance(seconds);
        assert_near(2.0 * (world.collisions().balls - before) as f64 / count as f64 / seconds, rate, 0.02 * rate);
    }
}

#[test]
fn a_listed_pocket_takes_only_balls_that_fit() {
    let pockets = Pockets::Circles(vec![Pocket { centre: dvec2(300.0, 150.0), radius: 15.0 }]);
    for (radius, end) in [(15.0, 285.0), (15.1, 400.0)] {
        let ball = Ball { velocity: dvec2(100.0, 0.0), radius, ..Ball::at(dvec2(100.0, 150.0)) };
        let mut world = WorldBuilder::new(dvec2(600.0, 300.0)).pockets(pockets.clone()).ball(ball).build().unwrap();
        world.advance(3.0);
        assert_eq!(
            (world.ball(0).position.x, world.ball(0).pocketed, world.at_rest()),
            (end, end < 300.0, end < 300.0)
        );
    }
}

#[test]
fn a_pocketed_cue_ball_returns_to_the_nearest_free_spot() {
    let balls = [Ball::at(dvec2(100.0, 100.0)), Ball::at(dvec2(300.0, 200.0)), Ball::at(dvec2(400.0, 200.0))];
    let world = WorldBuilder::new(dvec2(600.0, 300.0)).friction(1.0).pockets(Pockets::Standard).balls(balls);
    let mut table = Config::new(world.build().unwrap(), carom::geom::Colour::BLACK, []);
    table.strike("225,300".parse().unwrap()).unwrap();
    table.world.settle().unwrap();
    assert_eq!(table.world.set_velocity(0, DVec2::X), Err(WorldError::InPocket { ball: 0 }));
    table.world.place(1, dvec2(88.0, 101.0)).unwrap();
    table.world.place(2, dvec2(112.0, 101.0)).unwrap();
    assert_eq!(table.world.place(2, dvec2(100.0, 100.0)), Err(WorldError::Overlap { ball: 2, other: 1 }));
    table.strike("0,0".parse().unwrap()).unwrap();
    assert!(table.world.ball(0).position.abs_diff_eq(dvec2(100.0, 85.0), 1e-6) && !table.world.ball(0).pocketed);
}

#[test]
fn the_log_lists_a_shots_events_in_order() {
    let mut world = elastic_cloth().balls([pool_ball(99.0, 50.0), pool_ball(99.5, 50.0)]).build().unwrap();
    world.record_events(true);
    Shot::new(0.0, 0.4, dvec2(0.0, 0.4)).unwrap().strike(&mut world, 0).unwrap();
    world.settle().unwrap();
    let events: Vec<_> = world.drain_events().collect();
    assert!(events.is_sorted_by_key(|event| event.time) && world.events().is_empty());
    let speed = (0.4_f64.powi(2) - 2.0 * 0.0981 * (0.5 - 2.0 * RADIUS)).sqrt();
    assert_eq!(events[0].kind, EventKind::Strike);
    assert!(matches!(events[1].kind, EventKind::Ball { other: 1, speed: logged } if (logged - speed).abs() < 1e-12));
    assert_near(events[1].time, (0.4 - speed) / 0.0981, 1e-12);
    let rest: Vec<_> = events[2..].iter().map(|event| event.kind).collect();
    assert_eq!(rest, [EventKind::Roll, EventKind::Roll, EventKind::Stop, EventKind::Stop]);
    assert_eq!(events[5].time, world.time());
}

#[test]
fn a_crowd_fits_up_to_close_packing_and_reports_the_maximum_count() {
    let crowd = |count, radius| Crowd { count, radius, ..Crowd::default() };
    assert_eq!(crowd(99, Some(30.0)).build().unwrap().balls().len(), 99);
    for radius in [1.7, 7.0, 30.0, 100.0, 170.0, 299.0, 301.0] {
        let Err(CrowdError::DoesNotFit { fits, .. }) = crowd(100_000, Some(radius)).build() else { panic!("{radius}") };
        assert_eq!(crowd(fits, Some(radius)).build().unwrap().balls().len(), fits);
        assert!(crowd(fits + 1, Some(radius)).build().is_err());
        assert!(radius > 7.0 || fits as f64 * PI * radius * radius > 0.86 * 600.0 * 600.0);
    }
    for (count, size) in (0..60).chain([5000]).flat_map(|count| [(count, 600.0), (count, 50.0)]) {
        let world = Crowd { size, spread: 3.0, ..crowd(count, None) }.build().unwrap();
        let covered: f64 = world.balls().map(|ball| PI * ball.radius * ball.radius).sum();
        assert!(world.balls().len() == count && covered <= 0.5 * size * size);
    }
}

#[test]
fn overlapping_balls_are_refused_or_moved_as_little_as_needed() {
    let table = || WorldBuilder::new(dvec2(600.0, 300.0));
    let balls = [dvec2(100.0, 100.0), dvec2(114.0, 100.0), dvec2(300.0, 297.0), dvec2(400.0, 10.0)].map(Ball::at);
    assert_eq!(table().balls(balls).build().unwrap_err(), WorldError::Overlap { ball: 1, other: 0 });
    let (world, moved) = table().balls(balls).build_apart().unwrap();
    let expected = [dvec2(97.0, 100.0), dvec2(117.0, 100.0), dvec2(300.0, 290.0), dvec2(400.0, 10.0)];
    assert!(
        moved == [0, 1, 2] && world.balls().zip(expected).all(|(ball, spot)| ball.position.abs_diff_eq(spot, 1e-6))
    );

    let pile = |count: usize, step: f64| (0..count).map(move |index| Ball::at(dvec2(step * index as f64, 0.0)));
    for (count, step) in [(3, 0.0), (300, 0.0), (100, 5.0)] {
        let (world, _) = table().balls(pile(count, step)).build_apart().unwrap();
        table().balls(world.balls()).build().unwrap();
    }
    for count in [560, 100_000] {
        assert!(matches!(table().balls(pile(count, 0.0)).build_apart(), Err(WorldError::NoRoom { .. })));
    }
}

#[test]
fn a_pile_of_balls_is_separated_locally_and_other_balls_stay_put() {
    let piled =
        |k: u32| Ball { radius: 1.0 + f64::from(k % 3) * 0.6, ..Ball::at(dvec2(100.0 + 0.005 * f64::from(k), 300.0)) };
    let apart =
        [(0.2, dvec2(900.0, 50.0)), (40.0, dvec2(150.0, 400.0))].map(|(radius, at)| Ball { radius, ..Ball::at(at) });
    let builder = WorldBuilder::new(dvec2(1000.0, 1000.0));
    let (world, moved) = builder.clone().balls((0..20_000).map(piled)).balls(apart).build_apart().unwrap();
    assert!(moved.len() > 19_000 && world.balls().skip(20_000).eq(apart));
    assert!(world.balls().take(20_000).all(|ball| ball.position.distance(dvec2(150.0, 300.0)) < 600.0));
    builder.balls(world.balls()).build().unwrap();
}
