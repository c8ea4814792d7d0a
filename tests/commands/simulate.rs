//! `carom simulate` and the physics benchmarks, run as a user runs them.

use crate::common::command::Folder;
use serde_json::{Value, json};

fn with_config(config: &Value) -> Folder {
    Folder::with("config.json", config.to_string())
}

impl Folder {
    #[track_caller]
    fn json(&self, arguments: &str) -> Value {
        self.run(arguments).json()
    }

    #[track_caller]
    fn fails(&self, arguments: &str, code: i32, words: &str) {
        assert_eq!(self.run(arguments).assert_failure(code, words).stdout, "");
    }
}

fn one_ball(friction: f64) -> Value {
    json!({"table": {"friction": friction}, "balls": [{"position": {"x": 100, "y": 100}, "velocity": {"x": 50}}]})
}

#[test]
fn the_reference_cases_end_as_they_should() {
    for (text, count) in
        [(include_str!("../cases/pool/plain.json"), 13), (include_str!("../cases/pool/cloth.json"), 19)]
    {
        let file: Value = serde_json::from_str(text).unwrap();
        assert_eq!(file["cases"].as_array().unwrap().len(), count);
        for case in file["cases"].as_array().unwrap() {
            let seconds = case.get("seconds").map(|seconds| format!(" --seconds {seconds}")).unwrap_or_default();
            let end = with_config(&case["config"]).json(&format!("simulate config.json{seconds}"));
            let (name, expect) = (&case["name"], &case["expect"]);
            let assert_near = |value: &Value, expected: &Value| {
                let error = (value.as_f64().unwrap() - expected.as_f64().unwrap()).abs();
                assert!(error <= case["tolerance"].as_f64().unwrap(), "{name}: {value} is not {expected}");
            };
            for (list, key) in [("positions", "position"), ("velocities", "velocity")] {
                for (index, expected) in expect[list].as_array().into_iter().flatten().enumerate() {
                    assert_near(&end["balls"][index][key]["x"], &expected[0]);
                    assert_near(&end["balls"][index][key]["y"], &expected[1]);
                }
            }
            assert_near(&end["time"], expect.get("time").or(case.get("seconds")).unwrap_or(&end["time"]));
            assert_eq!(
                (&end["collisions"], &end["at_rest"]),
                (&expect["collisions"], &json!(seconds.is_empty())),
                "{name}"
            );
        }
    }
}

#[test]
fn with_no_argument_it_reads_config_json_or_the_built_in_config() {
    assert_eq!(Folder::new().json("simulate")["balls"].as_array().unwrap().len(), 16);
    let still = json!({"x": 0.0, "y": 0.0, "z": 0.0});
    let ball = json!({"position": {"x": 200.0, "y": 100.0}, "velocity": {"x": 50.0, "y": 0.0}, "spin": still, "pocketed": false});
    let expected = json!({"time": 2.0, "at_rest": false, "collisions": {"balls": 0, "cushions": 0}, "balls": [ball]});
    assert_eq!(with_config(&one_ball(0.0)).json("simulate --seconds 2"), expected);
}

#[test]
fn shots_run_in_order_and_writing_files_does_not_change_the_result() {
    let (folder, shots) = (Folder::new(), "simulate --game nine-ball --shot -135,2 --shot 0,8,-0.1,0.2");
    let end = folder.json(shots);
    assert_eq!(folder.json(&format!("{shots} --events e.jsonl --trace t.csv --fps 7")), end);

    let events: Vec<Value> = folder.read("e.jsonl").lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let count = |kind: &str| json!(events.iter().filter(|event| event["type"] == kind).count());
    assert_eq!(json!({"balls": count("ball"), "cushions": count("cushion")}), end["collisions"]);
    let from_outside = events.iter().filter(|event| ["strike", "place"].iter().any(|kind| event["type"] == *kind));
    assert!(from_outside.clone().map(|event| &event["type"]).eq(["strike", "place", "strike"]));
    assert!(from_outside.into_iter().all(|event| event["position"] == json!({"x": 0.635, "y": 0.635})));

    let (trace, last) = (folder.read("t.csv"), &end["balls"][9]["position"]);
    assert!(trace.starts_with("time,ball,x,y,pocketed\n0.0,0,0.635,0.635,0\n"));
    assert!(trace.lines().last().unwrap().starts_with(&format!("{},9,{},{},", end["time"], last["x"], last["y"])));
    assert_eq!(trace.lines().count(), 1 + 10 * (2 + (7.0 * end["time"].as_f64().unwrap()) as usize));
}

#[test]
fn seconds_keeps_running_after_the_balls_stop() {
    let folder = with_config(&one_ball(5.0));
    let end = folder.json("simulate --seconds 3 --trace t.csv --fps 2");
    assert_eq!((&end["time"], &end["at_rest"]), (&json!(3.0), &json!(true)));
    assert_eq!(folder.read("t.csv").lines().count(), 1 + 7);
}

