use super::game::{END_NAMES, FOUL_NAMES, name_of};
use crate::files::json::{Style, Xy, Xyz};
use crate::geom::Colour;
use crate::physics::{Ball, Cloth, Impacts, Parameters};
use crate::pool::{Config, Paint, SavedGame, Verdict};
use glam::DVec3;
use serde::{Serialize, Serializer};
use std::io::{self, Write};
use std::ops::Not;

const STYLE: Style = Style { expands_root: true, expands: &["table", "balls", "game", "layout"], trims_zero: false };

/// Writes the table, the balls as they are now, one a line, and the game, with every number at full precision.
/// It refuses a config with no balls, which could not be read back.
pub fn write_config(config: &Config, out: &mut dyn Write) -> io::Result<()> {
    let layout = config.game.as_ref().and_then(|game| game.layout.as_deref());
    if layout.into_iter().chain([config]).any(|position| position.paints().is_empty()) {
        return Err(io::Error::new(io::ErrorKind::InvalidInput, "a config needs a ball"));
    }
    let game = config.game.as_ref().map(|game| Box::new(GameJson::new(game, config)));
    STYLE.write(&ConfigJson { table: Some(TableJson::new(config)), balls: config, game }, out)
}

#[derive(Serialize)]
struct ConfigJson<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    table: Option<TableJson>,
    #[serde(serialize_with = "serialize_balls")]
    balls: &'a Config,
    #[serde(skip_serializing_if = "Option::is_none")]
    game: Option<Box<GameJson<'a>>>,
}

#[derive(Serialize)]
struct TableJson {
    #[serde(serialize_with = "serialize_colour")]
    colour: Colour,
    size: Xy,
    friction: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    cloth: Option<Cloth>,
    #[serde(skip_serializing_if = "Option::is_none")]
    impacts: Option<Impacts>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pockets: Option<Vec<PocketJson>>,
}

#[derive(Serialize)]
struct PocketJson {
    position: Xy,
    radius: f64,
}

#[derive(Serialize)]
struct BallJson {
    #[serde(serialize_with = "serialize_colour")]
    colour: Colour,
    #[serde(skip_serializing_if = "Option::is_none")]
    number: Option<u32>,
    #[serde(skip_serializing_if = "Not::not")]
    striped: bool,
    position: Xy,
    velocity: Xy,
    #[serde(skip_serializing_if = "Option::is_none")]
    spin: Option<Xyz>,
    #[serde(skip_serializing_if = "Not::not")]
    pocketed: bool,
    mass: f64,
    radius: f64,
}

#[derive(Serialize)]
struct GameJson<'a> {
    name: &'static str,
    shots: u32,
    strokes: u32,
    potted: &'a [usize],
    #[serde(skip_serializing_if = "Option::is_none")]
    foul: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    respotted: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    end: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cue_spot: Option<Xy>,
    #[serde(skip_serializing_if = "Option::is_none")]
    layout: Option<ConfigJson<'a>>,
}

impl TableJson {
    fn new(config: &Config) -> Self {
        let (table, Parameters { friction, cloth, impacts }) = (config.world.table(), *config.world.parameters());
        let pockets = table.pockets().iter().map(|it| PocketJson { position: it.centre.into(), radius: it.radius });
        Self {
            colour: config.table_colour,
            size: table.size().into(),
            friction,
            cloth,
            impacts: (impacts != Impacts::default()).then_some(impacts),
            pockets: (!table.has_jaws()).then(|| pockets.collect()),
        }
    }
}

impl<'a> GameJson<'a> {
    fn new(saved: &'a SavedGame, config: &Config) -> Self {
        let Verdict { foul, respot, end } = saved.verdict;
        let layout = saved.layout.as_deref().map(|layout| {
            let table = (!layout.has_same_table(config)).then(|| TableJson::new(layout));
            ConfigJson { table, balls: layout, game: None }
        });
        Self {
            name: saved.game.name(),
            shots: saved.shots,
            strokes: saved.strokes,
            potted: &saved.potted,
            foul: foul.map(|foul| name_of(&FOUL_NAMES, foul)),
            respotted: respot,
            end: end.map(|end| name_of(&END_NAMES, end)),
            cue_spot: config.cue_spot().map(Xy::from),
            layout,
        }
    }
}

fn serialize_balls<S: Serializer>(config: &Config, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(config.world.balls().zip(config.paints()).map(|(ball, paint)| {
        let (Ball { position, velocity, spin, pocketed, mass, radius }, Paint { colour, number, striped }) =
            (ball, *paint);
        let (position, velocity, spin) = (position.into(), velocity.into(), (spin != DVec3::ZERO).then(|| spin.into()));
        BallJson { colour, number, striped, position, velocity, spin, pocketed, mass, radius }
    }))
}

fn serialize_colour<S: Serializer>(colour: &Colour, serializer: S) -> Result<S::Ok, S::Error> {
    if *colour == Colour::WHITE { serializer.serialize_str("white") } else { serializer.collect_str(colour) }
}
