//! Reading and writing `config.json`.
#![cfg(feature = "files")]

use carom::files::config::{built_in, read_config, write_config};
use carom::files::{Loaded, Problem, Source};
use carom::geom::Colour;
use carom::glam::dvec2;
use carom::physics::{Ball, Crowd};
use carom::pool::{Config, Game};

fn read(text: &str) -> Result<Loaded<Config>, Problem> {
    read_config(&Source::new("test.json", text))
}

fn written(config: &Config) -> String {
    let mut bytes = Vec::new();
    write_config(config, &mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

/// A config whose table has `table`'s members on line 2, and whose second ball has `ball`'s on line 5.
fn with(table: &str, ball: &str) -> String {
    format!("{{\"table\": {{\n{table}\n}}, \"balls\": [\n{{\"position\": {{\"x\": 50, \"y\": 50}}}},\n{{{ball}}}]}}")
}

const SPOT: &str = r#""position": {"x": 300, "y": 150}"#;

#[test]
fn files_as_people_write_them_load_warn_or_are_refused() {
    let files: Vec<_> =
        std::fs::read_dir("tests/cases/pool/as-written").unwrap().map(|file| file.unwrap().path()).collect();
    assert_eq!(files.len(), 10);
    for path in files {
        let outcome = match read_config(&Source::read(&path).unwrap()) {
            Ok(loaded) if loaded.warnings.is_empty() => "loads",
            Ok(_) => "warns",
            Err(problem) if problem.line().is_some() => "refused",
            Err(problem) => panic!("no line in {problem}"),
        };
        assert!(path.file_name().unwrap().to_str().unwrap().starts_with(outcome), "{path:?} {outcome}");
    }
}

#[test]
fn loose_spelling_gives_the_clean_config() {
    let clean =
        r#"{"table": {"colour": "navy"}, "balls": [{"colour": "red", "position": {"x": 60, "y": 70}, "mass": 2}]}"#;
    let loose = r##"{"BALLS": {"Ball": [{"Mass": "2", "Position": {"Y": " 70", "X": 6e1}, "Color": "#F00"}]}, "Table": {"color": "Navy"}}"##;
    let loose = read(loose).unwrap();
    assert!(loose.warnings.is_empty());
    assert_eq!(written(&loose.value), written(&read(clean).unwrap().value));
}

#[test]
fn what_is_left_out_takes_its_default() {
    let config = read(&with("", &format!(r#"{SPOT}, "colour": "red""#))).unwrap().value;
    let (world, table) = (&config.world, config.world.table());
    assert_eq!((table.size(), table.pockets().len(), world.laws().friction), (dvec2(600.0, 300.0), 6, 0.1));
    assert_eq!((world.ball(1), config.paints()[0].colour), (Ball::at(dvec2(300.0, 150.0)), Colour::WHITE));
    let world = read(&with(r#""cloth": {}, "pockets": [{"position": {"x": 0, "y": 0}}]"#, SPOT)).unwrap().value.world;
    assert_eq!((world.laws().friction, world.table().pockets()[0].radius), (0.01, 15.0));
}

#[test]
fn the_cue_ball_is_the_first_white_one_or_else_the_first() {
    for (colours, cue) in [(["red", "#fff"], 1), (["red", "blue"], 0), (["white", "white"], 0)] {
        let ball =
            |x: usize| format!(r#"{{"colour": "{}", "position": {{"x": {}, "y": 99}}}}"#, colours[x], 99 + 99 * x);
        assert_eq!(read(&format!(r#"{{"balls": [{}, {}]}}"#, ball(0), ball(1))).unwrap().value.cue_ball(), Some(cue));
    }
}

#[test]
fn an_error_names_the_line_the_key_and_the_fix() {
    let ball = |more: &str| with("", &format!("{SPOT}, {more}"));
    for (text, line, words) in [
        (with(r#""friction": -0.1"#, SPOT), 2, r#""friction" of the table must be 0 or more"#),
        (with(r#""size": {"x": 0, "y": 300}"#, SPOT), 2, r#""size" of the table must be above 0"#),
        (with(r#""size": {"x": 600}"#, SPOT), 2, r#"both "x" and "y""#),
        (with(r#""cloth": {"sliding": 0}"#, SPOT), 2, r#""sliding" of the cloth"#),
        (with(r#""impacts": {"ball": {"restitution": 1.1}}"#, SPOT), 2, "from 0 to 1"),
        (with(r#""impacts": {"cushion": {"friction": 0.2}}"#, SPOT), 2, r#"add "cloth""#),
        (with(r#""pockets": [{"position": {"x": 9, "y": 9}, "radius": -1}]"#, SPOT), 2, r#""radius" of pocket 0"#),
        (with("", r#""position": {"x": 601, "y": 99}"#), 5, "x from 0 to 600"),
        (with("", r#""postion": {"x": 99, "y": 99}"#), 5, r#"no "position""#),
        (with("", r#""position": [99, 99]"#), 5, r#"both "x" and "y""#),
        (ball(r#""mass": 0"#), 5, r#""mass" of ball 1 must be above 0"#),
        (ball(r#""mass": "1,5""#), 5, r#""mass" must be a number"#),
        (ball(r#""radius": -3"#), 5, r#""radius" of ball 1"#),
        (ball(r#""radius": 151"#), 5, "wider than the table"),
        (ball(r#""radius": 100"#), 5, r#""pockets": []"#),
        (ball(r#""velocity": {"x": 1e99}"#), 5, r#""velocity" of ball 1"#),
        (ball(r#""spin": {"z": 1}"#), 5, r#"add "cloth""#),
        (ball(r#""colour": "reed""#), 5, "CSS colour"),
        (ball(r#""number": 1.5"#), 5, "whole number"),
        (r#"{"bals": []}"#.to_owned(), 1, "no balls"),
    ] {
        let problem = read(&text).unwrap_err();
        assert!(problem.line() == Some(line) && problem.to_string().contains(words), "{problem}");
    }
}

#[test]
fn what_can_be_put_right_gets_one_warning() {
    for (text, words, pockets) in [
        (with(r#""fricton": 1"#, SPOT), r#"did you mean "friction"?"#, 6),
        (with("", r#""position": {"x": 55, "y": 50}"#), "had to be moved", 6),
        (with(r#""pockets": [{"position": {"x": 0, "y": 0}, "radius": 14}]"#, SPOT), "left out", 0),
        (with(&format!(r#""pockets": [{{{SPOT}, "radius": 9}}]"#), SPOT), "cannot be finished", 1),
        (with(&format!(r#""pockets": [{{{SPOT}}}]"#), SPOT), "fell into a pocket", 1),
    ] {
        let Loaded { value, warnings } = read(&text).unwrap();
        assert!(warnings.len() == 1 && warnings[0].to_string().contains(words), "{warnings:?}");
        assert_eq!(value.world.table().pockets().len(), pockets);
    }
}

#[test]
fn a_written_config_reads_back_exactly() {
    let mut mid_break = Game::NineBall.config();
    mid_break.strike("0.2,5,0.2,0.3".parse().unwrap()).unwrap();
    mid_break.world.advance(0.3);
    let crowd = Crowd { count: 200, spread: 5.0, ..Crowd::default() }.build().unwrap();
    let listed = read(&with(r#""pockets": [{"position": {"x": 3, "y": 4}, "radius": 22.5}]"#, SPOT)).unwrap().value;
    for config in [mid_break, Config::new(crowd, Colour::BLACK, []), listed] {
        let Loaded { value: again, warnings } = read(&written(&config)).unwrap();
        assert!(warnings.is_empty() && again.world.balls().eq(config.world.balls()));
        assert_eq!((again.paints(), again.table_colour), (config.paints(), config.table_colour));
        assert_eq!(
            (again.world.laws(), again.world.table().pockets()),
            (config.world.laws(), config.world.table().pockets())
        );
    }
}

#[test]
fn the_shipped_config_is_the_eight_ball_table_on_a_break_that_pots() {
    let Loaded { value: mut shipped, warnings } = read_config(&built_in()).unwrap();
    let mut game = Game::EightBall.config();
    game.world.set_velocity(0, shipped.world.ball(0).velocity).unwrap();
    assert!(warnings.is_empty());
    assert_eq!(written(&shipped), written(&game));
    shipped.world.settle().unwrap();
    let [cue, black] = [0, 8].map(|index| shipped.world.ball(index));
    assert!(shipped.world.balls().any(|ball| ball.pocketed) && !cue.pocketed && !black.pocketed);
}
