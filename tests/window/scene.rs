//! The scene editor.

use super::desktop::{Desktop, PANEL_WIDTH};
use carom::files::{Source, scene::read_scene};
use carom::glam::dvec2;

/// An arm of two joints, bent at the elbow, with its hand at 2, 2.
const ARM: &str = r##"{"nodes": [
    {"name": "shoulder", "rotate": 0},
    {"name": "upper arm", "parent": "shoulder", "translate": [2, 0]},
    {"name": "elbow", "parent": "upper arm", "rotate": 90},
    {"name": "hand", "parent": "elbow", "translate": [2, 0], "shape": "circle", "colour": "#ff00ff"}
]}"##;

#[test]
fn an_arm_is_posed_renamed_undone_redone_and_saved() {
    let mut desktop = Desktop::new();
    std::fs::write(desktop.path("arm.json"), ARM).unwrap();
    // The panels add to the size, so a unit is 50 pixels and the origin is at 350, 250.
    desktop.open("scene arm.json --size 700x500 --no-grid");
    let hand_is_at = |x0: u32, y0: u32| {
        let mut view = desktop.view();
        // The inspector shows the colour too.
        view.pixels.chunks_mut(view.width as usize).for_each(|row| row[700..].fill([0; 3]));
        view.find([255, 0, 255]).is_some_and(|(x, y)| x.abs_diff(x0) <= 4 && y.abs_diff(y0) <= 4)
    };
    desktop.wait_until("the hand shows", || hand_is_at(450, 150));
    desktop.drag(1, (450, 150), (300, 100));
    desktop.wait_until("the hand has followed", || hand_is_at(300, 100) && desktop.title().ends_with("arm.json*"));
    desktop.send(&format!("mousemove {} 450 key ctrl+z", PANEL_WIDTH + 100));
    desktop
        .wait_until("one undo takes the drag back", || hand_is_at(450, 150) && desktop.title().ends_with("arm.json"));
    desktop.send("key ctrl+shift+z");
    desktop.wait_until("it is redone", || hand_is_at(300, 100));
    desktop.send_each_when_idle(&["key F2", "type fist", "key Return", "key ctrl+q"]);
    assert!(desktop.title().ends_with("arm.json*"), "it asks before it quits");
    desktop.send("key Escape");
    desktop.wait_until("the question has gone", || hand_is_at(300, 100));
    desktop.send("key ctrl+s");
    desktop.wait_until("it is saved", || desktop.title().ends_with("arm.json"));
    desktop.send("key ctrl+q");
    assert!(desktop.exit_status().success());

    let saved = read_scene(&Source::read(desktop.path("arm.json")).unwrap()).unwrap().value;
    assert!(saved.world(saved.find("fist").unwrap()).translation.distance(dvec2(-1.0, 3.0)) < 0.01);
}
