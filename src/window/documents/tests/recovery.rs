//! Tests of recovery copies. Each harness represents one run of carom.

use super::{ONE_BALL, TestApp, three_balls};
use crate::files::Source;
use crate::views::{BoxesView, PoolView};
use crate::views::{Document, Pointer, Show, View};
use crate::window::gui::Gui;
use egui::Key;
use egui_kittest::kittest::Queryable;
use std::fs;
use std::path::PathBuf;
use std::time::{Duration, Instant};

const OFFER: &str = "Restore your edits?";

impl TestApp {
    /// A window with one unsaved edit, an added ball, whose recovery copy has been written.
    fn edited() -> Self {
        let mut app = Self::open(ONE_BALL);
        app.start_recovery(app.path("state"));
        app.add_a_ball();
        app.update(Instant::now());
        app.wait_for_copies(1);
        app
    }

    fn start_recovery(&mut self, folder: PathBuf) {
        let context = self.window.ctx.clone();
        self.window.state_mut().documents.start_recovery(Some(folder), &context);
        self.window.run_steps(3);
    }

    /// Runs a frame, and then updates the recovery copies as the event loop would.
    fn update(&mut self, now: Instant) -> Option<Instant> {
        self.window.step();
        let Gui { documents, stage, .. } = self.window.state_mut();
        documents.update_recovery(stage, now)
    }

    fn finish(&mut self) -> Option<String> {
        let Gui { documents, stage, .. } = self.window.state_mut();
        documents.finish_recovery(stage)
    }

    /// Exits without prompting, and starts a new run on the samples.
    fn restart(&mut self) {
        self.finish();
        self.window = Gui::harness("Boxes");
        self.start_recovery(self.path("state"));
    }

    fn files_in_state(&self) -> usize {
        fs::read_dir(self.path("state")).map_or(0, Iterator::count)
    }

    fn wait_for_copies(&self, count: usize) {
        let start = Instant::now();
        while self.files_in_state() != 2 * count {
            assert!(start.elapsed() < Duration::from_secs(30), "there never were {count} copies");
            std::thread::sleep(Duration::from_millis(5));
        }
    }

    fn shows_text(&self, message: &str) -> bool {
        self.window.query_all_by_label_contains(message).count() > 0
    }
}

#[test]
fn an_offer_names_the_file_and_age_and_can_be_put_off_or_discarded() {
    let mut app = TestApp::edited();
    app.finish();
    for entry in fs::read_dir(app.path("state")).unwrap() {
        let file = fs::File::options().write(true).open(entry.unwrap().path()).unwrap();
        file.set_modified(std::time::SystemTime::now() - Duration::from_secs(3 * 3600 + 60)).unwrap();
    }
    app.restart();
    assert!(app.shows_text(app.path("a.json").to_str().unwrap()) && app.shows_text("3 hours ago"));
    app.click("Later");
    assert!(!app.shows_text(OFFER));
    app.restart();
    app.click("Discard");
    assert_eq!((app.files_in_state(), app.balls_in("a.json")), (0, 1));
}

#[test]
fn restored_edits_are_unsaved_survive_another_exit_and_ask_before_replacing_a_changed_file() {
    let mut app = TestApp::edited();
    for _ in 0..2 {
        app.restart();
        app.click("Restore");
        assert_eq!((app.window.state_mut().title(), app.balls()), ("carom: Pool, a.json*".into(), 2));
    }
    app.finish();
    fs::write(app.path("a.json"), three_balls()).unwrap();
    app.restart();
    app.click("Restore");
    app.press_ctrl(Key::S);
    assert_eq!((app.balls_in("a.json"), app.files_in_state()), (3, 2));
    app.click("Replace");
    assert_eq!((app.finish(), app.balls_in("a.json"), app.files_in_state()), (None, 2, 0));
}

#[test]
fn a_live_copy_is_not_offered_and_an_orphan_is_offered_by_one_process_only() {
    let mut first = TestApp::edited();
    let state = first.path("state");
    let start = || {
        let mut other = TestApp::open(ONE_BALL);
        other.start_recovery(state.clone());
        other
    };
    let mut second = start();
    assert!(!second.shows_text(OFFER) && second.finish().is_none() && first.files_in_state() == 2);
    first.finish();
    let (third, fourth) = (start(), start());
    assert!(third.shows_text(OFFER) && !fourth.shows_text(OFFER));
}

