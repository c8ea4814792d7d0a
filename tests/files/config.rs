//! Reading and writing `config.json`.

use carom::files::config::{built_in, read_config, would_drop, write_config};
use carom::files::{Loaded, Problem, Source};
use carom::geom::Colour;
use carom::glam::dvec2;
use carom::physics::{Ball, Crowd};
use carom::pool::{Config, End, Foul, Game, Loss, Match, Verdict};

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
    assert_eq!((table.size(), table.pockets().len(), world.parameters().friction), (dvec2(600.0, 300.0), 6, 0.1));
    assert_eq!((world.ball(1), config.paints()[0].colour), (Ball::at(dvec2(300.0, 150.0)), Colour::WHITE));
    let world = read(&with(r#""cloth": {}, "pockets": [{"position": {"x": 0, "y": 0}}]"#, SPOT)).unwrap().value.world;
    assert_eq!((world.parameters().friction, world.table().pockets()[0].radius), (0.01, 15.0));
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
            (again.world.parameters(), again.world.table().pockets()),
            (config.world.parameters(), config.world.table().pockets())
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

#[test]
fn saving_keeps_pocketed_balls_even_if_all_are_down() {
    let table = format!(r#""pockets": [{{{SPOT}, "radius": 20}}, {{"position": {{"x": 50, "y": 50}}}}]"#);
    let config = read(&with(&table, SPOT)).unwrap().value;
    let Loaded { value: again, warnings } = read(&written(&config)).unwrap();
    let down = |x, y| Ball { pocketed: true, ..Ball::at(dvec2(x, y)) };
    assert_eq!(Vec::from_iter(again.world.balls()), [down(50.0, 50.0), down(300.0, 150.0)]);
    assert!(warnings.is_empty() && again.world.table().pockets().len() == 2);
    assert!(write_config(&config.with_balls(&[]).unwrap(), &mut Vec::new()).is_err(), "it would not open");
}

#[test]
fn a_file_is_not_saved_over_if_reading_changed_what_it_says() {
    let pocket = format!(r#""pockets": [{{{SPOT}}}]"#);
    let game = |game: &str| format!(r#"{{"balls": [{{{SPOT}}}], "game": {game}}}"#);
    for (text, lost) in [
        (with(&pocket, SPOT), None),
        (with("", &format!(r#"{SPOT}, "velocity": {{"x": 9}}"#)), None),
        (game(r#"{"name": "Classic"}"#), None),
        (with("", r#""position": {"x": 55, "y": 50}"#), Some("positions")),
        (with("", &format!(r#"{SPOT}, "velocity": {{"x": 0.1}}"#)), Some("a velocity")),
        (with(&pocket, &format!(r#"{SPOT}, "velocity": {{"x": 9}}"#)), Some("a velocity")),
        (with(r#""pockets": [{"position": {"x": 0, "y": 0}, "radius": 14}]"#, SPOT), Some("keys")),
        (game(r#""8ball""#), Some("keys")),
        (game(r#"{"name": "snooker", "shots": "many"}"#), Some("keys")),
        (game(r#"{"name": "nine-ball"}"#), Some("keys")),
        (game(r#"{"name": "classic", "layout": {"balls": [{"position": {"x": 1, "y": 99}}]}}"#), Some("positions")),
    ] {
        assert!(read(&text).is_ok(), "{text}");
        let found = would_drop(&Source::new("test.json", &text));
        assert!(found.is_some() == lost.is_some() && found.unwrap_or("").starts_with(lost.unwrap_or("")), "{text}");
    }
}

#[test]
fn a_config_with_no_game_has_only_a_table_and_balls() {
    let expected = r##"{
  "table": {
    "colour": "#008000",
    "size": {"x": 600.0, "y": 300.0},
    "friction": 0.1
  },
  "balls": [
    {"colour": "white", "position": {"x": 50.0, "y": 50.0}, "velocity": {"x": 0.0, "y": 0.0}, "mass": 1.0, "radius": 10.0},
    {"colour": "white", "position": {"x": 300.0, "y": 150.0}, "velocity": {"x": 0.0, "y": 0.0}, "mass": 1.0, "radius": 10.0}
  ]
}
"##;
    assert_eq!(written(&read(&with("", SPOT)).unwrap().value), expected);
}

/// A game with `members` on line 3, in which ball 1 is down and ball 2 has `velocity`.
fn game_with(members: &str, velocity: u32) -> String {
    let balls = format!(
        r#"{{"position": {{"x": 50, "y": 50}}}}, {{{SPOT}, "pocketed": true}}, {{{SPOT}, "velocity": {{"x": {velocity}}}}}"#
    );
    format!("{{\"balls\": [{balls}],\n\"game\": {{\"name\": \"classic\",\n{members}}}}}")
}

#[test]
fn every_foul_and_end_is_read_and_written_by_name() {
    let fouls = [Foul::Scratch, Foul::NoHit, Foul::WrongBall, Foul::NoCushion];
    let ends = [End::Won, End::Lost(Loss::BlackEarly), End::Lost(Loss::BlackOnFoul), End::Lost(Loss::NoRoom)];
    let foul_names = ["scratch", "no-hit", "wrong-ball", "no-cushion"];
    let end_names = ["won", "lost-black-early", "lost-black-on-foul", "lost-no-room"];
    for at in 0..4 {
        let outcome = format!(r#""foul": "{}", "end": "{}", "respotted": 2"#, foul_names[at], end_names[at]);
        let text = game_with(&format!(r#""shots": 4, "strokes": 6, "potted": [1], {outcome}"#), 0);
        let game = Match::resume(read(&written(&read(&text).unwrap().value)).unwrap().value);
        assert_eq!(game.verdict(), Some(Verdict { foul: Some(fouls[at]), respot: Some(2), end: Some(ends[at]) }));
        assert_eq!(
            (game.shots(), game.strokes(), Vec::from_iter(game.potted()), game.left()),
            (4, 6, vec![1], &[2][..])
        );
    }
}

#[test]
fn a_game_that_contradicts_its_balls_is_refused_at_its_line() {
    for (members, velocity, words) in [
        (r#""strokes": -1"#, 0, "whole number"),
        (r#""potted": [2]"#, 0, "not an object ball in a pocket"),
        (r#""potted": [7]"#, 0, "not an object ball in a pocket"),
        (r#""potted": [1, 1]"#, 0, "twice"),
        (r#""respotted": 0"#, 0, "not an object ball on the table"),
        (r#""foul": "push""#, 0, r#"one of "scratch""#),
        (r#""end": "won""#, 9, "still move"),
        (r#""cue_spot": {"x": 1e200, "y": 0}"#, 0, "1e30"),
        (r#""layout": {}"#, 0, "no balls"),
        (r#""layout": {"balls": [{"position": {"x": 700, "y": 9}}]}"#, 0, "off the table"),
    ] {
        let problem = read(&game_with(members, velocity)).unwrap_err();
        assert!(problem.line() == Some(3) && problem.to_string().contains(words), "{problem}");
    }
}

/// One ball of `radius` on a table of `length` by half that, with no pockets and with `more` members.
fn sized(length: f64, radius: f64, more: &str) -> Loaded<Config> {
    let table = format!(r#"{{"size": {{"x": {length}, "y": {}}}, "pockets": [], {more}}}"#, length / 2.0);
    let at = length / 4.0;
    read(&format!(r#"{{"table": {table}, "balls": [{{"position": {{"x": {at}, "y": {at}}}, "radius": {radius}}}]}}"#))
        .unwrap()
}

#[test]
fn gravity_defaults_to_the_unit_of_the_table() {
    let gravity = |length, radius, cloth| sized(length, radius, cloth).value.world.parameters().cloth.unwrap().gravity;
    // A toy, a bar table, snooker, one for footballs, and a floor with real balls.
    for (length, radius) in [(0.3, 0.008), (1.98, 0.028575), (3.569, 0.02625), (7.0, 0.11), (200.0, 0.028575)] {
        assert_eq!(gravity(length, radius, r#""cloth": {}"#), 9.81, "{length}");
    }
    // Inches, centimetres and millimetres.
    for unit in [0.0254, 0.01, 0.001] {
        let in_metres = gravity(2.54 / unit, 0.028575 / unit, r#""cloth": {"sliding": 0.3}"#) * unit;
        assert!((in_metres - 9.81).abs() < 1e-9, "{unit}: {in_metres}");
    }
    assert_eq!(gravity(600.0, 10.0, r#""cloth": {"gravity": 9.81}"#), 9.81);
    assert_eq!(gravity(1e30, 1e28, r#""cloth": {}"#), 1e30);
}

fn seconds_to_rest(mut config: Config, shot: &str) -> f64 {
    config.strike(shot.parse().unwrap()).unwrap();
    config.world.settle().unwrap();
    config.world.time()
}

#[test]
fn a_shot_on_cloth_in_pixels_takes_as_long_as_on_a_real_table() {
    let pixels = read(r#"{"table": {"cloth": {}}, "balls": [{"position": {"x": 100, "y": 100}}]}"#).unwrap().value;
    let metres = sized(2.54, 2.54 / 60.0, r#""cloth": {}"#).value;
    let (in_pixels, in_metres) = (seconds_to_rest(pixels, "0,600"), seconds_to_rest(metres, "0,2.54"));
    assert!(in_pixels < 60.0 && (in_pixels / in_metres - 1.0).abs() < 0.2, "{in_pixels} {in_metres}");
}

#[test]
fn a_friction_meant_for_each_frame_is_told_how_long_a_shot_takes_and_what_would_suit() {
    let with_friction = |friction: f64| sized(600.0, 10.0, &format!(r#""friction": {friction}"#));
    for (friction, better) in [(0.02, 1.21), (0.005, 0.3), (0.001, 0.5)] {
        let (slow, mended) = (with_friction(friction), with_friction(better));
        let [before, after] = [slow.value, mended.value].map(|config| seconds_to_rest(config, "0,600"));
        let warning = slow.warnings[0].to_string();
        assert!(warning.contains(&format!("speed 600 rolls for {before:.0} s")), "{warning}");
        assert!(warning.contains(&format!(" {better}, which stops it in {after:.0} s")), "{warning}");
        assert!(slow.warnings.len() == 1 && !slow.warnings[0].is_omission() && mended.warnings.is_empty());
    }
    assert!([0.0, 0.07, 0.1, 0.98, 5.0].iter().all(|&friction| with_friction(friction).warnings.is_empty()));
    assert!(sized(1e6, 0.01, r#""friction": null"#).warnings.is_empty());
    assert!(Game::ALL.iter().all(|game| read(&written(&game.config())).unwrap().warnings.is_empty()));
}
