//! Maps and shots: the files as people write them, and the `carom map` commands.
#![cfg(feature = "cli")]

use carom::files::map::{read_map, read_shots, write_map};
use carom::files::{Problem, Source};
use carom::map::{Map, Stats};
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

const WAREHOUSE: &str = include_str!("../maps/warehouse.txt");

struct Run {
    exit: i32,
    stdout: String,
    stderr: String,
}

/// Runs carom in the crate's folder.
fn carom<'a>(arguments: impl IntoIterator<Item = &'a str>, input: &str) -> Run {
    let mut command = Command::new(env!("CARGO_BIN_EXE_carom"));
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Run { exit: output.status.code().unwrap(), stdout, stderr }
}

fn map_command(line: &str) -> Run {
    carom(["map"].into_iter().chain(line.split(' ')), "")
}

fn json_of(line: &str) -> Value {
    serde_json::from_str(&map_command(&format!("{line} --json")).stdout).unwrap()
}

fn file_with(text: &str) -> (tempfile::TempPath, String) {
    let path = tempfile::NamedTempFile::new().unwrap().into_temp_path();
    std::fs::write(&path, text).unwrap();
    let name = path.to_str().unwrap().to_owned();
    (path, name)
}

fn map_of(text: &str) -> Result<Map, Problem> {
    read_map(&Source::new("map.txt", text)).map(|loaded| loaded.value)
}

fn written(map: &Map) -> String {
    let mut text = Vec::new();
    write_map(map, &mut text).unwrap();
    String::from_utf8(text).unwrap()
}

