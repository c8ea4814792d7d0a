use crate::geom::Colour;
use crate::physics::{Ball, Cloth, Impact, Impacts, Laws, Pocket};
use crate::pool::{Config, Paint};
use glam::{DVec2, DVec3};
use std::fmt;
use std::io::{self, Write};

/// Writes the table and the balls that are on it now, one a line, with every number at full precision.
pub fn write_config(config: &Config, out: &mut dyn Write) -> io::Result<()> {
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
    write!(out, "{{\n  \"table\": {{\n    {}\n  }},\n  \"balls\": [", members.join(",\n    "))?;
    let on_table = config.world.balls().zip(config.paints()).filter(|(ball, _)| !ball.pocketed);
    for (index, (ball, paint)) in on_table.enumerate() {
        write!(out, "{}\n    ", if index == 0 { "" } else { "," })?;
        write_ball(&ball, paint, out)?;
    }
    writeln!(out, "\n  ]\n}}")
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
