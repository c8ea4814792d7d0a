use super::locations::{Locations, items, point, whole};
use super::{game::read_game, scale};
use crate::files::json::{JsonDocument, Value};
use crate::files::kind::{self, Format};
use crate::files::{Loaded, Problem, Source};
use crate::geom::Colour;
use crate::physics::{Ball, Cloth, Impact, Impacts, Parameters, Part, Pocket, Pockets, WorldBuilder};
use crate::pool::{Config, Paint};
use glam::{DVec2, DVec3, dvec2};
use std::sync::Arc;

const DEFAULT_SIZE: DVec2 = dvec2(600.0, 300.0);
const DEFAULT_TABLE_COLOUR: Colour = Colour::hex(0x008000);
const DEFAULT_POCKET_RADIUS: f64 = 15.0;

/// The most pockets that get a warning each.
const MAX_POCKET_WARNINGS: usize = 20;

/// Reads a config. Recoverable errors, such as overlapping balls, are corrected with a warning.
pub fn read_config(source: &Source) -> Result<Loaded<Config>, Problem> {
    let loaded = read_with_changes(source).map(|(loaded, _)| loaded);
    loaded.map_err(|problem| kind::mismatch(source, Format::Config).unwrap_or(problem))
}

/// Also returns a description of any ball data in the file that the config does not keep.
pub fn read_with_changes(source: &Source) -> Result<(Loaded<Config>, Option<&'static str>), Problem> {
    let document = JsonDocument::new(source);
    let root = document.root()?;
    let [table, balls, game] = root.fields(["table", "balls", "game"])?;
    let mut reader = Reader { document: &document, warnings: Vec::new(), changed: None };
    let mut config = reader.read_position(root, table, balls)?;
    if let Some(game) = game
        && let Some((mut saved, layout)) = read_game(game, &mut config, &mut reader.warnings)?
    {
        if let Some(layout) = layout {
            let [own_table, balls] = layout.fields(["table", "balls"])?;
            saved.layout = Some(Arc::new(reader.read_position(layout, own_table.or(table), balls)?));
        }
        config.game = Some(saved);
    }
    reader.warnings.extend(document.take_warnings());
    Ok((Loaded { value: config, warnings: reader.warnings }, reader.changed))
}

/// Reads a file's table and balls, and those of its game's layout, and collects the warnings.
struct Reader<'a> {
    document: &'a JsonDocument<'a>,
    warnings: Vec<Problem>,
    changed: Option<&'static str>,
}

impl<'a> Reader<'a> {
    /// The table and balls of the object `root`.
    fn read_position(
        &mut self,
        root: Value<'a>,
        table: Option<Value<'a>>,
        balls: Option<Value<'a>>,
    ) -> Result<Config, Problem> {
        let mut locations = Locations { root, parts: Vec::new(), pockets: Vec::new(), balls };
        let (balls, paints): (Vec<_>, Vec<_>) =
            items(balls, "ball")?.into_iter().map(read_ball).collect::<Result<_, _>>()?;
        let table = read_table(table, &balls, &mut locations)?;
        let mut warnings = self.document.take_warnings();
        if balls.is_empty() {
            return Err(no_balls(root, &warnings));
        }
        let pockets = match table.pockets {
            Some(pockets) => {
                Pockets::Circles(keep_reachable(pockets, table.size, &balls, &mut locations, &mut warnings))
            }
            None => Pockets::Standard,
        };
        let marked: Vec<usize> = (0..balls.len()).filter(|&index| balls[index].pocketed).collect();
        let motions = count_motions(balls.iter().copied());
        let builder = WorldBuilder::new(table.size).parameters(table.parameters).pockets(pockets).balls(balls);
        let (world, moved) = builder.build_apart().map_err(|invalid| locations.explain(&invalid, table.size))?;
        if !moved.is_empty() {
            self.changed = Some("positions that carom had to change");
        } else if count_motions(world.balls()) != motions {
            self.changed = Some("a velocity or spin of a ball that is pocketed or too slow to move");
        }
        let config = Config::new(world, table.colour, paints);
        warnings.extend(locations.warn_of_balls(&config, &moved, &marked));
        warnings.extend(scale::warn_of_low_friction(&config.world, locations.find(Part::Table, "friction")));
        // A layout that shares the file's table would repeat the warnings about it.
        warnings.retain(|warning| !self.warnings.contains(warning));
        self.warnings.extend(warnings);
        Ok(config)
    }
}