#[test]
fn bad_arguments_are_refused_and_change_no_file() {
    let folder = with_config(&one_ball(0.0));
    folder.write("kept.csv", "kept");
    folder.fails("simulate --trace kept.csv", 1, "--seconds");
    folder.fails("simulate --seconds 1 --events ./config.json", 1, "would write over the config");
    folder.fails("simulate --seconds 1 --events new --trace new", 1, "would write over --events");
    folder.fails("simulate --seconds 1 --events missing/e.jsonl", 1, "cannot write missing/e.jsonl");
    folder.fails("simulate missing.json", 1, "cannot read missing.json");
    folder.fails("simulate --seconds -1", 2, "0 or more");
    folder.fails("simulate --shot 0,2,0.6,0", 2, "within 0.5");
    folder.fails("simulate --game snooker", 2, "eight-ball, nine-ball, classic");
    assert_eq!((folder.read("kept.csv"), folder.read("config.json")), ("kept".to_owned(), one_ball(0.0).to_string()));
}

#[test]
fn a_ball_that_never_stops_is_an_error_unless_it_is_pocketed() {
    let ball = |motion: &str, value: Value| json!([{"position": {"x": 100, "y": 100}, motion: value}]);
    for (table, balls) in [
        (json!({"friction": 1e-30}), ball("velocity", json!({"x": 50}))),
        (json!({}), ball("velocity", json!({"x": 1e30}))),
        (json!({"cloth": {"spin_decay": 1e-30}}), ball("spin", json!({"z": 50}))),
    ] {
        with_config(&json!({"table": table, "balls": balls})).fails("simulate", 1, "--seconds");
    }
    with_config(&one_ball(1e-30)).fails("simulate --trace t.csv", 1, "--seconds");
    let potted = json!({"table": {"friction": 1e-30}, "balls": ball("velocity", json!({"x": -50, "y": -50}))});
    let end: Value = serde_json::from_str(&with_config(&potted).run("simulate").assert_success().stdout).unwrap();
    assert_eq!(end["balls"][0]["pocketed"], true);
}

#[test]
fn balls_that_jam_in_a_channel_come_to_rest_apart() {
    let folder = with_config(&serde_json::from_str(include_str!("../cases/pool/jam.json")).unwrap());
    for (arguments, at_rest) in [("simulate --seconds 0.003", false), ("simulate", true)] {
        let end = folder.json(arguments);
        let impacts = ["balls", "cushions"].map(|kind| end["collisions"][kind].as_u64().unwrap());
        assert!(end["at_rest"] == at_rest && impacts[0] + impacts[1] < 100_000, "{end}");
        let centre = |ball: &Value| ["x", "y"].map(|axis| ball["position"][axis].as_f64().unwrap() / 0.028575);
        let centres: Vec<_> = end["balls"].as_array().unwrap().iter().map(centre).collect();
        for (index, [x, y]) in centres.iter().enumerate() {
            assert!((x - 4.0).abs() < 3.0 + 1e-11 && (y - 2.0).abs() < 1.0 + 1e-11, "{end}");
            assert!(centres[..index].iter().all(|other| (other[0] - x).hypot(other[1] - y) > 2.0 - 1e-11), "{end}");
        }
    }
}

#[test]
fn a_light_ball_by_a_cushion_turns_a_heavy_one_back_in_pi_million_impacts() {
    let light = json!({"position": {"x": 10.01, "y": 150}, "mass": 1, "radius": 10});
    let heavy = json!({"position": {"x": 100, "y": 150}, "velocity": {"x": -1}, "mass": 1e12, "radius": 10});
    let table = json!({"size": {"x": 600, "y": 300}, "friction": 0, "pockets": []});
    let end = with_config(&json!({"table": table, "balls": [light, heavy]})).json("simulate --seconds 200");
    assert_eq!(end["collisions"], json!({"balls": 1_570_796, "cushions": 1_570_796}));
    assert!((end["balls"][1]["velocity"]["x"].as_f64().unwrap() - 1.0).abs() < 1e-9);
}

#[test]
fn the_benchmark_prints_the_keys_that_scripts_read() {
    let folder = with_config(&one_ball(0.0));
    for (arguments, balls) in [("config.json", 1), ("--workload 10k-0.3", 10_000)] {
        let case = folder.json(&format!("bench physics {arguments} --seconds 0.1 --json"));
        assert!(case["balls"] == balls && case["steps"] == 6 && case["ms_per_step"].as_f64().unwrap() > 0.0);
        assert!(case["energy_drift"].as_f64().unwrap().abs() < 1e-12);
    }
}
