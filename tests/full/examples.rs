//! Runs the examples that open a window, which `cargo test` builds.

use crate::window::desktop::{Desktop, PANEL_WIDTH};
use crate::window::screenshot::Picture;
use std::process::Command;

const SUN: [u8; 3] = [0xf2, 0xb8, 0x4b];
const PLANET: [u8; 3] = [0x56, 0xb4, 0xe9];

fn start(example: &str) -> Desktop {
    let mut desktop = Desktop::new();
    desktop.start(Command::new(std::env::current_exe().unwrap().parent().unwrap().join("../examples").join(example)));
    desktop
}

/// How many pixels are clearly orange.
fn orange(picture: &Picture) -> usize {
    picture.pixels.iter().filter(|[r, _, b]| r.saturating_sub(*b) > 60).count()
}

#[test]
fn the_scatter_plot_pans_and_zooms() {
    let desktop = start("scatter");
    desktop.wait_until("the points are drawn", || orange(&desktop.view()) > 5000);
    desktop.drag(1, (100, 20), (100, 590));
    desktop.wait_until("they have left the window", || orange(&desktop.view()) == 0);
    desktop.send("mousemove 500 100 click --repeat 8 5");
    desktop.wait_until("zooming out has brought them back", || orange(&desktop.view()) > 0);
}

#[test]
fn carom_draws_inside_an_egui_program() {
    let desktop = start("egui");
    desktop.wait_until("the balls are drawn", || orange(&desktop.view()) > 5000);
    assert!(!desktop.stderr().contains("panicked"));
}

#[test]
fn a_users_own_view_moves_pauses_pans_zooms_and_is_saved_as_a_picture() {
    let desktop = start("view");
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
