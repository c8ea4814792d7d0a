//! `carom bench` as a user runs it. Nothing here depends on how fast the machine is.

use crate::common::command::{Folder, Run, carom};
use serde_json::{Value, json};

const QUICK_MAP: &str = "map --threads 1 maps/map2.txt maps/shots.txt";
const QUICK_RENDER: &str = "render --threads 1 --workload dots --n 10 --seconds 0";

fn bench(arguments: &str) -> Run {
    Run::of(carom("bench").args(arguments.split_whitespace()))
}

/// Runs `arguments` against a baseline that holds `text`.
fn bench_with_baseline(text: &str, arguments: &str) -> Run {
    let folder = Folder::with("run.json", text);
    Run::of(carom(&format!("bench {arguments} --baseline")).arg(folder.path("run.json")))
}

/// A run of `arguments` as it is saved, with `change` made to each case.
fn saved_run(arguments: &str, change: impl Fn(&mut Value)) -> String {
    let mut cases = bench(&format!("{arguments} --json")).json_lines();
    cases.iter_mut().for_each(change);
    cases.iter().map(|case| format!("{case}\n")).collect()
}

/// Each stage takes some time, and none can outlast its frame.
fn assert_stage_times(case: &Value, parts: &[&str]) {
    let ms = |key: String| case[&key].as_f64().unwrap_or_else(|| panic!("no {key} in {case}"));
    for part in parts {
        let (median, p99) = (ms(format!("{part}_ms")), ms(format!("{part}_p99_ms")));
        assert!(0.0 < median && median <= p99 && median <= ms("ms".into()) && p99 <= ms("p99_ms".into()), "{case}");
    }
}

#[test]
fn the_render_benchmark_draws_its_workloads() {
    let folder = Folder::new();
    let cases =
        folder.run("bench render --workload dots,polygons --n 500 --seconds 0 --png frames --json").json_lines();
    // 500 shapes of mean brightness 159.5 that hardly overlap: discs of mean r² 0.31, and arrows of area 1.38 x 100.
    for (case, (name, area)) in cases.iter().zip([("dots", 0.974), ("polygons", 138.0)]) {
        let ink = 500.0 * area * 159.5 / (1920.0 * 1080.0);
        assert!(case["workload"] == name && case["n"] == 500);
        assert!((case["ink"].as_f64().unwrap() / ink - 1.0).abs() < 0.08, "{case}");
        assert!(folder.path(&format!("frames/{name}-500-carom.png")).exists());
        assert_stage_times(case, &["paint", "upload", "gpu"]);
    }
    assert_eq!(cases.len(), 2);
}

#[test]
fn real_frames_and_a_launch_are_split_into_their_parts() {
    let cases = bench("frames --n 300 --zoom 1,4 --seconds 0 --json").json_lines();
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
    cases.iter().for_each(|case| assert_stage_times(case, &["simulate", "paint", "upload", "gpu"]));
}

#[test]
#[cfg(target_os = "linux")]
fn the_device_is_timed_through_opengl_too() {
    let run = Run::of(carom(&format!("bench {QUICK_RENDER} --json")).env("WGPU_BACKEND", "gl"));
    assert!(run.json_lines()[0]["adapter"].as_str().unwrap().ends_with("on Gl"));
    assert_stage_times(&run.json_lines()[0], &["gpu"]);
}

#[test]
fn more_steps_than_memory_holds_are_refused() {
    bench("physics --workload 10k-0.3 --seconds 1e300").assert_failure(2, "from 0 to 3600");
}

#[test]
fn a_baseline_fails_a_run_only_if_that_is_slower() {
    let slow = bench_with_baseline(&saved_run(QUICK_RENDER, |case| case["ms"] = json!(1e9)), QUICK_RENDER);
    assert!(slow.code == Some(0) && slow.stdout.contains("Adapter: ") && slow.stdout.ends_with("faster\n"));

    // One step has no noise, and no machine steps 10,000 discs in no time.
    let step = "physics --workload 10k-0.3 --seconds 0";
    let instant =
        bench_with_baseline(&saved_run(step, |case| case["ms_per_step"] = json!(0)), &format!("{step} --json"));
    assert!(instant.code == Some(1) && instant.json_lines()[0]["verdict"] == "slower");
    assert!(instant.stderr.contains("beyond the noise") && instant.stderr.contains("physics 10k-0.3"));
}

#[test]
fn a_baseline_that_cannot_be_compared_is_refused() {
    let map = saved_run(QUICK_MAP, |_| {});
    for (text, arguments, message) in [
        (String::new(), QUICK_MAP, "run.json holds no cases"),
        (format!("{}\n\nop ms\n", map.lines().next().unwrap()), QUICK_MAP, "run.json:3:1"),
        (r#"{"op":"build","ms":1}"#.into(), QUICK_MAP, "missing field `case`"),
        (map.repeat(2), QUICK_MAP, "is here twice"),
        (map.clone(), "shots --threads 3", "ran with --threads 1, and this run has 3"),
        (map.clone(), QUICK_RENDER, "no case in common"),
        (saved_run(QUICK_RENDER, |case| case["adapter"] = json!("Voodoo 2")), QUICK_RENDER, "was drawn by Voodoo 2"),
    ] {
        bench_with_baseline(&text, arguments).assert_failure(1, message);
    }
}