fn no_balls(root: Value, warnings: &[Problem]) -> Problem {
    let problem = root.error("the config has no balls");
    let typo = warnings.first().map(|warning| format!(" ({})", warning.message())).unwrap_or_default();
    problem.with_help(format!(r#"add "balls": [{{"position": {{"x": 50, "y": 50}}}}]{typo}"#))
}

/// How many velocities and spins are not zero.
fn count_motions(balls: impl Iterator<Item = Ball>) -> usize {
    balls.map(|ball| usize::from(ball.velocity != DVec2::ZERO) + usize::from(ball.spin != DVec3::ZERO)).sum()
}

struct TableAsWritten {
    colour: Colour,
    size: DVec2,
    parameters: Parameters,
    pockets: Option<Vec<Pocket>>,
}

/// The fields of an object that may be absent.
fn fields<'a, const N: usize>(value: Option<Value<'a>>, keys: [&str; N]) -> Result<[Option<Value<'a>>; N], Problem> {
    value.map_or(Ok([None; N]), |value| value.fields(keys))
}

fn number_or(value: Option<Value>, default: f64) -> Result<f64, Problem> {
    value.map_or(Ok(default), |value| value.number())
}

fn position(owner: Value, position: Option<Value>, what: &str) -> Result<DVec2, Problem> {
    let missing = || {
        owner.lacks("position", &format!("this {what} has no \"position\""), r#"add "position": {"x": 50, "y": 50}"#)
    };
    point(position.ok_or_else(missing)?)
}

fn read_table<'a>(
    table: Option<Value<'a>>,
    balls: &[Ball],
    locations: &mut Locations<'a>,
) -> Result<TableAsWritten, Problem> {
    let [colour, size, friction, pockets, cloth, impacts] =
        fields(table, ["colour", "size", "friction", "pockets", "cloth", "impacts"])?;
    let [ball, cushion] = fields(impacts, ["ball", "cushion"])?;
    locations.parts =
        vec![(Part::Table, table), (Part::Cloth, cloth), (Part::BallImpact, ball), (Part::CushionImpact, cushion)];
    locations.pockets = items(pockets, "pocket")?;
    let size = size.map_or(Ok(DEFAULT_SIZE), point)?;
    let gravity = scale::default_gravity(size, balls);
    Ok(TableAsWritten {
        colour: colour.map_or(Ok(DEFAULT_TABLE_COLOUR), |colour| colour.colour())?,
        size,
        parameters: Parameters {
            friction: number_or(friction, if cloth.is_some() { Cloth::ROLLING } else { scale::DEFAULT_DRAG })?,
            cloth: cloth.map(|cloth| read_cloth(cloth, gravity)).transpose()?,
            impacts: Impacts { ball: read_impact(ball)?, cushion: read_impact(cushion)? },
        },
        pockets: pockets.map(|_| locations.pockets.iter().copied().map(read_pocket).collect()).transpose()?,
    })
}

fn read_cloth(value: Value, default_gravity: f64) -> Result<Cloth, Problem> {
    let ([sliding, spin_decay, gravity], defaults) =
        (value.fields(["sliding", "spin_decay", "gravity"])?, Cloth::default());
    Ok(Cloth {
        sliding: number_or(sliding, defaults.sliding)?,
        spin_decay: number_or(spin_decay, defaults.spin_decay)?,
        gravity: number_or(gravity, default_gravity)?,
    })
}

fn read_impact(value: Option<Value>) -> Result<Impact, Problem> {
    let ([restitution, friction], defaults) = (fields(value, ["restitution", "friction"])?, Impact::default());
    Ok(Impact {
        restitution: number_or(restitution, defaults.restitution)?,
        friction: number_or(friction, defaults.friction)?,
    })
}

fn read_pocket(value: Value) -> Result<Pocket, Problem> {
    let [centre, radius] = value.fields(["position", "radius"])?;
    Ok(Pocket { centre: position(value, centre, "pocket")?, radius: number_or(radius, DEFAULT_POCKET_RADIUS)? })
}

fn read_ball(value: Value) -> Result<(Ball, Paint), Problem> {
    let [colour, centre, velocity, mass, radius, spin, number, striped, pocketed] =
        value.fields(["colour", "position", "velocity", "mass", "radius", "spin", "number", "striped", "pocketed"])?;
    let defaults = Ball::at(position(value, centre, "ball")?);
    let ([vx, vy], [x, y, z]) = (fields(velocity, ["x", "y"])?, fields(spin, ["x", "y", "z"])?);
    let ball = Ball {
        position: defaults.position,
        velocity: dvec2(number_or(vx, 0.0)?, number_or(vy, 0.0)?),
        spin: DVec3::new(number_or(x, 0.0)?, number_or(y, 0.0)?, number_or(z, 0.0)?),
        mass: number_or(mass, defaults.mass)?,
        radius: number_or(radius, defaults.radius)?,
        pocketed: pocketed.map_or(Ok(false), |pocketed| pocketed.boolean())?,
    };
    let paint = Paint {
        colour: colour.map_or(Ok(Colour::WHITE), |colour| colour.colour())?,
        number: number.map(whole).transpose()?,
        striped: striped.map_or(Ok(false), |striped| striped.boolean())?,
    };
    Ok((ball, paint))
}

/// Leaves out, with a warning, the pockets that not even the smallest ball can reach.
fn keep_reachable(
    pockets: Vec<Pocket>,
    size: DVec2,
    balls: &[Ball],
    locations: &mut Locations,
    warnings: &mut Vec<Problem>,
) -> Vec<Pocket> {
    let smallest = balls.iter().map(|ball| ball.radius).fold(f64::INFINITY, f64::min);
    // A pocket of zero size is kept, so that the builder reports it.
    let stays = |(pocket, _): &(Pocket, Value)| pocket.radius <= 0.0 || pocket.in_reach(size, smallest);
    let (kept, lost): (Vec<_>, Vec<_>) = pockets.into_iter().zip(locations.pockets.drain(..)).partition(stays);
    warnings.extend(lost.iter().take(MAX_POCKET_WARNINGS).map(|(_, value)| {
        let problem = value.error("no ball can reach this pocket, so it is left out").into_omission();
        problem.with_help("move it or widen it: a ball falls when its centre enters the circle")
    }));
    locations.pockets = kept.iter().map(|&(_, value)| value).collect();
    kept.into_iter().map(|(pocket, _)| pocket).collect()
}
