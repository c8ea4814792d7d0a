//! What each map command prints, as text and as JSON.

use super::output::{Output, Streamed};
use carom::geom::Rect;
use carom::glam::DVec2;
use carom::map::{Map, Shot, Stats, Volley};
use serde::Serialize;
use serde_json::json;
use std::{collections::BTreeMap, io};

#[derive(Serialize)]
struct Point {
    x: f64,
    y: f64,
}

impl From<DVec2> for Point {
    fn from(point: DVec2) -> Self {
        Self { x: point.x, y: point.y }
    }
}

/// An object whose one member is a list.
fn listing(key: &str, items: impl Iterator<Item: Serialize>) -> impl Serialize {
    BTreeMap::from([(key, Streamed::new(items))])
}

pub fn print(out: &mut Output, map: &Map) -> io::Result<()> {
    #[derive(Serialize)]
    struct Entry {
        solid: bool,
        min: Point,
        max: Point,
        children: Vec<usize>,
    }
    let mut boxes = map.rects().iter().enumerate();
    if out.json {
        let entries = boxes.map(|(number, rect)| Entry {
            solid: map.is_solid(number),
            min: rect.min().into(),
            max: rect.max().into(),
            children: map.children(number).collect(),
        });
        return out.json_line(listing("boxes", entries));
    }
    boxes.try_for_each(|(number, rect)| {
        out.point(rect.min()).text(" to ").point(rect.max());
        out.text(if map.is_solid(number) { " SOLID" } else { " NOT SOLID Children:" });
        map.children(number).fold(&mut *out, |out, child| out.text(" ").integer(child)).end_line()
    })
}

pub fn shots(out: &mut Output, shots: &[Shot]) -> io::Result<()> {
    #[derive(Serialize)]
    struct Entry {
        x: f64,
        y: f64,
        slope: Option<f64>,
        forwards: bool,
    }
    if out.json {
        let entry = |shot: &Shot| Entry {
            x: shot.origin().x,
            y: shot.origin().y,
            slope: shot.slope(),
            forwards: shot.forwards(),
        };
        return out.json_line(listing("shots", shots.iter().map(entry)));
    }
    shots.iter().try_for_each(|shot| {
        out.point(shot.origin()).text(" Slope: ");
        match shot.slope() {
            Some(slope) => out.float(slope),
            None => out.text("Vertical"),
        };
        out.text(if shot.forwards() { " Forwards" } else { " Backwards" }).end_line()
    })
}

/// Returns whether the map is correct.
pub fn check(out: &mut Output, map: &Map, all: bool) -> io::Result<bool> {
    #[derive(Serialize)]
    struct Answer<Errors> {
        correct: bool,
        errors: Errors,
    }
    let mut errors = map.sticking_out().take(if all { usize::MAX } else { 1 }).peekable();
    let correct = errors.peek().is_none();
    if out.json {
        let errors = errors.map(|(parent, child)| json!({"box": child, "parent": parent}));
        out.json_line(Answer { correct, errors: Streamed::new(errors) })?;
    } else if correct {
        out.text("Map Correct").end_line()?;
    } else {
        errors.try_for_each(|(_, child)| out.text("Map Error: Box ").integer(child).end_line())?;
    }
    Ok(correct)
}

pub fn overlap(out: &mut Output, one: &Rect, other: &Rect) -> io::Result<()> {
    match one.intersects(other) {
        intersect if out.json => return out.json_line(json!({"intersect": intersect})),
        true => out.text("They intersect!"),
        false => out.text("They don't intersect"),
    }
    .end_line()
}

pub fn ray(out: &mut Output, rect: &Rect, shot: &Shot) -> io::Result<()> {
    match shot.ray().hit_point(rect) {
        Some(point) if out.json => return out.json_line(json!({"hit": true, "x": point.x, "y": point.y})),
        None if out.json => return out.json_line(json!({"hit": false})),
        Some(point) => out.text("HIT! Location: ").point(point),
        None => out.text("MISS!"),
    }
    .end_line()
}

pub fn pairs(out: &mut Output, map: &Map) -> io::Result<()> {
    let mut pairs = map.pairs().peekable();
    if out.json {
        return out.json_line(listing("pairs", pairs));
    }
    if pairs.peek().is_none() {
        return out.text("No boxes overlapped!").end_line();
    }
    pairs.try_for_each(|(a, b)| out.text("Box ").integer(a).text(" and Box ").integer(b).text(" intersect.").end_line())
}

pub fn fire(out: &mut Output, volley: &Volley) -> io::Result<()> {
    #[derive(Serialize)]
    struct Answer<Shots> {
        most_hit: Option<usize>,
        shots: Shots,
    }
    #[derive(Serialize)]
    struct Entry {
        r#box: usize,
        x: f64,
        y: f64,
    }
    if out.json {
        let entries =
            volley.impacts.iter().map(|hit| hit.map(|hit| Entry { r#box: hit.number, x: hit.point.x, y: hit.point.y }));
        return out.json_line(Answer { most_hit: volley.most_hit(), shots: Streamed::new(entries) });
    }
    match volley.most_hit() {
        Some(number) => out.text("Box ").integer(number).text(" got hit the most"),
        None => out.text("No boxes were hit!"),
    }
    .end_line()
}

pub fn stats(out: &mut Output, map: &Map) -> io::Result<()> {
    let rows = |stats: Stats| {
        [
            ("containers", "Containers", json!(stats.containers)),
            ("roots", "Roots", json!(stats.roots)),
            ("depth", "Depth", json!(stats.depth)),
            ("mean_fan_out", "Mean fan-out", json!(stats.mean_fan_out)),
            ("max_fan_out", "Greatest fan-out", json!(stats.max_fan_out)),
            ("overlap", "Overlap", json!(stats.overlap)),
            ("ray_cost", "Expected ray cost", json!(stats.ray_cost)),
            ("ray_steps", "Expected ray steps", json!(stats.ray_steps)),
        ]
    };
    let (solids, both) = (map.solids().len(), [rows(map.stats()), rows(map.rebuilt().stats())]);
    if out.json {
        let [file, ours] = both.map(|rows| serde_json::Value::from_iter(rows.map(|(key, _, value)| (key, value))));
        return out.json_line(json!({"solids": solids, "file": file, "carom": ours}));
    }
    let cell = |value: &serde_json::Value| {
        value.as_f64().filter(|_| value.is_f64()).map_or(value.to_string(), |float| format!("{float:.2}"))
    };
    let mut row = |name: &str, file: &str, ours: &str| out.text(&format!("{name:<18}{file:>12}{ours:>12}")).end_line();
    row("", "file", "carom")?;
    row("Solids", &solids.to_string(), &solids.to_string())?;
    both[0].iter().zip(&both[1]).try_for_each(|(file, ours)| row(file.1, &cell(&file.2), &cell(&ours.2)))
}

pub fn built(out: &mut Output, map: &Map, file: &str) -> io::Result<()> {
    let (solids, containers) = (map.solids().len(), map.rects().len() - map.solids().len());
    if out.json {
        return out.json_line(json!({"out": file, "solids": solids, "containers": containers}));
    }
    // On stderr, so that `--out /dev/stdout` gives a map and nothing else.
    crate::note(format_args!("Wrote {file}. Solids: {solids}, containers: {containers}"));
    Ok(())
}
