//! `carom bench` as a user runs it. Nothing here depends on how fast the machine is.
#![cfg(all(feature = "cli", feature = "gpu"))]

use serde_json::{Value, json};
use std::process::Command;
use tempfile::TempDir;

const QUICK_MAP: &str = "map --threads 1 maps/map2.txt maps/shots.txt";
const QUICK_RENDER: &str = "render --threads 1 --workload dots --n 10 --seconds 0";

struct Run {
    code: Option<i32>,
    stdout: String,
    stderr: String,
}

impl Run {
    fn cases(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

/// Runs `carom bench`, with `@` in the arguments standing for `folder`.
fn bench(folder: &TempDir, arguments: &str, variables: &[(&str, &str)]) -> Run {
    let words = arguments.split_whitespace().map(|word| word.replace('@', folder.path().to_str().unwrap()));
    let mut command = Command::new(env!("CARGO_BIN_EXE_carom"));
    let output = command.arg("bench").args(words).envs(variables.iter().copied()).output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Run { code: output.status.code(), stdout, stderr }
}

/// Runs `arguments` against a baseline that holds `text`.
fn against(text: &str, arguments: &str) -> Run {
    let folder = TempDir::new().unwrap();
    std::fs::write(folder.path().join("run.json"), text).unwrap();
    bench(&folder, &format!("{arguments} --baseline @/run.json"), &[])
}

/// A run of `arguments` as it is saved, with `change` made to each case.
fn saved(arguments: &str, change: impl Fn(&mut Value)) -> String {
    let mut cases = bench(&TempDir::new().unwrap(), &format!("{arguments} --json"), &[]).cases();
    cases.iter_mut().for_each(change);
    cases.iter().map(|case| format!("{case}\n")).collect()
}

/// Each part takes some time, and none can outlast its frame.
fn assert_split(case: &Value, parts: &[&str]) {
    let ms = |key: String| case[&key].as_f64().unwrap_or_else(|| panic!("no {key} in {case}"));
    for part in parts {
        let (median, p99) = (ms(format!("{part}_ms")), ms(format!("{part}_p99_ms")));
        assert!(0.0 < median && median <= p99 && median <= ms("ms".into()) && p99 <= ms("p99_ms".into()), "{case}");
    }
}

#[test]
fn the_render_benchmark_draws_its_workloads() {
    let folder = TempDir::new().unwrap();
    let cases =
        bench(&folder, "render --workload dots,polygons --n 500 --seconds 0 --png @/frames --json", &[]).cases();
    // 500 shapes of mean brightness 159.5 that hardly overlap: discs of mean r² 0.31, and arrows of area 1.38 x 100.
    for (case, (name, area)) in cases.iter().zip([("dots", 0.974), ("polygons", 138.0)]) {
        let ink = 500.0 * area * 159.5 / (1920.0 * 1080.0);
        assert!(case["workload"] == name && case["n"] == 500);
        assert!((case["ink"].as_f64().unwrap() / ink - 1.0).abs() < 0.08, "{case}");
        assert!(folder.path().join(format!("frames/{name}-500-carom.png")).exists());
        assert_split(case, &["paint", "upload", "gpu"]);
    }
    assert_eq!(cases.len(), 2);
}

#[test]
fn real_frames_and_a_launch_are_split_into_their_parts() {
    let cases = bench(&TempDir::new().unwrap(), "frames --n 300 --zoom 1,4 --seconds 0 --json", &[]).cases();
    let shown: Vec<Value> = cases.iter().map(|case| json!([case["workload"], case["n"]])).collect();
    let expected = json!([
        ["pool", 16],
        ["bounce", 300],
        ["pan-1x", 300],
        ["pan-4x", 300],
        ["zoom", 300],
        ["scene", 300],
        ["launch", null]
    ]);
    assert_eq!(Value::from(shown), expected);
    cases.iter().for_each(|case| assert_split(case, &["simulate", "paint", "upload", "gpu"]));
}

#[test]
#[cfg(target_os = "linux")]
fn the_device_is_timed_through_opengl_too() {
    let run = bench(&TempDir::new().unwrap(), &format!("{QUICK_RENDER} --json"), &[("WGPU_BACKEND", "gl")]);
    assert!(run.cases()[0]["adapter"].as_str().unwrap().ends_with("on Gl"));
    assert_split(&run.cases()[0], &["gpu"]);
}

#[test]
fn more_steps_than_memory_holds_are_refused() {
    let run = bench(&TempDir::new().unwrap(), "physics --workload 10k-0.3 --seconds 1e300", &[]);
    assert!(run.code == Some(2) && run.stderr.contains("from 0 to 3600"), "{}", run.stderr);
}

#[test]
fn a_baseline_fails_a_run_only_if_that_is_slower() {
    let slow = against(&saved(QUICK_RENDER, |case| case["ms"] = json!(1e9)), QUICK_RENDER);
    assert!(slow.code == Some(0) && slow.stdout.contains("Adapter: ") && slow.stdout.ends_with("faster\n"));

    // One step has no scatter, and no machine steps 10,000 discs in no time.
    let step = "physics --workload 10k-0.3 --seconds 0";
    let instant = against(&saved(step, |case| case["ms_per_step"] = json!(0)), &format!("{step} --json"));
    assert!(instant.code == Some(1) && instant.cases()[0]["verdict"] == "slower");
    assert!(instant.stderr.contains("beyond the noise") && instant.stderr.contains("physics 10k-0.3"));
}

#[test]
fn a_baseline_that_cannot_be_compared_is_refused() {
    let map = saved(QUICK_MAP, |_| {});
    for (text, arguments, message) in [
        (String::new(), QUICK_MAP, "run.json holds no cases"),
        (format!("{}\n\nop ms\n", map.lines().next().unwrap()), QUICK_MAP, "run.json:3:1"),
        (r#"{"op":"build","ms":1}"#.into(), QUICK_MAP, "missing field `case`"),
        (map.repeat(2), QUICK_MAP, "is here twice"),
        (map.clone(), "shots --threads 3", "ran with --threads 1, and this run has 3"),
        (map.clone(), QUICK_RENDER, "no case in common"),
        (saved(QUICK_RENDER, |case| case["adapter"] = json!("Voodoo 2")), QUICK_RENDER, "was drawn by Voodoo 2"),
    ] {
        let run = against(&text, arguments);
        assert!(run.code == Some(1) && run.stderr.contains(message), "{message}: {}", run.stderr);
    }
}
