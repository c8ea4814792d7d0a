//! Recovery copies, with each harness standing for one run of carom.

use super::{ONE_BALL, Office, three_balls};
use crate::files::Source;
use crate::views::{BoxesView, PoolView};
use crate::views::{Document, Pointer, Show, View};
use crate::window::console::Console;
use egui::Key;
use egui_kittest::kittest::Queryable;
use std::fs;
use std::path::PathBuf;
use std::time::{Duration, Instant};

const OFFER: &str = "Restore your edits?";

impl Office {
    /// A window that keeps recovery copies, on a file to which a ball has been added and copied.
    fn edited() -> Self {
        let mut office = Self::open(ONE_BALL);
        office.start_recovery(office.path("state"));
        office.add_a_ball();
        office.update(Instant::now());
        office.until_copies(1);
        office
    }

    fn start_recovery(&mut self, folder: PathBuf) {
        let context = self.window.ctx.clone();
        self.window.state_mut().desk.start_recovery(Some(folder), &context);
        self.window.run_steps(3);
    }

    /// Runs a frame, and then what the event loop does after one.
    fn update(&mut self, now: Instant) -> Option<Instant> {
        self.window.step();
        let Console { desk, stage, .. } = self.window.state_mut();
        desk.update_recovery(stage, now)
    }

    fn finish(&mut self) -> Option<String> {
        let Console { desk, stage, .. } = self.window.state_mut();
        desk.finish_recovery(stage)
    }

    /// Ends this run with no question asked, and starts another on the samples.
    fn restart(&mut self) {
        self.finish();
        self.window = Console::harness("Boxes");
        self.start_recovery(self.path("state"));
    }

    fn files_in_state(&self) -> usize {
        fs::read_dir(self.path("state")).map_or(0, Iterator::count)
    }

    fn until_copies(&self, count: usize) {
        let start = Instant::now();
        while self.files_in_state() != 2 * count {
            assert!(start.elapsed() < Duration::from_secs(30), "there never were {count} copies");
            std::thread::sleep(Duration::from_millis(5));
        }
    }

    fn says(&self, words: &str) -> bool {
        self.window.query_all_by_label_contains(words).count() > 0
    }
}

#[test]
fn an_offer_names_the_file_and_age_and_can_be_put_off_or_discarded() {
    let mut office = Office::edited();
    office.finish();
    for entry in fs::read_dir(office.path("state")).unwrap() {
        let file = fs::File::options().write(true).open(entry.unwrap().path()).unwrap();
        file.set_modified(std::time::SystemTime::now() - Duration::from_secs(3 * 3600 + 60)).unwrap();
    }
    office.restart();
    assert!(office.says(office.path("a.json").to_str().unwrap()) && office.says("3 hours ago"));
    office.click("Later");
    assert!(!office.says(OFFER));
    office.restart();
    office.click("Discard");
    assert_eq!((office.files_in_state(), office.balls_in("a.json")), (0, 1));
}

#[test]
fn restored_edits_are_unsaved_outlive_another_end_and_ask_before_replacing_a_changed_file() {
    let mut office = Office::edited();
    for _ in 0..2 {
        office.restart();
        office.click("Restore");
        assert_eq!((office.window.state_mut().title(), office.balls()), ("carom: Pool, a.json*".into(), 2));
    }
    office.finish();
    fs::write(office.path("a.json"), three_balls()).unwrap();
    office.restart();
    office.click("Restore");
    office.command(Key::S);
    assert_eq!((office.balls_in("a.json"), office.files_in_state()), (3, 2));
    office.click("Replace");
    assert_eq!((office.finish(), office.balls_in("a.json"), office.files_in_state()), (None, 2, 0));
}

#[test]
fn a_running_caroms_copy_is_not_offered_and_an_orphan_is_offered_by_only_one() {
    let mut first = Office::edited();
    let state = first.path("state");
    let start = || {
        let mut other = Office::open(ONE_BALL);
        other.start_recovery(state.clone());
        other
    };
    let mut second = start();
    assert!(!second.says(OFFER) && second.finish().is_none() && first.files_in_state() == 2);
    first.finish();
    let (third, fourth) = (start(), start());
    assert!(third.says(OFFER) && !fourth.says(OFFER));
}

