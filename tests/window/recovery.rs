//! Unsaved edits survive however the window or the process ends.

use super::desktop::Desktop;
use carom::files::{Source, scene::read_scene};
use std::{fs, path::Path};

/// Opens a scene of one dot, and drags that one unit to the right.
pub fn open_with_an_edit(desktop: &mut Desktop) {
    let scene = r##"{"nodes": [{"name": "dot", "translate": [0, 0], "shape": "circle", "colour": "#ff00ff"}]}"##;
    fs::write(desktop.path("dot.json"), scene).unwrap();
    desktop.open("scene dot.json --size 400x300 --view -4,-3,4,3");
    desktop.drag(1, (200, 150), (250, 150));
    desktop.send("mousemove 1699 999");
    desktop.wait_until("it is edited", || desktop.title().ends_with('*'));
}

fn has_dot_at(path: &Path, x: f64) -> bool {
    let scene = read_scene(&Source::read(path).unwrap()).unwrap().value;
    (scene.world(scene.find("dot").unwrap()).translation.x - x).abs() < 0.01
}

pub fn has_the_edit(path: &Path) -> bool {
    has_dot_at(path, 1.0)
}

/// Whether there is one recovery copy, and it has the edit.
pub fn has_recovery_copy(desktop: &Desktop) -> bool {
    matches!(&desktop.recovery_copies()[..], [copy] if has_the_edit(copy))
}

/// Starts carom on another view, accepts the offer to restore, and saves.
fn restore_and_save(desktop: &mut Desktop) {
    desktop.open("boxes --size 500x300");
    desktop.send_each_when_idle(&["key Tab", "key Return"]);
    desktop.wait_until("the edits are back", || desktop.title() == "carom: Scene, dot.json*");
    desktop.send("key ctrl+s");
    desktop.wait_until("they are saved", || desktop.title() == "carom: Scene, dot.json");
}

#[test]
fn edits_survive_a_kill_while_the_window_is_hidden() {
    let mut desktop = Desktop::new();
    open_with_an_edit(&mut desktop);
    desktop.wait_until("the edit is copied", || has_recovery_copy(&desktop));
    // This edit follows the last copy so closely that its own copy is deferred until the window is hidden.
    desktop.drag(1, (250, 150), (300, 150));
    desktop.wait_until("it is drawn", || desktop.view().left(400).find([255, 0, 255]).is_some_and(|(x, _)| x > 280));
    desktop.set_hidden(true);
    desktop.wait_until("the next edit is copied", || has_dot_at(&desktop.recovery_copies()[0], 2.0));
    desktop.wait_until_no_cpu_use();
    desktop.kill();
    restore_and_save(&mut desktop);
    assert!(has_dot_at(&desktop.path("dot.json"), 2.0));
    desktop.wait_until("the copy is removed", || desktop.path("state/carom/recovery").read_dir().unwrap().count() == 0);
}

#[test]
fn edits_survive_losing_the_x_server() {
    let (mut desktop, mut next) = (Desktop::new(), Desktop::new());
    open_with_an_edit(&mut desktop);
    desktop.wait_until("the edit is copied", || has_recovery_copy(&desktop));
    desktop.kill_display();
    assert!(!desktop.exit_status().success() && !has_the_edit(&desktop.path("dot.json")));
    // The next run starts in another working folder.
    restore_and_save(next.set_env("XDG_STATE_HOME", desktop.path("state")));
    assert!(has_the_edit(&desktop.path("dot.json")) && !next.path("dot.json").exists());
}

#[test]
fn edits_survive_another_program_destroying_the_window() {
    let mut desktop = Desktop::new();
    open_with_an_edit(&mut desktop);
    desktop.wait_until("the edit is copied", || has_recovery_copy(&desktop));
    // With balls moving, carom is most likely in the middle of a frame, where winit panics.
    desktop.send("key 2");
    desktop.wait_until("the balls show", || desktop.title() == "carom: Bounce");
    desktop.destroy();
    assert!(matches!(desktop.exit_status().code(), Some(1 | 101)), "{}", desktop.stderr());
    assert!(has_recovery_copy(&desktop));
}

#[test]
fn edits_survive_losing_the_wayland_compositor() {
    let mut desktop = Desktop::wayland(900, 600);
    desktop.open("pool");
    desktop.send("key e");
    // A click counts once set-up mode is on.
    desktop.wait_until("a ball is added", || {
        desktop.drag(1, (200, 230), (200, 230));
        desktop.recovery_copies().len() == 1
    });
    desktop.kill_display();
    assert!(!desktop.exit_status().success() && desktop.recovery_copies().len() == 1);
    assert!(desktop.stderr().contains("edits to the config are kept"), "{}", desktop.stderr());
}
