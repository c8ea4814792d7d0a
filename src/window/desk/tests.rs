//! The desk, driven through the window's keys and dialogs, on the pool view's config.

mod recovery;
mod reloading;

use crate::views::{BoxesView, PoolView};
use crate::views::{Pointer, View};
use crate::window::console::Console;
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

struct Office {
    window: Harness<'static, Console>,
    folder: tempfile::TempDir,
}

impl Office {
    /// A window that has opened a file with `text` in it, through the dialog.
    fn open(text: &str) -> Self {
        let mut office = Self { window: Console::harness("Pool"), folder: tempfile::tempdir().unwrap() };
        fs::write(office.path("a.json"), text).unwrap();
        office.command(Key::O);
        office.enter_name("a.json");
        assert_eq!(office.window.state_mut().title(), "carom: Pool, a.json");
        office
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn command(&mut self, key: Key) {
        self.window.key_press_modifiers(Modifiers::COMMAND, key);
        self.window.run_steps(4);
    }

    fn enter_name(&mut self, name: &str) {
        self.window.state_mut().desk.typed = self.path(name).display().to_string();
        self.window.key_press(Key::Enter);
        self.window.run_steps(2);
        Console::finish_loading(&mut self.window);
    }

    fn click(&mut self, label: &str) {
        self.window.get_all_by_label(label).last().unwrap().click();
        self.window.run_steps(2);
        Console::finish_loading(&mut self.window);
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

    fn until_it_says(&mut self, words: &str) {
        let start = Instant::now();
        while self.window.query_by_label_contains(words).is_none() {
            assert!(start.elapsed() < Duration::from_secs(30), "it never said: {words}");
            std::thread::sleep(Duration::from_millis(20));
            self.window.run_steps(1);
        }
    }
}

#[test]
fn quitting_over_edits_asks_and_saves() {
    let mut office = Office::open(ONE_BALL);
    office.add_a_ball();
    office.command(Key::Q);
    office.click("Cancel");
    assert!(!office.window.state().desk.may_quit && office.balls_in("a.json") == 1);
    office.command(Key::Q);
    office.click("Save");
    assert!(office.window.state().desk.may_quit && office.balls_in("a.json") == 2);
}

#[test]
fn opening_over_edits_asks_first() {
    let mut office = Office::open(ONE_BALL);
    office.add_a_ball();
    office.command(Key::O);
    office.enter_name("a.json");
    assert_eq!(office.balls(), 2);
    office.click("Discard");
    assert_eq!(office.balls(), 1);
}

#[test]
fn a_file_with_unknown_keys_is_not_saved_over() {
    let text = ONE_BALL.replacen('{', r#"{"level": 2, "#, 1);
    let mut office = Office::open(&text);
    office.add_a_ball();
    office.command(Key::S);
    office.until_it_says("Choose another name");
    office.enter_name("b.json");
    assert_eq!((fs::read_to_string(office.path("a.json")).unwrap(), office.balls_in("b.json")), (text, 2));
    assert_eq!(office.window.state_mut().title(), "carom: Pool, b.json");
}

#[test]
fn a_failed_save_keeps_the_edits_unsaved() {
    let mut office = Office::open(ONE_BALL);
    office.add_a_ball();
    office.click("Save as");
    office.enter_name("no such folder/b.json");
    office.until_it_says("cannot write");
    assert!(office.window.state_mut().title().ends_with("a.json*"));
}

#[test]
fn a_changed_file_reloads_and_a_broken_one_keeps_the_table() {
    let mut office = Office::open(ONE_BALL);
    fs::write(office.path("a.json"), "{\n\"balls\": oops}").unwrap();
    office.until_it_says("a.json:2");
    assert_eq!(office.balls(), 1);
    fs::write(office.path("a.json"), three_balls()).unwrap();
    office.until_it_says("Reloaded");
    assert!(office.balls() == 3 && office.window.query_by_label_contains("a.json:2").is_none());
}

#[test]
fn a_change_on_disk_loses_neither_itself_nor_the_edits_unasked() {
    let mut office = Office::open(ONE_BALL);
    office.add_a_ball();
    fs::write(office.path("a.json"), three_balls()).unwrap();
    office.until_it_says("has changed on disk");
    office.command(Key::S);
    assert_eq!((office.balls(), office.balls_in("a.json")), (2, 3));
    office.click("Replace");
    assert_eq!(office.balls_in("a.json"), 2);
}

#[test]
fn changed_shots_reload_and_broken_ones_stay() {
    let mut office = Office { window: Console::harness("Boxes"), folder: tempfile::tempdir().unwrap() };
    fs::write(office.path("shots.txt"), "0 0 1 1\n").unwrap();
    office.command(Key::O);
    office.enter_name("shots.txt");
    for (text, words, shots) in
        [("0 0 1 1\n0 0 1 7\n", "shots.txt:2", 1), ("0 0 1 1\n0 0 2 1\n0 0 3 1\n", "Reloaded", 3)]
    {
        fs::write(office.path("shots.txt"), text).unwrap();
        office.until_it_says(words);
        assert_eq!(office.window.state().stage.view::<BoxesView>().unwrap().shots().len(), shots);
    }
}
