//! What other programs rely on: serde, the sources of errors, and views of their own.

use carom::canvas::Canvas;
use carom::files::{Source, config::read_config};
use carom::geom::{Colour, Ray, Rect};
use carom::glam::{DVec2, dvec2, uvec2};
use carom::physics::{Ball, Part, Quantity, WorldBuilder, WorldError};
use carom::views::{BoxesView, PoolView, Show, Stage, View};
use carom::{map, pool};
use serde_json::{from_value, json, to_value};
use std::error::Error;

#[test]
fn plain_data_goes_through_serde_and_is_checked_on_the_way_in() {
    let world = pool::Game::EightBall.config().world;
    let data = (
        (world.ball(3), *world.parameters(), Colour::hex(0x123456)),
        (Rect::spanning(DVec2::ZERO, DVec2::ONE), Ray::new(DVec2::ONE, DVec2::X).unwrap()),
        (
            pool::Shot::new(30.0, 2.5, dvec2(0.1, -0.2)).unwrap(),
            map::Shot::new(DVec2::ONE, f64::INFINITY, true).unwrap(),
        ),
    );
    assert_eq!(from_value(to_value(data).unwrap()).ok(), Some(data));
    assert!(from_value::<Rect>(json!({"min": [1, 0], "max": [0, 1]})).is_err());
    assert!(from_value::<Ray>(json!({"origin": [1, 0], "direction": [0, 0]})).is_err());
    assert!(from_value::<pool::Shot>(json!({"angle": 0, "speed": 1, "side": 0.6, "top": 0})).is_err());
}

#[test]
fn a_problem_keeps_the_error_that_caused_it() {
    let missing = Source::read("no such file").unwrap_err();
    let kind = missing.source().and_then(|source| source.downcast_ref()).map(std::io::Error::kind);
    assert_eq!(kind, Some(std::io::ErrorKind::NotFound));

    let text = r#"{"table": {"cloth": {"spin_decay": -1}}, "balls": [{"position": {"x": 50, "y": 50}}]}"#;
    let problem = read_config(&Source::new("a.json", text)).unwrap_err();
    assert!(problem.message().starts_with("\"spin_decay\" of the cloth must be"), "{problem}");
    let source = problem.source().and_then(|source| source.downcast_ref());
    assert!(matches!(source, Some(WorldError::Number { part: Part::Cloth, quantity: Quantity::SpinDecay, .. })));
}

#[test]
fn a_physics_error_names_no_key_of_a_file() {
    let builder = WorldBuilder::new(dvec2(600.0, 300.0)).ball(Ball { mass: 0.0, ..Ball::at(dvec2(50.0, 50.0)) });
    assert!(builder.build().unwrap_err().to_string().starts_with("the mass of ball 0 must be above 0"));
}

/// A view that notes where it was last painted.
#[derive(Default)]
struct Own {
    painted_in: Option<Rect>,
}

impl View for Own {
    fn name(&self) -> &str {
        "Own"
    }

    fn home(&self) -> Rect {
        Rect::around(DVec2::ZERO, DVec2::ONE)
    }

    fn paint(&mut self, canvas: &mut Canvas) {
        self.painted_in = Some(canvas.camera().viewport().rect());
    }
}

#[test]
fn a_view_of_your_own_joins_the_samples_and_one_of_theirs_replaces_its_sample() {
    let names = |stage: &Stage| Vec::from_iter(stage.choices().map(|show| stage.name_of(show).to_owned())).join(" ");
    let replaced = Stage::with_samples(BoxesView::sample());
    assert_eq!((names(&replaced), replaced.shown()), ("Pool Bounce Boxes Scene Demo".into(), Show::One(2)));
    assert!(names(&Stage::of(Own::default())) == "Own" && Stage::of(Own::default()).view::<PoolView>().is_none());

    let mut stage = Stage::with_samples(Own::default());
    assert_eq!((names(&stage), stage.shown()), ("Pool Bounce Boxes Scene Own Demo".into(), Show::One(4)));
    stage.show(Show::All);
    stage.paint(&mut Canvas::new(uvec2(1, 1), Colour::BLACK), uvec2(1280, 720), false);
    // It has the left of the third row.
    assert_eq!(stage.view::<Own>().unwrap().painted_in, Rect::new(dvec2(0.0, 480.0), dvec2(800.0, 720.0)));
}
