//! The view commands with no display: pictures, flags and messages.

use crate::common::command::{Folder, Run};
use crate::common::pictures::read_png;
use serde_json::{Value, json};
use std::process::Command;

/// The width and RGBA pixels of what the command draws.
fn draw(folder: &Folder, arguments: &str, variables: &[(&str, &str)]) -> (usize, Vec<[u8; 4]>) {
    let mut command = folder.command(&format!("{arguments} --out out.png"));
    assert_eq!(Run::of(command.envs(variables.iter().copied())).assert_success().stdout, "");
    let (width, mut frames) = read_png(&folder.path("out.png"));
    (width, frames.remove(0).pixels)
}

#[test]
fn every_view_draws_from_an_empty_folder_and_shows_its_bvh() {
    let folder = Folder::new();
    for view in ["", "pool --game nine-ball", "bounce -n 99 -r 30", "boxes", "scene", "demo"] {
        let (width, plain) = draw(&folder, &format!("{view} --size 480x320 --no-grid --draw-path instanced"), &[]);
        assert_eq!((width, plain.len()), (480, 480 * 320));
        assert!(plain.iter().filter(|&&pixel| pixel != plain[0]).count() > 5000, "{view}");
        let (_, overlaid) = draw(&folder, &format!("{view} --size 480x320 --no-grid --bvh"), &[]);
        assert!(plain.iter().zip(overlaid).filter(|(a, b)| *a != b).count() > 500, "{view}");
    }
}

#[test]
fn the_view_size_and_background_flags_place_a_shape_exactly() {
    let scene = r#"{"nodes": [{"name": "a", "translate": [-1.5, 0.5], "shape": "square", "colour": "tomato"}]}"#;
    let (_, pixels) = draw(
        &Folder::with("a.json", scene),
        "scene a.json --size 60x20 --view -2,-1,2,1 --no-grid --background white",
        &[],
    );
    for (index, pixel) in pixels.into_iter().enumerate() {
        let inside = (10..20).contains(&(index % 60)) && index / 60 < 10;
        assert_eq!(pixel, if inside { [255, 99, 71, 255] } else { [255; 4] }, "pixel {index}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn opengl_draws_what_vulkan_does() {
    let folder = Folder::new();
    let [vulkan, gl] =
        ["vulkan", "gl"].map(|name| draw(&folder, "demo --at 1 --bvh --size 800x500", &[("WGPU_BACKEND", name)]).1);
    let worst = vulkan.as_flattened().iter().zip(gl.as_flattened()).map(|(a, b)| a.abs_diff(*b)).filter(|&off| off > 3);
    // The two may take a ball's derivatives from different neighbours.
    assert!(worst.count() < 200);
}

#[test]
fn errors_say_how_to_fix_the_command() {
    let folder = Folder::with("config.json", "{\n\"balls\": 3}");
    let no_driver = [("WGPU_BACKEND", "vulkan"), ("VK_ICD_FILENAMES", "none.json"), ("VK_DRIVER_FILES", "none.json")];
    let cases = [
        ("bounce", &[][..], 1, "--out"),
        ("demo --out a.png", &no_driver[..], 1, "mesa-vulkan-drivers"),
        ("--out a.png", &[], 1, "config.json:2"),
        ("scene missing.json --out a.png", &[], 1, "cannot read missing.json"),
        ("bounce --size 8x8 --out missing/a.png", &[], 1, "cannot write missing/a.png"),
        ("bounce -n 500 -r 30 --out a.png", &[], 1, "at most"),
        ("bounce -r -1 --out a.png", &[], 1, "radius"),
        ("demo --out a.jpg", &[], 2, ".png"),
        ("demo --out a.png --seconds 2", &[], 2, ".gif"),
        ("demo --fps 10", &[], 2, "--out"),
        ("scene --matrices --fps 10", &[], 2, "cannot be used with"),
        ("demo --out a.gif --seconds 0", &[], 2, "above 0"),
        ("demo --out a.gif --seconds 1e9", &[], 2, "1 million frames"),
        ("demo --out a.apng --fps 0.001", &[], 2, "0.01 to 90"),
        ("bounce --size 8x8 --out missing/a.gif", &[], 1, "cannot write missing/a.gif"),
        ("demo --size 20000x10", &[], 2, "16384"),
        ("demo --view 1,0,0,1", &[], 2, "minimum"),
        ("demo --at -1", &[], 2, "0 or more"),
        ("demo --background sunny", &[], 2, "CSS"),
        ("bonce", &[], 2, "bounce"),
    ];
    for (arguments, variables, code, words) in cases {
        Run::of(folder.command(arguments).envs(variables.iter().copied())).assert_failure(code, words);
    }
    assert!(!folder.path("a.png").exists());
}

#[cfg(unix)]
#[test]
fn bash_completes_commands_flags_and_values() {
    let script = Folder::new().run("completions bash").stdout;
    for (typed, offered) in [("bo", "bounce boxes"), ("map check --a", "--all"), ("solve --game n", "nine-ball")] {
        let complete = format!(
            "COMP_WORDS=(carom {typed}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
            _carom carom ${{COMP_WORDS[COMP_CWORD]}} ${{COMP_WORDS[COMP_CWORD - 1]}}; echo ${{COMPREPLY[*]}}"
        );
        let folder = Folder::with("script", format!("{script}\n{complete}"));
        let output = Command::new("bash").arg("script").current_dir(&folder).output().unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stdout).trim(), offered);
    }
}

#[test]
fn a_saved_bounce_is_a_frictionless_config_with_no_pockets() {
    let folder = Folder::new();
    folder.run("bounce -n 0 --save box.json").assert_failure(1, "needs a ball");
    folder.run("bounce -n 7 -r 11 -w 300 --seed 4 --save box.json").assert_success();
    let config: Value = serde_json::from_slice(&std::fs::read(folder.path("box.json")).unwrap()).unwrap();
    let (table, balls) = (&config["table"], config["balls"].as_array().unwrap());
    assert_eq!(
        (table["friction"].as_f64(), &table["pockets"], table["size"]["y"].as_f64()),
        (Some(0.0), &json!([]), Some(300.0))
    );
    assert!(balls.len() == 7 && balls.iter().all(|ball| ball["radius"].as_f64() == Some(11.0)));
    folder.run("simulate box.json --seconds 1").assert_success();
}

#[test]
fn matrices_print_by_rows_at_the_given_time() {
    let keys = r#"[{"time": 0, "value": 0}, {"time": 1, "value": 180}]"#;
    let nodes = format!(
        r#"{{"name": "torso", "translate": [0, 1]}}, {{"name": "\"arm\"", "parent": "torso", "rotate": 0, "keys": {keys}}}"#
    );
    let folder = Folder::with("a.json", format!(r#"{{"nodes": [{nodes}]}}"#));
    let matrices = folder.run("scene a.json --matrices --at 0.5").json();
    assert_eq!(matrices["torso"], json!([[1.0, 0.0, 0.0], [0.0, 1.0, 1.0], [0.0, 0.0, 1.0]]));
    assert_eq!(matrices["\"arm\""], json!([[0.0, -1.0, 0.0], [1.0, 0.0, 1.0], [0.0, 0.0, 1.0]]));
}
