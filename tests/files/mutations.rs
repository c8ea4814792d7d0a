//! Good files, damaged at random. Each is refused with its place, or is read as something that opens the same once saved.

use super::{Format, seeded};
use carom::files::Source;
use carom::files::config::{read_config, would_drop};
use proptest::prelude::*;
use proptest::sample::{Index, select};

const CONFIG: &str = r##"{"table": {"colour": "rgb(0 90 0)", "size": {"x": 600, "y": 300}, "friction": 0.1,
"pockets": [{"position": {"x": 0, "y": 0}, "radius": 25}], "cloth": {"gravity": 981}, "impacts": {"ball": {"friction": 0.1}}},
"balls": {"ball": [{"position": {"x": 50, "y": 50}, "velocity": {"x": 10}, "spin": {"z": 2}, "mass": "2", "number": 9},
{"colour": "#f00", "position": {"x": 60, "y": 50}, "radius": 12, "striped": true}]}}"##;

const GAME: &str = r#"{"table": {"pockets": [{"position": {"x": 300, "y": 150}, "radius": 20}]},
"balls": [{"position": {"x": 50, "y": 50}}, {"position": {"x": 300, "y": 130}, "pocketed": true}, {"position": {"x": 90, "y": 9}}],
"game": {"name": "classic", "shots": 2, "strokes": 3, "potted": [1], "foul": "scratch", "respotted": 2, "end": "won",
"cue_spot": {"x": 40, "y": 50}, "layout": {"balls": [{"position": {"x": 300, "y": 150}}, {"position": {"x": 80, "y": 90}}]}}}"#;

const SCENE: &str = r##"{"version": 1, "duration": 2,
"shapes": {"hex": {"sides": 6}, "é": {"outline": [[0,0],[9,0],[1,9]], "holes": [[[1,1],[2,1],[1,2]]]}},
"nodes": [{"name": "a", "translate": [0, 1], "shape": "é"}, {"name": "c", "parent": "b", "scale": 2, "colour": "#12345678"},
{"name": "b", "parent": "a", "rotate": 30, "keys": [{"time": 0, "value": 30, "ease": "in"}, {"time": 1, "value": 80}]}]}"##;

const SAMPLES: [(Format, &str); 7] = [
    (Format::Config, GAME),
    (Format::Config, CONFIG),
    (Format::Scene, SCENE),
    (Format::Map, "My map\n0 0 0 100 100 1 2 # room\n1 1.1 1 1.2 1.3\n0 10 10 11 11 1\n"),
    (Format::Map, "0;-1,5;0;\"1e2\";100;1;;\r\n1\t1,25\t1\t2\t3\r\n"),
    (Format::Shots, "x,y,slope,forwards\n0,0,-1.5,1\n10 10 Vertical 0\n"),
    (Format::Shots, "1;2;−0,5;1\r3\t4\t#DIV/0!\t0"),
];

/// What gets put in, between bars.
const PIECES: &str = "|||0|1|9|000|-|.|,|;| |\t|\n|\r|#|\"|\\|\\ud800|[|]|{|}|:|e9|e-9|e30|e308|e-320|e999|4294967296|nan|inf|\
    null|true|é|−|😀|\u{a0}|\u{feff}|\u{301}|\0|\u{1b}|#N/A|a|b|\"x\": 1,|[]|{}";

proptest! {
    #![proptest_config(seeded(20_000))]

    #[test]
    fn a_damaged_file_is_refused_at_a_line_or_reads_and_saves(
        (format, sample) in select(&SAMPLES),
        edits in prop::collection::vec((any::<Index>(), select(&[0, 0, 0, 1, 1, 2, 9]), any::<Index>()), 1..5),
    ) {
        let (mut text, pieces) = (sample.to_owned(), Vec::from_iter(PIECES.split('|')));
        for (at, length, piece) in edits {
            let start = text.floor_char_boundary(at.index(text.len() + 1));
            text.replace_range(start..text.ceil_char_boundary(start + length), pieces[piece.index(pieces.len())]);
        }
        match format.read_text(&text) {
            Err(problem) => {
                let is_placed = problem.to_string().contains("file:") || problem.message().starts_with("file is ");
                prop_assert!(is_placed, "{}\n{}", text, problem);
            }
            Ok(loaded) => {
                prop_assert!(loaded.warnings.iter().all(|warning| warning.to_string().starts_with("warning: ")));
                let again = format.read_text(&loaded.value).map(|again| again.value);
                prop_assert_eq!(again.as_ref(), Ok(&loaded.value), "{}", text);
                if format == Format::Config {
                    let [read, saved] = [&text, &loaded.value].map(|text| Source::new("file", text));
                    prop_assert_eq!(would_drop(&saved), None, "{}", text);
                    let [read, saved] = [read, saved].map(|source| read_config(&source).unwrap().value);
                    prop_assert!(read.has_same_position(&saved) && read.layout().has_same_position(&saved.layout()), "{}", text);
                }
            }
        }
    }
}