#[test]
fn undoing_saving_and_discarding_each_remove_the_copy() {
    let mut office = Office::edited();
    for (key, answer) in [(Key::Z, None), (Key::Q, Some("Discard"))] {
        office.command(key);
        answer.inspect(|answer| office.click(answer));
        office.update(Instant::now());
        office.until_copies(0);
        office.add_a_ball();
        office.update(Instant::now());
        office.until_copies(usize::from(answer.is_none()));
    }
    let mut office = Office::edited();
    office.command(Key::S);
    office.update(Instant::now());
    office.until_copies(0);
}

#[test]
fn every_kind_of_document_is_restored_as_it_was_at_an_orderly_end() {
    let mut office = Office::edited();
    let texts = |office: &mut Office| {
        [0, 2, 3].map(|view| {
            let (document, mut text) = (office.window.state_mut().stage.document(view).unwrap(), Vec::new());
            document.write(&mut text).unwrap();
            (text, document.edits().unsaved)
        })
    };
    let now = Instant::now();
    for (edit, corner) in [(0.0, 0.0), (4.0, 0.0), (0.0, 4.0)].into_iter().enumerate() {
        let stage = &mut office.window.state_mut().stage;
        let camera = stage.shown_camera();
        stage.view_mut::<BoxesView>().unwrap().move_box(0, glam::DVec2::ONE).unwrap();
        let scene = stage.view_mut::<crate::views::SceneView>().unwrap();
        if edit == 0 {
            scene.toggle_pen();
        }
        scene.point(Pointer::Press(corner.into()), &camera);
        office.update(now);
    }
    let before = texts(&mut office);
    office.restart();
    (0..3).for_each(|_| office.click("Restore"));
    assert!(texts(&mut office) == before && before.iter().all(|(_, unsaved)| *unsaved) && !office.says(OFFER));
}

#[test]
fn an_edit_soon_after_a_copy_asks_for_a_wake_up_and_an_unchanged_map_for_none() {
    let mut office = Office::open(ONE_BALL);
    office.start_recovery(office.path("state"));
    let now = Instant::now();
    let edit = |office: &mut Office| {
        office.window.state_mut().stage.view_mut::<BoxesView>().unwrap().move_box(0, glam::DVec2::X).unwrap()
    };
    office
        .window
        .state_mut()
        .stage
        .view_mut::<BoxesView>()
        .unwrap()
        .open(&Source::new("map.txt", "1 0 0 1 1"))
        .unwrap();
    edit(&mut office);
    assert_eq!([office.update(now), office.update(now)], [None; 2]);
    edit(&mut office);
    let due = office.update(now).unwrap();
    assert!(due - now < Duration::from_secs(5) && office.update(due).is_none() && office.update(due).is_none());
    // Unlike `Office::finish`, this takes no last snapshot.
    office.window.state_mut().desk.recovery.take().unwrap().finish();
    let texts = fs::read_dir(office.path("state")).unwrap().map(|it| fs::read_to_string(it.unwrap().path()).unwrap());
    assert_eq!(texts.filter(|text| text == "1 2 0 3 1\n").count(), 1);
}

#[test]
fn a_second_copy_of_one_format_asks_before_it_replaces_the_first() {
    let mut office = Office::edited();
    office.restart();
    office.click("Later");
    office.window.state_mut().stage.show(Show::One(0));
    office
        .window
        .state_mut()
        .stage
        .view_mut::<PoolView>()
        .unwrap()
        .open(&Source::new("b.json", three_balls()))
        .unwrap();
    office.add_a_ball();
    office.restart();
    office.click("Restore");
    let restored = office.balls();
    office.click("Restore");
    office.click("Cancel");
    assert!(office.balls() == restored && office.says(OFFER) && office.files_in_state() == 4);
    office.click("Restore");
    office.click("Discard");
    office.finish();
    assert_eq!((restored + office.balls(), office.files_in_state()), (2 + 4, 2));
}

#[test]
fn a_state_folder_that_cannot_be_written_gives_one_warning() {
    let mut office = Office::open(ONE_BALL);
    office.start_recovery(office.path("a.json/state"));
    office.add_a_ball();
    office.update(Instant::now());
    office.until_it_says("no recovery copy");
    office.window.run_steps(3);
    office.click("Dismiss");
    office.update(Instant::now() + Duration::from_secs(5));
    office.window.run_steps(3);
    assert!(!office.says("no recovery copy") && office.finish().unwrap().contains("could not be kept"));
}
