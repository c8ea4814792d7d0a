//! The `carom map` commands.

use crate::common::command::{self, Run};
use crate::map::{WAREHOUSE, map_of};
use serde_json::{Value, json};
use std::io::{BufRead, BufReader};
use std::process::Stdio;

fn carom<'a>(arguments: impl IntoIterator<Item = &'a str>, input: &str) -> Run {
    Run::with_input(command::carom("").args(arguments), input)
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

#[test]
fn the_commands_give_the_answers_worked_out_in_exact_fractions() {
    let answers: Value = serde_json::from_str(include_str!("../cases/maps/answers.json")).unwrap();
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
        assert_eq!(json!([run.code, lines]), json!([case["exit"], case["stdout"]]), "{}", case["name"]);
        match case["error_at_line"].as_u64() {
            Some(line) => assert!(run.stderr.contains(&format!("{}:{line}:", map.1)) && run.stderr.contains("help:")),
            None => assert_eq!(run.stderr, ""),
        }
    }
}

#[test]
fn a_huge_answer_starts_at_once_and_a_closed_pipe_ends_it_quietly() {
    let (_file, name) = file_with(&"1 0 0 1 1\n".repeat(200_000));
    let mut command = command::carom("map pairs");
    let mut child = command.arg(&name).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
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
    assert_eq!((run.code.unwrap(), run.stdout.as_str()), (1, "Map Error: Box 3\nMap Error: Box 1\n"));
}

#[test]
fn build_keeps_every_solid_to_the_bit_under_one_correct_tree() {
    let text = format!("{WAREHOUSE}1 0.1 1e-300 0.30000000000000004 1e22\n");
    let ((_from, from), (_to, to)) = (file_with(&text), file_with(""));
    assert_eq!(map_command(&format!("build {from} --out {to}")).code.unwrap(), 0);
    let (old, new) = (map_of(&text).unwrap(), map_of(&std::fs::read_to_string(&to).unwrap()).unwrap());
    assert!(new.solids().eq(0..old.solids().len()));
    assert!(old.solids().zip(new.rects()).all(|(number, rect)| old.rects()[number] == *rect));
    let children: usize = (0..new.rects().len()).map(|number| new.children(number).len()).sum();
    assert_eq!((new.sticking_out().count(), new.stats().roots, children), (0, 1, new.rects().len() - 1));

    // In place, it goes ahead only if no comment would be lost.
    assert_eq!([&to, &from].map(|file| map_command(&format!("build {file} --out {file}")).code.unwrap()), [0, 1]);
    assert_eq!(std::fs::read_to_string(&from).unwrap(), text);
}

#[test]
fn every_command_copes_with_points_and_flat_boxes() {
    // Each has one pair, and the shot meets box 0 first.
    for rows in ["3,0,0,0\n3,0,0,0\n", "3,0,2,0\n5,0,0,0\n9,0,1,0\n", "3,-1,0,2\n3,1,0,0\n", "3,0,0,0\n3,0,4,4\n"] {
        let ((_map, map), (_built, built)) = (file_with(&format!("x,y,w,h\n{rows}")), file_with(""));
        let (_shots, shots) = file_with("0 0 0 1");
        // The second time, it saves over its own header.
        assert_eq!(
            [&map, &built].map(|from| map_command(&format!("build {from} --out {built}")).code.unwrap()),
            [0, 0]
        );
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
            run.code == Some(0) && run.stdout.ends_with(&format!(":\n{}", map_command(command).stdout)),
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
        assert!(run.code == Some(1) && run.stderr.contains("help:"), "{input:?}");
    }
}

#[test]
fn the_benchmark_counts_what_the_commands_find() {
    let run = carom(["bench", "map", "maps/warehouse.txt", "maps/warehouse-shots.txt", "--json"], "");
    let cases = run.json_lines();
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
