//! Tests of reloading files that other programs write while they are open.

use super::{ONE_BALL, TestApp, three_balls};
use crate::files::{Problem, Source};
use crate::window::documents::watcher::FileWatcher;
use crate::window::recovery::Fingerprint;
use std::fs;
use std::sync::mpsc::channel;
use std::time::Duration;

/// A parser that counts lines, and fails unless the text ends with a newline.
fn count_complete_lines(source: &Source) -> Result<usize, Problem> {
    source.text().ends_with('\n').then(|| source.text().lines().count()).ok_or_else(|| Problem::new("cut short"))
}

#[test]
#[cfg(target_os = "linux")]
fn nothing_is_read_while_a_slow_writer_has_the_file_open() {
    use std::io::Write;
    let folder = tempfile::tempdir().unwrap();
    let (path, (wake, woken)) = (folder.path().join("map.txt"), channel());
    fs::write(&path, "old\n").unwrap();
    let watcher =
        FileWatcher::start(path.clone(), Fingerprint::of(&path), count_complete_lines, move || _ = wake.send(()));
    let mut file = fs::File::create(&path).unwrap();
    // The first pause leaves a text that parses, and outlasts the wait for a file that has been closed.
    for (part, pause) in [("one\n", 1300), ("tw", 400), ("o\nthree\n", 0)] {
        file.write_all(part.as_bytes()).unwrap();
        assert!(woken.recv_timeout(Duration::from_millis(pause)).is_err());
    }
    drop(file);
    woken.recv_timeout(Duration::from_secs(60)).unwrap();
    assert_eq!(watcher.take().unwrap().outcome, Ok(3));
}

#[test]
fn a_change_from_before_the_watch_began_is_read() {
    let folder = tempfile::tempdir().unwrap();
    let (path, (wake, woken)) = (folder.path().join("map.txt"), channel());
    fs::write(&path, "old\n").unwrap();
    let read_at = Fingerprint::of(&path);
    fs::write(&path, "one\ntwo\n").unwrap();
    let watcher = FileWatcher::start(path, read_at, count_complete_lines, move || _ = wake.send(()));
    woken.recv_timeout(Duration::from_secs(60)).unwrap();
    assert_eq!(watcher.take().unwrap().outcome, Ok(2));
}

#[test]
fn an_edit_made_after_the_file_was_read_and_before_it_is_shown_is_kept() {
    let mut app = TestApp::open(ONE_BALL);
    let (path, (wake, woken)) = (app.path("a.json"), channel());
    let gui = app.window.state_mut();
    let parser = gui.stage.shown_document().unwrap().parser();
    let file = gui.documents.files.values_mut().next().unwrap();
    file.watcher = FileWatcher::start(path.clone(), file.loaded_fingerprint, parser, move || _ = wake.send(()));
    crate::files::save(&path, |out| out.write_all(three_balls().as_bytes())).unwrap();
    woken.recv_timeout(Duration::from_secs(60)).unwrap();
    app.add_a_ball();
    app.wait_for_text("has changed on disk");
    assert_eq!(app.balls(), 2);
}
