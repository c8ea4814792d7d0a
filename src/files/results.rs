//! The JSON that `carom simulate`, `carom solve` and `carom scene --matrices` print. `docs/playing.md` and
//! `docs/scenes.md` describe it.

use super::json::{List, Object, Style, Xy, Xyz};
use crate::physics::{Ball, Collisions, Event, EventKind, World};
use crate::pool::Shot;
use crate::scene::Scene;
use glam::DMat3;
use serde::Serialize;
use std::io::{self, Write};

/// Writes the time, the counts of impacts and every ball's motion.
pub fn write_state(world: &World, out: &mut dyn Write) -> io::Result<()> {
    #[derive(Serialize)]
    struct State<Balls> {
        time: f64,
        at_rest: bool,
        collisions: Collisions,
        balls: Balls,
    }
    #[derive(Serialize)]
    struct Motion {
        position: Xy,
        velocity: Xy,
        spin: Xyz,
        pocketed: bool,
    }
    let balls = List((0..world.balls().len()).map(|index| {
        let Ball { position, velocity, spin, pocketed, .. } = world.ball(index);
        Motion { position: position.into(), velocity: velocity.into(), spin: spin.into(), pocketed }
    }));
    let state = State { time: world.time(), at_rest: world.at_rest(), collisions: world.collisions(), balls };
    Style { expands: &["balls"], ..Style::default() }.write(&state, out)
}

/// Writes an event as one line.
pub fn write_event(event: &Event, out: &mut dyn Write) -> io::Result<()> {
    #[derive(Serialize)]
    struct Line<Details> {
        time: f64,
        r#type: &'static str,
        ball: usize,
        #[serde(flatten)]
        partner: Details,
        #[serde(skip_serializing_if = "Option::is_none")]
        speed: Option<f64>,
        position: Xy,
    }
    let Event { time, ball, position, kind } = *event;
    let (r#type, partner, speed) = match kind {
        EventKind::Ball { other, speed } => ("ball", Some(("other", other)), Some(speed)),
        EventKind::Cushion { cushion, speed } => ("cushion", Some(("cushion", cushion)), Some(speed)),
        EventKind::Pocket { pocket, velocity } => ("pocket", Some(("pocket", pocket)), Some(velocity.length())),
        EventKind::Roll => ("roll", None, None),
        EventKind::Stop => ("stop", None, None),
        EventKind::Strike => ("strike", None, None),
        EventKind::Place => ("place", None, None),
    };
    let line = Line { time, r#type, ball, partner: Object(partner.into_iter()), speed, position: position.into() };
    Style::default().write(&line, out)
}

/// Writes the solver's `shots`, and whether they `cleared` the table.
pub fn write_solution(cleared: bool, shots: &[Shot], out: &mut dyn Write) -> io::Result<()> {
    #[derive(Serialize)]
    struct Solution<'a> {
        cleared: bool,
        shots: &'a [Shot],
    }
    Style { expands: &["shots"], trims_zero: true, ..Style::default() }.write(&Solution { cleared, shots }, out)
}

/// Writes each node's world matrix by rows, under its name. A number that is not finite becomes `null`.
pub fn write_matrices(scene: &Scene, out: &mut dyn Write) -> io::Result<()> {
    let rows = |index: usize| DMat3::from(scene.world(index)).transpose().to_cols_array_2d();
    let matrices = scene.nodes().iter().enumerate().map(|(index, node)| (&node.name, rows(index)));
    Style { expands_root: true, ..Style::default() }.write(&Object(matrices), out)
}
