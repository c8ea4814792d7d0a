//! The BVH debugger.

use super::desktop::{Desktop, PANEL_WIDTH};

/// Ten pixels to the unit, with the origin at the bottom left.
const VIEW: &str = "--size 800x500 --view 0,0,80,50 --no-grid";
const SOLID: [u8; 3] = [0x66, 0x75, 0x8f];

#[test]
fn a_box_is_dragged_and_saved_and_a_change_on_disk_is_shown_in_place() {
    let mut desktop = Desktop::new();
    let path = desktop.path("map.txt");
    std::fs::write(&path, "1 10 10 20 20.000000000000004\n").unwrap();
    desktop.open(&format!("boxes map.txt {VIEW}"));
    desktop.send(&format!("mousemove {} 350 click 1", PANEL_WIDTH + 150));
    desktop.wait_until("the box is selected", || desktop.view().find(SOLID).is_none());
    desktop.drag(1, (150, 350), (250, 350));
    desktop.wait_until("it has moved", || desktop.title().ends_with('*'));
    desktop.send("key ctrl+s");
    desktop.wait_until("it is saved", || std::fs::read_to_string(&path).unwrap() == "1 20 10 30 20.000000000000004\n");
    std::fs::write(&path, "1 0 0 10 10\n1 40 0 50 10\n").unwrap();
    desktop.wait_until("the new boxes show through the old camera", || desktop.view().find(SOLID) == Some((249, 449)));
}

#[test]
fn the_layer_flags_make_the_same_picture_in_the_window_and_in_a_file() {
    let mut desktop = Desktop::new();
    let plain = desktop.export("boxes --size 640x400");
    let all = "--layers solids,pairs,hits --pierce --heat --depth 1..2 --ray -5,30,0.1,1 --step 3";
    for flags in all.split("--").skip(1).filter(|flag| !flag.starts_with("step")).chain(["isolate 5", "query 0,0,9,9"])
    {
        assert!(desktop.export(&format!("boxes --size 640x400 --{flags}")).differences(&plain) > 300, "{flags}");
    }
    let exported = desktop.export(&format!("boxes --size 640x400 {all}"));
    desktop.open(&format!("boxes --size 640x400 {all}"));
    desktop.wait_until("the window shows the export", || desktop.view().differences(&exported) == 0);
}

#[test]
fn the_window_responds_while_a_file_is_slow_to_open() {
    let mut desktop = Desktop::new();
    let pipe = desktop.path("pipe");
    assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    desktop.open(&format!("boxes {VIEW}"));
    let plain = desktop.idle_view();
    desktop.send_each_when_idle(&["key ctrl+o", "type pipe"]);
    desktop.send("key Return");
    // This returns once carom has begun to read, and its read lasts until this is dropped.
    let _writer = std::fs::File::create(&pipe).unwrap();
    desktop.wait_until("a dialog shows", || desktop.view().differences(&plain) > 5000);
    desktop.wait_until("Escape has closed it", || {
        desktop.send("key Escape");
        desktop.idle_view().differences(&plain) == 0
    });
    desktop.send("key 4");
    desktop.wait_until("keys work again", || desktop.title() == "carom: Scene");
}
