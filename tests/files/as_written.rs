//! Files as editors, spreadsheets and shells save them.

use super::{Format, seeded};
use proptest::prelude::*;
use proptest::sample::select;

/// As Notepad offers them: UTF-8, the same with a byte-order mark, and UTF-16 both ways round.
fn encode(text: &str, encoding: usize) -> Vec<u8> {
    let marked = format!("\u{feff}{text}");
    match encoding {
        0 => text.into(),
        1 => marked.into(),
        2 => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        _ => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    }
}

/// Quarters, which are exact and never have three decimals.
fn number() -> impl Strategy<Value = f64> {
    (-20_000..20_000).prop_map(|quarters| f64::from(quarters) / 4.0)
}

fn clean_file() -> impl Strategy<Value = (Format, String)> {
    let solid = (number(), number(), 1..999)
        .prop_map(|(x, y, side)| format!("1 {x} {y} {} {}\n", x + 0.5, y + f64::from(side)));
    let map = prop::collection::vec(solid, 2..6).prop_map(|solids| solids.concat() + "0 -5000.5 -100 300 6000 1 0\n");
    let slope = prop_oneof![number(), Just(f64::INFINITY)];
    let shot = (number(), number(), slope, 0..2).prop_map(|(x, y, slope, way)| format!("{x} {y} {slope} {way}\n"));
    let shots = prop::collection::vec(shot, 1..6).prop_map(|shots| shots.concat());
    prop_oneof![(Just(Format::Map), map), (Just(Format::Shots), shots)]
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn any_mix_of_ways_to_save_a_table_gives_the_clean_file(
        (format, clean) in clean_file(),
        (gap, point) in select(&[(" ", "."), ("   ", "."), ("\t", "."), (",", "."), (", ", "."), (";", "."), (";", ","), ("\t", ",")]),
        quote in select(&["", "\""]),
        minus in select(&["-", "−"]),
        vertical in select(&["inf", "Vertical", "-", "—", "#DIV/0!"]),
        empty_cells in 0..3usize,
        remark in select(&["", " # 1 2, \"3", "#"]),
        end in select(&["\n", "\r\n", "\r", "\r\n\r\n"]),
        title in select(&["", "sep=;", "#TYPE System.Object", "Level 2 of my game", "\"a\",\"b\",\"c\",\"d\""]),
        encoding in 0..4usize,
    ) {
        let cell = |word: &str| format!("{quote}{}{quote}", word.replace('.', point).replace('-', minus).replace("inf", vertical));
        let row = |line: &str| Vec::from_iter(line.split(' ').map(cell)).join(gap) + &gap.repeat(empty_cells) + remark + end;
        let text = format!("{title}{end}{}", String::from_iter(clean.lines().map(row)));
        let loaded = format.read_bytes(&encode(&text, encoding)).map_err(|problem| TestCaseError::fail(problem.to_string()))?;
        prop_assert_eq!(loaded.value, clean, "{}", text);
        prop_assert_eq!(loaded.warnings.len(), usize::from(!title.is_empty() && !title.starts_with('#')));
    }
}

#[test]
fn json_reads_alike_in_every_encoding_and_with_any_line_ending() {
    let samples = [
        (Format::Config, include_str!("../../config.json")),
        (Format::Scene, include_str!("../../scenes/puppet.json")),
    ];
    for (format, text) in samples {
        for (encoding, end) in (0..4).zip(["\r", "\r\n", "\r\n", "\n\t"]) {
            let loaded = format.read_bytes(&encode(&text.replace('\n', end), encoding)).unwrap();
            assert!(loaded.warnings.is_empty() && loaded.value == format.read_text(text).unwrap().value);
        }
    }
}

