//! Playing with the real mouse.

use super::desktop::{Desktop, PANEL_WIDTH};

#[test]
fn aiming_pulling_back_and_letting_go_pots_a_ball() {
    let mut desktop = Desktop::new();
    // The magenta ball lies between the cue ball and the top side pocket. The cue starts aimed at the nearer, cyan one.
    let balls = r##"[{"position": {"x": 300, "y": 220}}, {"colour": "#ff00ff", "position": {"x": 300, "y": 60}},
        {"colour": "#00ffff", "position": {"x": 380, "y": 220}}]"##;
    std::fs::write(desktop.path("config.json"), format!(r#"{{"table": {{"friction": 1}}, "balls": {balls}}}"#))
        .unwrap();
    desktop.open("--size 800x600 --view -100,-150,700,450");
    let shows_colour = |colour: [u8; 3]| {
        desktop.view().pixels.iter().any(|pixel| (0..3).all(|at| pixel[at].abs_diff(colour[at]) < 50))
    };
    desktop.wait_until("the balls show", || shows_colour([255, 0, 255]) && shows_colour([0, 255, 255]));
    desktop.send(&format!("mousemove {} 210", PANEL_WIDTH + 400));
    desktop.drag(1, (400, 210), (400, 290));
    desktop.wait_until("the magenta ball is down", || !shows_colour([255, 0, 255]));
    desktop.send("key ctrl+z");
    desktop.wait_until("undo brings it back", || shows_colour([255, 0, 255]) && shows_colour([0, 255, 255]));
}

#[test]
fn a_game_saved_over_its_config_opens_as_it_was_and_racks_again() {
    let mut desktop = Desktop::new();
    // The cue starts aimed at the magenta ball, which lies in line with the top side pocket.
    let balls = r##"[{"position": {"x": 300, "y": 160}}, {"colour": "#ff00ff", "position": {"x": 300, "y": 60}},
        {"colour": "#00ffff", "position": {"x": 500, "y": 220}}]"##;
    let path = desktop.path("config.json");
    std::fs::write(&path, format!(r#"{{"table": {{"friction": 1}}, "balls": {balls}}}"#)).unwrap();
    let shows_colour = |desktop: &Desktop, colour: [u8; 3]| {
        desktop.view().pixels.iter().any(|pixel| (0..3).all(|at| pixel[at].abs_diff(colour[at]) < 50))
    };
    let is_potted = |desktop: &Desktop| !shows_colour(desktop, [255, 0, 255]) && shows_colour(desktop, [0, 255, 255]);
    desktop.open("--size 800x600");
    desktop.wait_until("the balls show", || shows_colour(&desktop, [255, 0, 255]));
    desktop.send("key Return");
    desktop.wait_until("the magenta ball is down", || is_potted(&desktop));
    desktop.send("key ctrl+s");
    desktop.wait_until("the game is saved", || std::fs::read_to_string(&path).unwrap().contains(r#""shots": 1"#));
    desktop.send("key ctrl+q");
    assert!(desktop.exit_status().success());

    desktop.open("--size 800x600");
    desktop.wait_until("it is still down", || is_potted(&desktop));
    desktop.send("key r");
    desktop.wait_until("racking again brings it back", || shows_colour(&desktop, [255, 0, 255]));
}
