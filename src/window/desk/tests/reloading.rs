//! Files that other programs write while the window shows them.

use super::{ONE_BALL, Office, three_balls};
use crate::files::{Problem, Source};
use crate::window::desk::watch::Watch;
use crate::window::recovery::Stamp;
use std::fs;
use std::sync::mpsc::channel;
use std::time::Duration;

/// A text that parses only if its last line is whole.
fn whole_lines(source: &Source) -> Result<usize, Problem> {
    source.text().ends_with('\n').then(|| source.text().lines().count()).ok_or_else(|| Problem::new("cut short"))
}

#[test]
#[cfg(target_os = "linux")]
fn nothing_is_read_while_a_slow_writer_has_the_file_open() {
    use std::io::Write;
    let folder = tempfile::tempdir().unwrap();
    let (path, (wake, woken)) = (folder.path().join("map.txt"), channel());
    fs::write(&path, "old\n").unwrap();
    let watch = Watch::start(path.clone(), Stamp::of(&path), whole_lines, move || _ = wake.send(()));
    let mut file = fs::File::create(&path).unwrap();
    // The first pause leaves a text that parses, and outlasts the wait for a file that has been closed.
    for (part, pause) in [("one\n", 1300), ("tw", 400), ("o\nthree\n", 0)] {
        file.write_all(part.as_bytes()).unwrap();
        assert!(woken.recv_timeout(Duration::from_millis(pause)).is_err());
    }
    drop(file);
    woken.recv_timeout(Duration::from_secs(60)).unwrap();
    assert_eq!(watch.take().unwrap().outcome, Ok(3));
}

#[test]
fn a_change_from_before_the_watch_began_is_read() {
    let folder = tempfile::tempdir().unwrap();
    let (path, (wake, woken)) = (folder.path().join("map.txt"), channel());
    fs::write(&path, "old\n").unwrap();
    let read_at = Stamp::of(&path);
    fs::write(&path, "one\ntwo\n").unwrap();
    let watch = Watch::start(path, read_at, whole_lines, move || _ = wake.send(()));
    woken.recv_timeout(Duration::from_secs(60)).unwrap();
    assert_eq!(watch.take().unwrap().outcome, Ok(2));
}

#[test]
fn an_edit_made_after_the_file_was_read_and_before_it_is_shown_is_kept() {
    let mut office = Office::open(ONE_BALL);
    let (path, (wake, woken)) = (office.path("a.json"), channel());
    let console = office.window.state_mut();
    let parser = console.stage.shown_document().unwrap().parser();
    let file = console.desk.files.values_mut().next().unwrap();
    file.watch = Watch::start(path.clone(), file.held, parser, move || _ = wake.send(()));
    crate::files::save(&path, |out| out.write_all(three_balls().as_bytes())).unwrap();
    woken.recv_timeout(Duration::from_secs(60)).unwrap();
    office.add_a_ball();
    office.until_it_says("has changed on disk");
    assert_eq!(office.balls(), 2);
}