#[test]
fn what_could_be_read_two_ways_is_refused_at_its_line() {
    let ball = |more: &str| format!("{{\"balls\": [\n{{{more}}}]}}");
    for (format, text, line, words) in [
        (Format::Map, "1,0,0,1,1\n#N/A,0,0,2,2\n", 2, "SOLID must be 1 or 0, not `#N/A`"),
        (Format::Map, "1,0,0,1,1\n0,0,0,2,2,0,#REF!\n", 2, "CHILD must be"),
        (Format::Shots, "x,y,slope,forwards\n#VALUE!,0,1,1\n0,0,1,1", 2, "x must be a finite number"),
        (Format::Shots, "0;0;0,5;1\n1.200;4;2;1\n", 2, "`1.200` may have a decimal mark or a thousands mark"),
        (Format::Shots, "1,200;4;2;1\n0;0;0.5;1\n", 1, "as the file also has `0.5`"),
        (Format::Map, "1;0;0;1;1\n0;0;0;1 200;0;0\n", 2, "the space in `1 200`"),
        (Format::Map, "1\t0\t0\t1\t1\n0\t0\t0\t1\u{202f}200\t0\t0\n", 2, "thousands mark"),
        (Format::Map, "1\t0\t0\t1\t1\t\t\n0\t-9\t-9\t\t2\t3\t0\n", 2, "a cell is empty"),
        (Format::Map, "0\t-9\t-9\t9\t \t2\t1\r\n1\t0\t0\t1\t1\r\n", 1, "a cell is empty"),
        (Format::Map, "1\t\t0\t0\t1\t1\n0\t\t-9\t-9\t\t2\t3\t0\n", 2, "a cell is empty"),
        (Format::Map, "1,0,0,1,1\n,1,-5,-5,5,0\n", 2, "a cell is empty"),
        (Format::Map, "1\t1,5\t\t7\t9\n", 1, "ends before"),
        (Format::Shots, "1,5\t\t2\t1\n", 1, "ends before"),
        (Format::Shots, "1,5;2;1;\n", 1, "ends before"),
        (Format::Map, "1;0,5;0;1;1\n1;0,5;1;2\n", 2, "ends before"),
        (Format::Shots, "0 0 Squirrel 1\n0 0 #REF! 1\n", 2, "SLOPE is the spreadsheet error `#REF!`"),
        (Format::Shots, "0,0,#N/A,1", 1, "spreadsheet error"),
        (Format::Shots, "0,0,Err:502,1", 1, "spreadsheet error"),
        (Format::Map, "1 0 0 1 1\n1\0 \x000\0", 2, "UTF-16 with no byte-order mark"),
        (Format::Scene, "PK\x03\x04\x14\0", 1, "not text"),
        (Format::Config, &ball(r#""position": "@{x=50; y=50}""#), 2, "-Depth 10"),
        (Format::Config, &ball(r#""position": {"x": 50, "y": 50}, "colour": "100""#), 2, "CSS colour"),
    ] {
        let problem = format.read_bytes(text.as_bytes()).unwrap_err();
        assert!(problem.line() == Some(line) && problem.to_string().contains(words), "{text:?}: {problem}");
    }
}

#[test]
fn what_is_clear_from_its_neighbours_is_read() {
    for (format, text, clean) in [
        (Format::Shots, "1,200;4;0,5;1", "1.2 4 0.5 1\n"),
        (Format::Shots, "1.200;4;0.5;1 # a, b", "1.2 4 0.5 1\n"),
        (Format::Shots, "0.125\t1234.125\t2,1\t1", "0.125 1234.125 2.1 1\n"),
        (Format::Map, "1; 1 200; 5 300", "1 1 200 5 300\n"),
        (Format::Map, "1 0 0 1 1\n1\t2,2\t3,3\n1, 4, 4;5 5", "1 0 0 1 1\n1 2 2 3 3\n1 4 4 5 5\n"),
        (Format::Shots, "1,125\t0\t0,5\t1", "1.125 0 0.5 1\n"),
    ] {
        assert_eq!(format.read_text(text).unwrap().value, clean);
    }
    let ball = r#"{"position": {"x": 50, "y": 50}}"#;
    let [one, list] =
        [format!(r#"{{"ball": {ball}}}"#), format!("[{ball}]")].map(|balls| format!(r#"{{"balls": {balls}}}"#));
    assert_eq!(Format::Config.read_text(&one).unwrap().value, Format::Config.read_text(&list).unwrap().value);
}

#[test]
fn tabs_that_align_are_read_and_warn_only_where_a_cell_could_be_empty() {
    for (text, warnings) in [
        ("0\t\t0\t\t0\t\t9\t\t9\t\t1\n1\t\t1\t\t1\t\t2\t\t2\n", 0),
        ("0\t0\t\t0\t9\t9\t1\t2\n1\t1.125\t1\t2\t2\n1\t1\t\t1\t2\t2\n", 0),
        ("0\t0.125\t0\t9\t9\t1\n1\t1\t\t\t1\t2\t2\n", 0),
        ("0\t0\t\t0\t9\t9.5\t1\n1\t1.125\t1\t2\t2\n", 0),
        ("0 0 0 9 9 1\n\t1 1 1 2 2\n", 0),
        ("0\t0\t\t0\t9\t9\t1\n1\t1.125\t1\t2\t2\n", 1),
        ("0\t0\t0\t9\t9\t1\n\t1\t1\t1\t2\t2\n", 1),
    ] {
        let (loaded, spaced) = (Format::Map.read_text(text).unwrap(), Format::Map.read_text(&text.replace('\t', " ")));
        assert_eq!((loaded.value, loaded.warnings.len()), (spaced.unwrap().value, warnings), "{text:?}");
    }
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn no_empty_cell_of_a_sheet_is_passed_over_in_silence(
        corners in [-12..2, -12..2, 2..40, 2..40],
        solid in select(&["1 0 0 1 1", "1 0.25 0.25 1.25 1.25"]),
        empty in 0..5usize,
        gap in select(&["\t", ",", ";"]),
    ) {
        let mut cells = Vec::from_iter([0].iter().chain(&corners).chain(&[50, 51]).map(i32::to_string));
        cells[empty].clear();
        let text = format!("{solid}  \n").replace(' ', gap).repeat(52) + &cells.join(gap);
        prop_assert!(Format::Map.read_text(&text).ok().is_none_or(|loaded| loaded.warnings.len() == 1), "{cells:?}");
    }
}

#[test]
fn text_saved_as_ansi_warns_where_it_is_lost_and_only_if_it_matters() {
    let warnings = Format::Scene.read_bytes(b"{\"nodes\": [\n{\"name\": \"t\xeate\"}]}").unwrap().warnings;
    assert!(warnings.len() == 1 && warnings[0].line() == Some(2) && warnings[0].is_omission());
    let shots = Format::Shots.read_bytes(b"# caf\xe9\r\n0 0 \x97 1\r\n").unwrap();
    assert!(shots.value == "0 0 inf 1\n" && shots.warnings.is_empty());
    assert!(Format::Shots.read_bytes(b"0 0 \x961 1\r\n").is_err(), "a dash that cannot be read is not dropped");
}

#[test]
fn a_file_reads_whole_whatever_its_length() {
    for length in [65_535, 65_536, 65_537, 200_000] {
        let text = " ".repeat(length - 9) + "1 0 0 1 2";
        assert_eq!(Format::Map.read_bytes(text.as_bytes()).unwrap().value, "1 0 0 1 2\n");
        assert_eq!(Format::Map.read_bytes(&encode(&text, 2)).unwrap().value, "1 0 0 1 2\n");
    }
}

#[test]
fn huge_names_and_deep_brackets_get_a_short_error() {
    let (name, nest) = ("n".repeat(1 << 20), "[".repeat(1 << 20) + &"]".repeat(1 << 20));
    let colour = "rgb(from ".repeat(100_000) + "red" + &" r g b)".repeat(100_000);
    for node in [
        format!(r#""name": "{name}", "parent": "{name}x""#),
        format!(r#""name": {nest}"#),
        format!(r#""name": "a", "colour": "{colour}""#),
    ] {
        let problem = Format::Scene.read_text(&format!(r#"{{"nodes": [{{{node}}}]}}"#)).unwrap_err();
        assert!(problem.line() == Some(1) && problem.to_string().len() < 2000);
    }
}

#[test]
fn a_slip_is_named() {
    use carom::files::{Source, config::read_config, map::read_shots, scene::read_scene};
    let source = |text: &str| Source::new("file", text);
    for (said, wanted) in [
        (read_config(&source(r#"{"balls": [{"postion": {}}]}"#)).err(), "did you mean \"position\"?"),
        (read_config(&source(r#"{"balls": [{"striped": True}]}"#)).err(), "write true"),
        (read_scene(&source(r#"{"nodes": [{"name": "a", "shape": "box"}]}"#)).err(), "use \"square\""),
        (read_scene(&source(r#"{"nodes": [{"name": "a", "children": []}]}"#)).unwrap().warnings.pop(), "parent"),
        (read_shots(&source("0 0 O.5 1")).unwrap().warnings.pop(), "so this shot is vertical"),
    ] {
        assert!(said.as_ref().is_some_and(|said| said.to_string().contains(wanted)), "{wanted}: {said:?}");
    }
    assert!(read_shots(&source("0 0 Squirrel 1\n0 0 #DIV/0! 1")).unwrap().warnings.is_empty());
}