#[test]
fn undoing_saving_and_discarding_each_remove_the_copy() {
    let mut app = TestApp::edited();
    for (key, answer) in [(Key::Z, None), (Key::Q, Some("Discard"))] {
        app.press_ctrl(key);
        answer.inspect(|answer| app.click(answer));
        app.update(Instant::now());
        app.wait_for_copies(0);
        app.add_a_ball();
        app.update(Instant::now());
        app.wait_for_copies(usize::from(answer.is_none()));
    }
    let mut app = TestApp::edited();
    app.press_ctrl(Key::S);
    app.update(Instant::now());
    app.wait_for_copies(0);
}

#[test]
fn every_kind_of_document_is_restored_after_a_clean_exit() {
    let mut app = TestApp::edited();
    let texts = |app: &mut TestApp| {
        [0, 2, 3].map(|view| {
            let (document, mut text) = (app.window.state_mut().stage.document(view).unwrap(), Vec::new());
            document.write(&mut text).unwrap();
            (text, document.edits().unsaved)
        })
    };
    let now = Instant::now();
    for (edit, corner) in [(0.0, 0.0), (4.0, 0.0), (0.0, 4.0)].into_iter().enumerate() {
        let stage = &mut app.window.state_mut().stage;
        let camera = stage.shown_camera();
        stage.view_mut::<BoxesView>().unwrap().move_box(0, glam::DVec2::ONE).unwrap();
        let scene = stage.view_mut::<crate::views::SceneView>().unwrap();
        if edit == 0 {
            scene.toggle_pen();
        }
        scene.point(Pointer::Press(corner.into()), &camera);
        app.update(now);
    }
    let before = texts(&mut app);
    app.restart();
    (0..3).for_each(|_| app.click("Restore"));
    assert!(texts(&mut app) == before && before.iter().all(|(_, unsaved)| *unsaved) && !app.shows_text(OFFER));
}

#[test]
fn an_edit_soon_after_a_copy_asks_for_a_wake_up_and_an_unchanged_map_for_none() {
    let mut app = TestApp::open(ONE_BALL);
    app.start_recovery(app.path("state"));
    let now = Instant::now();
    let edit = |app: &mut TestApp| {
        app.window.state_mut().stage.view_mut::<BoxesView>().unwrap().move_box(0, glam::DVec2::X).unwrap()
    };
    app.window.state_mut().stage.view_mut::<BoxesView>().unwrap().open(&Source::new("map.txt", "1 0 0 1 1")).unwrap();
    edit(&mut app);
    assert_eq!([app.update(now), app.update(now)], [None; 2]);
    edit(&mut app);
    let due = app.update(now).unwrap();
    assert!(due - now < Duration::from_secs(5) && app.update(due).is_none() && app.update(due).is_none());
    // Unlike `TestApp::finish`, this takes no last snapshot.
    app.window.state_mut().documents.recovery.take().unwrap().finish();
    let texts = fs::read_dir(app.path("state")).unwrap().map(|it| fs::read_to_string(it.unwrap().path()).unwrap());
    assert_eq!(texts.filter(|text| text == "1 2 0 3 1\n").count(), 1);
}

#[test]
fn a_second_copy_of_one_format_asks_before_it_replaces_the_first() {
    let mut app = TestApp::edited();
    app.restart();
    app.click("Later");
    app.window.state_mut().stage.show(Show::One(0));
    app.window.state_mut().stage.view_mut::<PoolView>().unwrap().open(&Source::new("b.json", three_balls())).unwrap();
    app.add_a_ball();
    app.restart();
    app.click("Restore");
    let restored = app.balls();
    app.click("Restore");
    app.click("Cancel");
    assert!(app.balls() == restored && app.shows_text(OFFER) && app.files_in_state() == 4);
    app.click("Restore");
    app.click("Discard");
    app.finish();
    assert_eq!((restored + app.balls(), app.files_in_state()), (2 + 4, 2));
}

#[test]
fn a_state_folder_that_cannot_be_written_gives_one_warning() {
    let mut app = TestApp::open(ONE_BALL);
    app.start_recovery(app.path("a.json/state"));
    app.add_a_ball();
    app.update(Instant::now());
    app.wait_for_text("no recovery copy");
    app.window.run_steps(3);
    app.click("Dismiss");
    app.update(Instant::now() + Duration::from_secs(5));
    app.window.run_steps(3);
    assert!(!app.shows_text("no recovery copy") && app.finish().unwrap().contains("could not be kept"));
}