#[test]
fn the_commands_give_the_answers_worked_out_in_exact_fractions() {
    let answers: Value = serde_json::from_str(include_str!("cases/maps/answers.json")).unwrap();
    let cases = answers["cases"].as_array().unwrap();
    assert_eq!(cases.len(), 41);
    for case in cases {
        let [map, shots] = ["MAP", "SHOTS"].map(|key| file_with(case[key].as_str().unwrap_or_default()));
        let arguments = case["args"].as_array().unwrap().iter().map(|argument| match argument.as_str().unwrap() {
            "MAP" => map.1.as_str(),
            "SHOTS" => shots.1.as_str(),
            other => other,
        });
        let run = carom(arguments, "");
        let lines: Vec<_> = run.stdout.lines().collect();
        assert_eq!(json!([run.exit, lines]), json!([case["exit"], case["stdout"]]), "{}", case["name"]);
        match case["error_at_line"].as_u64() {
            Some(line) => assert!(run.stderr.contains(&format!("{}:{line}:", map.1)) && run.stderr.contains("help:")),
            None => assert_eq!(run.stderr, ""),
        }
    }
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
fn a_huge_answer_starts_at_once_and_a_closed_pipe_ends_it_quietly() {
    let (_file, name) = file_with(&"1 0 0 1 1\n".repeat(200_000));
    let mut command = Command::new(env!("CARGO_BIN_EXE_carom"));
    let mut child =
        command.args(["map", "pairs", &name]).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let first = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((first.as_str(), output.status.code(), output.stderr.len()), ("Box 0 and Box 1 intersect.", Some(0), 0));
}

#[test]
fn every_command_answers_in_json() {
    let first =
        json!({"solid": false, "min": {"x": 0.0, "y": 0.0}, "max": {"x": 100.0, "y": 100.0}, "children": [1, 2]});
    assert_eq!(json_of("print maps/map3.txt")["boxes"][0], first);
    assert_eq!(
        json_of("shots maps/shots2.txt")["shots"][1],
        json!({"x": 1.5, "y": 0.0, "slope": null, "forwards": true})
    );
    assert_eq!(json_of("check maps/warehouse.txt"), json!({"correct": true, "errors": []}));
    assert_eq!(json_of("check maps/map2.txt"), json!({"correct": false, "errors": [{"box": 5, "parent": 0}]}));
    assert_eq!(json_of("overlap -1e3 -.5 1 1 1 1 2 2"), json!({"intersect": true}));
    assert_eq!(json_of("ray 5 1 6 100 0 3 5 1"), json!({"hit": true, "x": 5.0, "y": 28.0}));
    assert_eq!(json_of("ray 1e308 0 1.5e308 1 -1e308 0.5 0 1"), json!({"hit": true, "x": 1e308, "y": 0.5}));
    assert_eq!(json_of("ray 5 1 6 100 0 3 -inf 1"), json!({"hit": false}));
    assert_eq!(json_of("pairs maps/map2.txt"), json!({"pairs": [[1, 5], [2, 5], [3, 5], [4, 5], [5, 6]]}));
    let shots = json!([{"box": 1, "x": 2.0, "y": 1.0}, {"box": 1, "x": 1.5, "y": 1.0}, {"box": 1, "x": 1.0, "y": 1.2}, {"box": 4, "x": 90.0, "y": 0.5}]);
    for flag in ["", " --pierce"] {
        assert_eq!(
            json_of(&format!("fire maps/map1.txt maps/shots2.txt{flag}")),
            json!({"most_hit": 1, "shots": shots})
        );
    }
    assert_eq!(json_of("stats maps/map3.txt")["file"]["depth"], 2);
}

#[test]
fn check_all_lists_every_child_that_sticks_out() {
    let (_file, name) = file_with("0 0 0 4 4 3 1 2\n1 0 0 5 4\n1 0 0 4 4\n1 -1 0 1 1\n");
    let run = map_command(&format!("check {name} --all"));
    assert_eq!((run.exit, run.stdout.as_str()), (1, "Map Error: Box 3\nMap Error: Box 1\n"));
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

#[test]
fn build_keeps_every_solid_to_the_bit_under_one_correct_tree() {
    let text = format!("{WAREHOUSE}1 0.1 1e-300 0.30000000000000004 1e22\n");
    let ((_from, from), (_to, to)) = (file_with(&text), file_with(""));
    assert_eq!(map_command(&format!("build {from} --out {to}")).exit, 0);
    let (old, new) = (map_of(&text).unwrap(), map_of(&std::fs::read_to_string(&to).unwrap()).unwrap());
    assert!(new.solids().eq(0..old.solids().len()));
    assert!(old.solids().zip(new.rects()).all(|(number, rect)| old.rects()[number] == *rect));
    let children: usize = (0..new.rects().len()).map(|number| new.children(number).len()).sum();
    assert_eq!((new.sticking_out().count(), new.stats().roots, children), (0, 1, new.rects().len() - 1));

    // In place, it goes ahead only if no comment would be lost.
    assert_eq!([&to, &from].map(|file| map_command(&format!("build {file} --out {file}")).exit), [0, 1]);
    assert_eq!(std::fs::read_to_string(&from).unwrap(), text);
}

#[test]
fn every_command_copes_with_points_and_flat_boxes() {
    // Each has one pair, and the shot meets box 0 first.
    for rows in ["3,0,0,0\n3,0,0,0\n", "3,0,2,0\n5,0,0,0\n9,0,1,0\n", "3,-1,0,2\n3,1,0,0\n", "3,0,0,0\n3,0,4,4\n"] {
        let ((_map, map), (_built, built)) = (file_with(&format!("x,y,w,h\n{rows}")), file_with(""));
        let (_shots, shots) = file_with("0 0 0 1");
        // The second time, it saves over its own header.
        assert_eq!([&map, &built].map(|from| map_command(&format!("build {from} --out {built}")).exit), [0, 0]);
        for file in [&map, &built] {
            assert_eq!(json_of(&format!("pairs {file}")), json!({"pairs": [[0, 1]]}));
            assert_eq!(json_of(&format!("check {file}"))["correct"], true);
            assert_eq!(json_of(&format!("fire {file} {shots}"))["shots"], json!([{"box": 0, "x": 3.0, "y": 0.0}]));
            let ours = &json_of(&format!("stats {file}"))["carom"];
            assert_eq!([&ours["overlap"], &ours["ray_steps"]], [0.0, 1.0], "{rows}");
        }
    }
}

#[test]
fn the_menu_answers_as_the_commands_do() {
    for (input, command) in [
        ("1", "print maps/map2.txt"),
        ("2", "shots maps/shots.txt"),
        ("3", "check maps/map2.txt"),
        ("4\r\n0 0 10 10\r\n9,9,11,11\r\n", "overlap 0 0 10 10 9 9 11 11"),
        ("5 5 1\n6 100 0 3 5 1", "ray 5 1 6 100 0 3 5 1"),
        ("6", "pairs maps/map2.txt"),
        ("7", "fire maps/map2.txt maps/shots.txt"),
    ] {
        let run = carom(["map", "menu", "maps/map2.txt", "maps/shots.txt"], input);
        assert!(
            run.exit == 0 && run.stdout.ends_with(&format!(":\n{}", map_command(command).stdout)),
            "{}",
            run.stdout
        );
        assert!(!run.stdout.contains("filename"));
    }
    let run = carom(["map", "menu"], "maps/map1.txt\nmaps/shots.txt\n3\n");
    let questions =
        "\nPlease enter the map filename:\nPlease enter filename with the shots:\nMenu:\n1) Print the world";
    assert!(run.stdout.starts_with(" ____ _______") && run.stdout.contains(questions));
    assert!(run.stdout.ends_with("hit the most\nPlease enter choice:\nMap Correct\n"));
    for input in ["", "8\n", "4\n0 0 1\n", "5\n1 1 0 0\n"] {
        let run = carom(["map", "menu", "maps/map1.txt", "maps/shots.txt"], input);
        assert!(run.exit == 1 && run.stderr.contains("help:"), "{input:?}");
    }
}

#[test]
fn the_benchmark_counts_what_the_commands_find() {
    let run = carom(["bench", "map", "maps/warehouse.txt", "maps/warehouse-shots.txt", "--json"], "");
    let cases: Vec<Value> = run.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let case = |op: &str| cases.iter().find(|case| case["op"] == op).unwrap();
    let hits = json_of("fire maps/warehouse.txt maps/warehouse-shots.txt");
    for form in ["", "-batch"] {
        assert_eq!(case(&format!("pairs{form}"))["pairs"], map_of(WAREHOUSE).unwrap().pairs().count());
        assert_eq!(
            case(&format!("rays{form}"))["hits"],
            hits["shots"].as_array().unwrap().iter().filter(|hit| hit.is_object()).count()
        );
    }
    assert_eq!(case("queries")["id_sum"], case("queries-batch")["id_sum"]);
}
