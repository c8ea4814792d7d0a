//! Runs `examples/view.rs`, which `cargo test` builds, in a real window.

use crate::window::desktop::{Desktop, PANEL_WIDTH};
use crate::window::screenshot::Picture;
use std::process::Command;

const SUN: [u8; 3] = [0xf2, 0xb8, 0x4b];
const PLANET: [u8; 3] = [0x56, 0xb4, 0xe9];

#[test]
fn a_users_own_view_moves_pauses_pans_zooms_and_is_saved_as_a_picture() {
    let mut desktop = Desktop::new();
    desktop.start(Command::new(std::env::current_exe().unwrap().parent().unwrap().join("../examples/view")));
    desktop.wait_until("the planet has risen", || desktop.view().find(PLANET).is_some_and(|(_, y)| y < 330));
    desktop.send("key space");
    desktop.wait_until("it is paused", || desktop.title() == "carom: Orbit (paused)");
    let (x, y) = desktop.idle_view().find(SUN).unwrap();
    let area = || desktop.view().pixels.iter().filter(|&&pixel| pixel == SUN).count();
    let before = area();
    desktop.drag(3, (100, 100), (160, 100));
    desktop.wait_until("it has panned", || desktop.view().find(SUN) == Some((x + 60, y)));
    desktop.send(&format!("mousemove {} {y} click --repeat 3 4", PANEL_WIDTH + x + 60));
    desktop.wait_until("it has zoomed", || area() > 2 * before);
    desktop.send_each_when_idle(&["key F12"]);
    desktop.wait_until("a screenshot is saved", || desktop.path("carom-1.png").exists());
    assert_eq!(Picture::read(&desktop.path("carom-1.png")).differences(&desktop.view()), 0);
}
