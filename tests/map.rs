//! Maps and shots, as people write them.

use carom::files::map::{read_map, read_shots, write_map};
use carom::files::{Problem, Source};
use carom::map::{Map, Stats};

pub const WAREHOUSE: &str = include_str!("../maps/warehouse.txt");

pub fn map_of(text: &str) -> Result<Map, Problem> {
    read_map(&Source::new("map.txt", text)).map(|loaded| loaded.value)
}

fn written(map: &Map) -> String {
    let mut text = Vec::new();
    write_map(map, &mut text).unwrap();
    String::from_utf8(text).unwrap()
}

#[test]
fn a_map_reads_alike_however_it_was_saved() {
    let clean = "0 -1.5 0 10 10.25 1 2\n1 1 1 2 2\n1 3 3 4 4.5\n";
    let mut forms: Vec<String> =
        ["\t", ",", ";", ", ", " ; ", "  \t", "\u{a0}"].map(|gap| clean.replace(' ', gap)).into();
    forms.extend(
        ["\r\n", "\r", "\n\n", " # a remark\n", "#\n", ",,\n,,,\n", "\n\u{feff}"].map(|end| clean.replace('\n', end)),
    );
    forms.extend([";", "\t"].map(|gap| clean.replace(' ', gap).replace('.', ",")));
    forms.extend([clean.trim().into(), clean.replace('-', "−"), format!("{clean}\u{1a}")]);
    forms.push("\"0\",\"-1,5\",0,10,\"10,25\",\"1,2\"\n1.0,1,1,2,2\n,1,+3,3e0,4.,4.5".into());
    forms.push("0 -1.5 0 10 10.25 1,2.0\n1 1,1 2,2\n1 3 3 4 4.5\n".into());
    for form in &forms {
        let loaded = read_map(&Source::new("map.txt", form)).unwrap();
        assert_eq!((written(&loaded.value).as_str(), loaded.warnings.len()), (clean, 0), "{form:?}");
    }
    let titled = read_map(&Source::new("map.txt", format!("\nMy map, version 2\nsolid x0 y0 x1 y1\n{clean}"))).unwrap();
    assert_eq!(written(&titled.value), clean);
    assert_eq!(titled.warnings.iter().map(Problem::line).collect::<Vec<_>>(), [Some(2)]);
}

#[test]
fn a_bad_map_is_refused_at_its_line_with_its_cause() {
    for (text, line, cause) in [
        ("l 0 0 1 1\n1 0 0 1 1", 1, "SOLID must be 1 or 0"),
        ("1 0 0 1 1\nThe end of it all", 2, "SOLID must be 1 or 0"),
        ("# note\r\n\r\n1 0 0 1e999 1", 3, "XMAX must be a finite number"),
        ("1 0 2 1 1", 1, "YMIN (2) is not below YMAX (1)"),
        ("1 0 0 1", 1, "ends before YMAX"),
        ("0,,0,9,9,1,1\n1 1 1 2 2", 1, "a field is empty"),
        ("0 1,2 3,4 5,6 7,8 1\n1 1 1 2 2", 1, "decimal mark or a separator"),
        ("1\t0\t0\t1,234\t5", 1, "decimal mark or a thousands mark"),
        ("0 0 0 9 9 -1", 1, "CHILD must be a box's number"),
        ("1 0 0 1 1\n0 0 0 9 9 0 4294967295", 2, "does not exist"),
        ("1 0 0 1 1\n0 0 0 9 9 2\n0 0 0 9 9 3\n0 0 0 9 9 0 2", 3, "box 2 contains itself"),
    ] {
        let problem = map_of(text).unwrap_err();
        assert!(problem.line() == Some(line) && problem.message().contains(cause), "{text:?}: {problem}");
    }
    for text in ["", "# nothing\n", "Only a title"] {
        assert!(map_of(text).unwrap_err().message().contains("has no box"));
    }
}

#[test]
fn a_slope_is_vertical_only_if_it_is_no_number() {
    let slope = |line: &str| read_shots(&Source::new("shots.txt", line)).ok().map(|loaded| loaded.value[0].slope());
    for word in ["Vertical", "Squirrel", "-", "—", "inf", "-inf", "NaN", "1e999", "∞"] {
        assert_eq!(slope(&format!("0 0 {word} 1")), Some(None), "{word}");
    }
    assert_eq!(
        [slope("0 0 −1 1"), slope("0;0;2,1;1"), slope("0,0,\"2,1\",1")],
        [-1.0, 2.1, 2.1].map(|v| Some(Some(v)))
    );
    for line in ["0 0 2,1 1", "0,0,2,1,1", "0 0 1/2 1", "0 0 1.2.3 1", "0 0 ½ 1", "0 0 - 1 1", "0,0,,1", "0 0 1 2"] {
        assert_eq!(slope(line), None, "{line}");
    }
}

#[test]
fn an_empty_shots_file_loads_with_a_warning() {
    let loaded = read_shots(&Source::new("shots.txt", "\n")).unwrap();
    assert!(loaded.value.is_empty() && loaded.warnings[0].message() == "shots.txt has no shot");
}

#[test]
fn a_deep_chain_and_shared_children_load() {
    let chain: String = (1..=100_000).map(|next| format!("0 0 0 1 1 {next} 100000\n")).collect();
    let map = map_of(&(chain + "1 0 0 1 1")).unwrap();
    assert_eq!((map.depth(100_000), map.stats().depth, map.sticking_out().count()), (100_000, 100_000, 0));
}

#[test]
fn pairs_come_in_order_whether_few_or_many() {
    let heap: String = (0..200).map(|k| format!("1 {} 0 {} 1\n", k * 7 % 100, k * 7 % 100 + 40)).collect();
    for text in [WAREHOUSE, &format!("0 0 0 1 1 1\n{heap}")] {
        let map = map_of(text).unwrap();
        let all = map.solids().flat_map(|a| map.solids().map(move |b| (a, b)));
        let wanted: Vec<_> = all.filter(|&(a, b)| a < b && map.rects()[a].intersects(&map.rects()[b])).collect();
        assert!(!wanted.is_empty() && map.pairs().eq(wanted));
    }
}

#[test]
fn stats_match_a_case_worked_by_hand() {
    let map = map_of("0 0 0 8 4 1 2\n0 0 0 5 4 3\n0 3 0 8 2 4\n1 0 0 1 4\n1 7 0 8 1").unwrap();
    let ray_cost = 1.0 + 2.0 + 9.0 / 12.0 + 7.0 / 12.0;
    let wanted = Stats {
        containers: 3,
        roots: 1,
        depth: 2,
        mean_fan_out: 4.0 / 3.0,
        max_fan_out: 2,
        overlap: 4.0 / 32.0,
        ray_cost,
        ray_steps: 1.0 + 9.0 / 12.0 + 7.0 / 12.0,
    };
    assert_eq!(map.stats(), wanted);
}
