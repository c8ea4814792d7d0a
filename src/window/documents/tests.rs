//! Tests of opening and saving, driven through the window's keys and dialogs, mostly on the pool view's config.

mod recovery;
mod reloading;

use crate::views::{BoxesView, PoolView};
use crate::views::{Pointer, View};
use crate::window::gui::Gui;
use egui::{Key, Modifiers};
use egui_kittest::{Harness, kittest::Queryable};
use std::time::{Duration, Instant};
use std::{fs, path::PathBuf};

const ONE_BALL: &str = r#"{"balls": [{"position": {"x": 50, "y": 50}}]}"#;

fn three_balls() -> String {
    format!(
        r#"{{"balls": [{}]}}"#,
        [50, 100, 150].map(|x| format!(r#"{{"position": {{"x": {x}, "y": 50}}}}"#)).join(",")
    )
}

struct TestApp {
    window: Harness<'static, Gui>,
    folder: tempfile::TempDir,
}

impl TestApp {
    /// A window that has opened a file with `text` in it, through the dialog.
    fn open(text: &str) -> Self {
        let mut app = Self { window: Gui::harness("Pool"), folder: tempfile::tempdir().unwrap() };
        fs::write(app.path("a.json"), text).unwrap();
        app.press_ctrl(Key::O);
        app.enter_name("a.json");
        assert_eq!(app.window.state_mut().title(), "carom: Pool, a.json");
        app
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn press_ctrl(&mut self, key: Key) {
        self.window.key_press_modifiers(Modifiers::COMMAND, key);
        self.window.run_steps(4);
    }

    fn enter_name(&mut self, name: &str) {
        self.window.state_mut().documents.typed_path = self.path(name).display().to_string();
        self.window.key_press(Key::Enter);
        self.window.run_steps(2);
        Gui::finish_loading(&mut self.window);
    }

    fn click(&mut self, label: &str) {
        self.window.get_all_by_label(label).last().unwrap().click();
        self.window.run_steps(2);
        Gui::finish_loading(&mut self.window);
    }

    fn add_a_ball(&mut self) {
        let (at, stage) = (glam::dvec2(200.0, 100.0), &mut self.window.state_mut().stage);
        let camera = stage.shown_camera();
        stage.view_mut::<PoolView>().unwrap().set_setting_up(true);
        [Pointer::Press(at), Pointer::Release(at)]
            .into_iter()
            .for_each(|pointer| stage.view_mut::<PoolView>().unwrap().point(pointer, &camera));
    }

    fn balls(&self) -> usize {
        self.window.state().stage.view::<PoolView>().unwrap().game().world().balls().len()
    }

    fn balls_in(&self, name: &str) -> usize {
        fs::read_to_string(self.path(name)).unwrap().matches("position").count()
    }

    fn wait_for_text(&mut self, message: &str) {
        let start = Instant::now();
        while self.window.query_by_label_contains(message).is_none() {
            assert!(start.elapsed() < Duration::from_secs(30), "it never said: {message}");
            std::thread::sleep(Duration::from_millis(20));
            self.window.run_steps(1);
        }
    }
}

#[test]
fn quitting_with_unsaved_edits_asks_and_saves() {
    let mut app = TestApp::open(ONE_BALL);
    app.add_a_ball();
    app.press_ctrl(Key::Q);
    app.click("Cancel");
    assert!(!app.window.state().documents.should_quit && app.balls_in("a.json") == 1);
    app.press_ctrl(Key::Q);
    app.click("Save");
    assert!(app.window.state().documents.should_quit && app.balls_in("a.json") == 2);
}

#[test]
fn opening_with_unsaved_edits_asks_first() {
    let mut app = TestApp::open(ONE_BALL);
    app.add_a_ball();
    app.press_ctrl(Key::O);
    app.enter_name("a.json");
    assert_eq!(app.balls(), 2);
    app.click("Discard");
    assert_eq!(app.balls(), 1);
}

#[test]
fn a_file_with_unknown_keys_is_not_saved_over() {
    let text = ONE_BALL.replacen('{', r#"{"level": 2, "#, 1);
    let mut app = TestApp::open(&text);
    app.add_a_ball();
    app.press_ctrl(Key::S);
    app.wait_for_text("Choose another name");
    app.enter_name("b.json");
    assert_eq!((fs::read_to_string(app.path("a.json")).unwrap(), app.balls_in("b.json")), (text, 2));
    assert_eq!(app.window.state_mut().title(), "carom: Pool, b.json");
}

#[test]
fn a_failed_save_keeps_the_edits_unsaved() {
    let mut app = TestApp::open(ONE_BALL);
    app.add_a_ball();
    app.click("Save as");
    app.enter_name("no such folder/b.json");
    app.wait_for_text("cannot write");
    assert!(app.window.state_mut().title().ends_with("a.json*"));
}

#[test]
fn a_changed_file_reloads_and_a_broken_one_keeps_the_table() {
    let mut app = TestApp::open(ONE_BALL);
    fs::write(app.path("a.json"), "{\n\"balls\": oops}").unwrap();
    app.wait_for_text("a.json:2");
    assert_eq!(app.balls(), 1);
    fs::write(app.path("a.json"), three_balls()).unwrap();
    app.wait_for_text("Reloaded");
    assert!(app.balls() == 3 && app.window.query_by_label_contains("a.json:2").is_none());
}

#[test]
fn a_change_on_disk_and_unsaved_edits_are_both_kept_until_the_user_chooses() {
    let mut app = TestApp::open(ONE_BALL);
    app.add_a_ball();
    fs::write(app.path("a.json"), three_balls()).unwrap();
    app.wait_for_text("has changed on disk");
    app.press_ctrl(Key::S);
    assert_eq!((app.balls(), app.balls_in("a.json")), (2, 3));
    app.click("Replace");
    assert_eq!(app.balls_in("a.json"), 2);
}

#[test]
fn a_changed_shots_file_reloads_and_a_broken_one_keeps_the_old_shots() {
    let mut app = TestApp { window: Gui::harness("Boxes"), folder: tempfile::tempdir().unwrap() };
    fs::write(app.path("shots.txt"), "0 0 1 1\n").unwrap();
    app.press_ctrl(Key::O);
    app.enter_name("shots.txt");
    for (text, message, shots) in
        [("0 0 1 1\n0 0 1 7\n", "shots.txt:2", 1), ("0 0 1 1\n0 0 2 1\n0 0 3 1\n", "Reloaded", 3)]
    {
        fs::write(app.path("shots.txt"), text).unwrap();
        app.wait_for_text(message);
        assert_eq!(app.window.state().stage.view::<BoxesView>().unwrap().shots().len(), shots);
    }
}
