use super::game::{END_NAMES, FOUL_NAMES, name_of};
use crate::geom::Colour;
use crate::physics::{Ball, Cloth, Impact, Impacts, Laws, Pocket};
use crate::pool::{Config, Paint, SavedGame, Verdict};
use glam::{DVec2, DVec3};
use serde_json::json;
use std::fmt;
use std::io::{self, Write};

/// Writes the table, the balls as they are now, one a line, and the game, with every number at full precision.
/// It refuses a config with no balls, which could not be read back.
pub fn write_config(config: &Config, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{{")?;
    write_table(config, "  ", out)?;
    write_balls(config, "  ", out)?;
    if let Some(saved) = &config.game {
        write_game(saved, config, out)?;
    }
    writeln!(out, "\n}}")
}

fn write_game(saved: &SavedGame, config: &Config, out: &mut dyn Write) -> io::Result<()> {
    let SavedGame { game, shots, strokes, potted, verdict: Verdict { foul, respot, end }, layout } = saved;
    let members = [
        ("name", Some(json!(game.name()))),
        ("shots", Some(json!(shots))),
        ("strokes", Some(json!(strokes))),
        ("potted", Some(json!(potted))),
        ("foul", foul.map(|foul| json!(name_of(&FOUL_NAMES, foul)))),
        ("respotted", respot.map(|ball| json!(ball))),
        ("end", end.map(|end| json!(name_of(&END_NAMES, end)))),
    ];
    let members = members.into_iter().filter_map(|(key, value)| Some(format!(r#""{key}": {}"#, value?)));
    let cue_spot = config.cue_spot().map(|spot| format!(r#""cue_spot": {}"#, Xy(spot)));
    write!(out, ",\n  \"game\": {{\n    {}", members.chain(cue_spot).collect::<Vec<_>>().join(",\n    "))?;
    if let Some(layout) = layout {
        writeln!(out, ",\n    \"layout\": {{")?;
        if !layout.has_same_table(config) {
            write_table(layout, "      ", out)?;
        }
        write_balls(layout, "      ", out)?;
        write!(out, "\n    }}")?;
    }
    write!(out, "\n  }}")
}

fn write_table(config: &Config, indent: &str, out: &mut dyn Write) -> io::Result<()> {
    let (table, Laws { friction, cloth, impacts }) = (config.world.table(), *config.world.laws());
    let mut members = vec![
        format!(r#""colour": "{}""#, colour(config.table_colour)),
        format!(r#""size": {}"#, Xy(table.size())),
        format!(r#""friction": {friction:?}"#),
    ];
    if let Some(Cloth { sliding, spin_decay, gravity }) = cloth {
        members.push(format!(
            r#""cloth": {{"sliding": {sliding:?}, "spin_decay": {spin_decay:?}, "gravity": {gravity:?}}}"#
        ));
    }
    if impacts != Impacts::default() {
        members.push(format!(
            r#""impacts": {{"ball": {}, "cushion": {}}}"#,
            impact(impacts.ball),
            impact(impacts.cushion)
        ));
    }
    if !table.has_jaws() {
        members.push(format!(r#""pockets": [{}]"#, table.pockets().iter().map(pocket).collect::<Vec<_>>().join(", ")));
    }
    let members = members.join(&format!(",\n{indent}  "));
    writeln!(out, "{indent}\"table\": {{\n{indent}  {members}\n{indent}}},")
}

fn write_balls(config: &Config, indent: &str, out: &mut dyn Write) -> io::Result<()> {
    if config.paints().is_empty() {
        return Err(io::Error::new(io::ErrorKind::InvalidInput, "a config needs a ball"));
    }
    write!(out, "{indent}\"balls\": [")?;
    for (index, (ball, paint)) in config.world.balls().zip(config.paints()).enumerate() {
        write!(out, "{}\n{indent}  ", if index == 0 { "" } else { "," })?;
        write_ball(&ball, paint, out)?;
    }
    write!(out, "\n{indent}]")
}

fn write_ball(ball: &Ball, paint: &Paint, out: &mut dyn Write) -> io::Result<()> {
    write!(out, r#"{{"colour": "{}""#, colour(paint.colour))?;
    if let Some(number) = paint.number {
        write!(out, r#", "number": {number}"#)?;
    }
    if paint.striped {
        write!(out, r#", "striped": true"#)?;
    }
    write!(out, r#", "position": {}, "velocity": {}"#, Xy(ball.position), Xy(ball.velocity))?;
    if ball.spin != DVec3::ZERO {
        write!(out, r#", "spin": {}"#, Xyz(ball.spin))?;
    }
    if ball.pocketed {
        write!(out, r#", "pocketed": true"#)?;
    }
    write!(out, r#", "mass": {:?}, "radius": {:?}}}"#, ball.mass, ball.radius)
}

fn colour(colour: Colour) -> String {
    if colour == Colour::WHITE { "white".into() } else { colour.to_string() }
}

fn impact(Impact { restitution, friction }: Impact) -> String {
    format!(r#"{{"restitution": {restitution:?}, "friction": {friction:?}}}"#)
}

fn pocket(pocket: &Pocket) -> String {
    format!(r#"{{"position": {}, "radius": {:?}}}"#, Xy(pocket.centre), pocket.radius)
}

/// Displays a vector as a JSON object, at full precision.
pub struct Xy(pub DVec2);

/// Displays a spin as a JSON object, at full precision.
pub struct Xyz(pub DVec3);

impl fmt::Display for Xy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Adding zero turns -0.0 into 0.0.
        let DVec2 { x, y } = self.0 + 0.0;
        write!(f, r#"{{"x": {x:?}, "y": {y:?}}}"#)
    }
}

impl fmt::Display for Xyz {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let DVec3 { x, y, z } = self.0 + 0.0;
        write!(f, r#"{{"x": {x:?}, "y": {y:?}, "z": {z:?}}}"#)
    }
}
