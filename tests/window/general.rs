//! Tests of the window's behaviour that is common to all views.

use super::desktop::{Desktop, PANEL_WIDTH, STATUS_BAR_HEIGHT};
use super::screenshot::Picture;

/// A table on which nothing moves. In set-up mode it has no cue either, and so looks as it is exported.
const STILL_TABLE: &str = r#"{"table": {"colour": "navy"}, "balls": [{"position": {"x": 100, "y": 100}}]}"#;

#[test]
fn keys_switch_between_the_views_and_quit() {
    let mut desktop = Desktop::new();
    desktop.open("--size 480x300");
    assert_eq!(desktop.title(), "carom: Pool");
    desktop.send("key space");
    let mut seen = vec![desktop.idle_view()];
    for (key, name) in [(2, "Bounce"), (3, "Boxes"), (4, "Scene"), (5, "Demo")] {
        desktop.send(&format!("key {key}"));
        desktop.wait_until(name, || desktop.title() == format!("carom: {name} (paused)"));
        desktop.wait_until("a new picture shows", || {
            seen.iter().all(|earlier| earlier.differences(&desktop.view()) > 5000)
        });
        let plain = desktop.idle_view();
        desktop.send("key b");
        desktop.wait_until("the BVH shows", || desktop.view().differences(&plain) > 300);
        desktop.send("key b");
        desktop.wait_until("the BVH goes", || desktop.view().differences(&plain) == 0);
        seen.push(plain);
    }
    desktop.send("key ctrl+q");
    assert!(desktop.exit_status().success());
}

#[test]
fn it_opens_the_folders_config_and_the_screenshot_is_the_export() {
    let mut desktop = Desktop::new();
    std::fs::write(desktop.path("config.json"), STILL_TABLE).unwrap();
    desktop.open("--size 640x400 --bvh");
    assert_eq!(desktop.title(), "carom: Pool, config.json");
    let exported = desktop.export("pool config.json --size 640x400 --bvh");
    desktop.send("key e");
    desktop.wait_until("it shows what is exported", || desktop.view().differences(&exported) == 0);
    desktop.send("key F12");
    desktop.wait_until("a screenshot is saved", || desktop.path("carom-1.png").exists());
    assert!(Picture::read(&desktop.path("carom-1.png")) == exported);
}

#[test]
fn pausing_stepping_and_resetting_land_on_the_exported_frames() {
    let mut desktop = Desktop::new();
    desktop.open("bounce -w 400");
    let first = desktop.view();
    assert_eq!((first.width, first.height), (400, 400));
    desktop.wait_until("the balls move", || desktop.view().differences(&first) > 1000);
    let (start, later) = (desktop.export("bounce -w 400"), desktop.export("bounce -w 400 --at 0.05"));
    desktop.send("key space r");
    desktop.wait_until("it is back at the start", || desktop.view().differences(&start) == 0);
    desktop.send("key period period period");
    desktop.wait_until("it is three steps on", || desktop.view().differences(&later) == 0);
}

#[test]
fn the_mouse_pans_and_zooms_and_f_fits_again() {
    let mut desktop = Desktop::new();
    let scene = r##"{"nodes": [{"name": "dot", "translate": [2, 0], "shape": "circle", "colour": "#ff00ff"}]}"##;
    std::fs::write(desktop.path("dot.json"), scene).unwrap();
    desktop.open("scene dot.json --size 900x700 --no-grid");
    let is_dot = |pixel: &&[u8; 3]| **pixel == [255, 0, 255];
    let (dot, size) = (|| desktop.view().find([255, 0, 255]), || desktop.view().pixels.iter().filter(is_dot).count());
    desktop.wait_until_idle();
    let ((x, y), area) = (dot().unwrap(), size());
    let is_near = |x0: u32, y0: u32| dot().is_some_and(|(x, y)| x.abs_diff(x0) <= 2 && y.abs_diff(y0) <= 2);
    desktop.drag(3, (100, 100), (40, 100));
    desktop.send("keydown shift");
    desktop.drag(1, (x - 60, y), (x - 60, y + 30));
    desktop.send("keyup shift");
    desktop.wait_until("it has panned", || is_near(x - 60, y + 30));
    assert_eq!(desktop.title(), "carom: Scene, dot.json", "Shift+drag edits nothing");
    desktop.send(&format!("mousemove {} {} click --repeat 3 4", PANEL_WIDTH + x - 60, y + 30));
    desktop.wait_until("it has zoomed about the cursor", || size() > 2 * area && is_near(x - 60, y + 30));
    desktop.wait_until_idle();
    desktop.send("key f");
    desktop.wait_until("it fits again", || is_near(x, y) && size().abs_diff(area) < area / 8);
}

#[test]
fn a_resized_window_fits_the_view_and_an_idle_one_uses_no_cpu() {
    let mut desktop = Desktop::new();
    std::fs::write(desktop.path("config.json"), STILL_TABLE).unwrap();
    desktop.open("--size 640x400");
    let exported = desktop.export("--size 500x450");
    desktop.send("key e");
    desktop.resize(1, 1);
    desktop.resize(PANEL_WIDTH + 500, 450 + STATUS_BAR_HEIGHT);
    desktop.wait_until("the view has its new size", || desktop.view().differences(&exported) == 0);
    desktop.wait_until_no_cpu_use();
}

#[test]
fn a_ball_can_be_flung() {
    let mut desktop = Desktop::new();
    desktop.open("bounce -n 1 -r 100 -w 400 --speed 0");
    let still = desktop.idle_view();
    let (x, y) = still.find([0xf2, 0xb8, 0x4b]).expect("the lit side of the ball");
    desktop.drag(1, (x, y), (x + 60, y + 60));
    desktop.send("mousemove 1699 999");
    desktop.wait_until("it moves", || desktop.view().differences(&still) > 10_000);
}
