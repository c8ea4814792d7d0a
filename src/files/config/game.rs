//! The `game` of a config: a game in progress.

use super::locations::{point, whole};
use crate::files::{Problem, json::Value};
use crate::pool::{Config, End, Foul, Game, Loss, SavedGame, UnknownGame, Verdict};

/// What a file calls each foul.
pub const FOUL_NAMES: [(Foul, &str); 4] = [
    (Foul::Scratch, "scratch"),
    (Foul::NoHit, "no-hit"),
    (Foul::WrongBall, "wrong-ball"),
    (Foul::NoCushion, "no-cushion"),
];

/// What a file calls each way that a game ends.
pub const END_NAMES: [(End, &str); 4] = [
    (End::Won, "won"),
    (End::Lost(Loss::BlackEarly), "lost-black-early"),
    (End::Lost(Loss::BlackOnFoul), "lost-black-on-foul"),
    (End::Lost(Loss::NoRoom), "lost-no-room"),
];

/// The name of `item` in one of those lists.
pub fn name_of<T: PartialEq>(names: &[(T, &'static str)], item: T) -> &'static str {
    names.iter().find(|(known, _)| *known == item).expect("every variant has a name").1
}

fn named<T: Copy>(names: &[(T, &str)], value: Value) -> Result<T, Problem> {
    let text = value.string().unwrap_or_default();
    let found = names.iter().find(|(_, name)| name.eq_ignore_ascii_case(text.trim()));
    let all = || names.iter().map(|(_, name)| format!("\"{name}\"")).collect::<Vec<_>>().join(", ");
    found.map(|&(item, _)| item).ok_or_else(|| value.must_be(&format!("one of {}", all())))
}

/// Reads the game state for the balls of `config`, and sets its cue spot. Also returns the starting layout, unparsed.
///
/// Other programs' configs have a `game` too. One that is not a game of carom's on these balls is left out with a warning.
pub fn read_game<'a>(
    value: Value<'a>,
    config: &mut Config,
    warnings: &mut Vec<Problem>,
) -> Result<Option<(SavedGame, Option<Value<'a>>)>, Problem> {
    let game = match recognise(value, config) {
        Ok(game) => game,
        Err(problem) => {
            warnings.push(problem.into_omission());
            return Ok(None);
        }
    };
    let [_, shots, strokes, potted, foul, respotted, end, cue_spot, layout] =
        value.fields(["name", "shots", "strokes", "potted", "foul", "respotted", "end", "cue_spot", "layout"])?;
    if let Some(outcome) = foul.or(respotted).or(end).filter(|_| !config.world.at_rest()) {
        let problem = outcome.error("a shot has no outcome while the balls still move");
        return Err(problem.with_help("remove this, or the balls' \"velocity\" and \"spin\""));
    }
    if let Some(value) = cue_spot {
        let spot = Some(point(value)?).filter(|spot| spot.abs().max_element() <= 1e30);
        config.set_cue_spot(spot.ok_or_else(|| value.must_be("between -1e30 and 1e30"))?);
    }
    let shots = shots.map_or(Ok(0), whole)?;
    let saved = SavedGame {
        game,
        shots,
        strokes: strokes.map_or(Ok(shots), whole)?,
        potted: potted.map_or(Ok(Vec::new()), |potted| read_potted(potted, config))?,
        verdict: Verdict {
            foul: foul.map(|foul| named(&FOUL_NAMES, foul)).transpose()?,
            respot: respotted.map(|ball| object_ball(ball, config, false)).transpose()?,
            end: end.map(|end| named(&END_NAMES, end)).transpose()?,
        },
        layout: None,
    };
    Ok(Some((saved, layout)))
}

/// The game that `value` names, if it can be played with the balls of `config`.
fn recognise(value: Value, config: &Config) -> Result<Game, Problem> {
    let name = value.get("name");
    let game: Game = name.and_then(|name| name.string().ok()?.trim().parse().ok()).ok_or_else(|| {
        let problem = name.unwrap_or(value).error("\"game\" names no game that carom knows, so it is ignored");
        problem.with_help(format!(r#"write "game": {{"name": "classic"}}; {UnknownGame}"#))
    })?;
    if game == Game::Classic {
        return Ok(game);
    }
    // The rules identify a ball by its index in the list.
    let count = game.config().paints().len();
    let in_order = (0..).zip(config.paints()).all(|(place, paint)| paint.number.is_none_or(|number| number == place));
    if config.paints().len() == count && config.cue_ball() == Some(0) && in_order {
        return Ok(game);
    }
    let problem = name.unwrap_or(value).error(format!("these are not the balls of {game}, so \"game\" is ignored"));
    let last = count - 1;
    Err(problem.with_help(format!(r#"list the cue ball and then balls 1 to {last}, with "pocketed": true if down"#)))
}

fn read_potted(value: Value, config: &Config) -> Result<Vec<usize>, Problem> {
    let mut is_listed = vec![false; config.paints().len()];
    let read = |item: Value| match object_ball(item, config, true)? {
        ball if std::mem::replace(&mut is_listed[ball], true) => {
            Err(item.error(format!("ball {ball} is potted twice")).with_help("remove one of them"))
        }
        ball => Ok(ball),
    };
    value.list()?.into_iter().map(read).collect()
}

/// The index of a ball other than the cue ball, which must be `pocketed` or not.
fn object_ball(value: Value, config: &Config, pocketed: bool) -> Result<usize, Problem> {
    let ball = whole(value)? as usize;
    if ball < config.paints().len() && Some(ball) != config.cue_ball() && config.world.ball(ball).pocketed == pocketed {
        return Ok(ball);
    }
    let place = if pocketed { "in a pocket" } else { "on the table" };
    let problem = value.error(format!("ball {ball} is not an object ball {place}"));
    Err(problem.with_help("remove it here, or change that ball's \"pocketed\". Balls count from 0"))
}
