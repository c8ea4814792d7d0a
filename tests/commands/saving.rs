//! Commands that cannot write, or must not. A shell sets up each case.

use crate::common::command::{Folder, Run};
use std::fs;
use std::process::Stdio;
use std::time::{Duration, Instant};

/// Each command that writes more than a few thousand bytes, without its last argument, and a file name for that
/// argument.
const WRITERS: [(&str, &str); 7] = [
    ("map build map.txt --out", "old.txt"),
    ("bounce -n 500 --save", "old.json"),
    ("simulate --events", "old.jsonl"),
    ("simulate --trace", "old.csv"),
    ("bounce --size 300x300 --out", "old.png"),
    ("bounce --size 300x300 --seconds 0.2 --out", "old.apng"),
    ("bounce --size 300x300 --seconds 0.2 --out", "old.gif"),
];

/// What an old file holds. It is blank, so that any format may replace it.
const OLD: &str = " \n";

/// A folder with a map, and a file called `old`.
fn folder_with(old: &str) -> Folder {
    let folder = Folder::with("map.txt", include_str!("../../maps/warehouse.txt"));
    folder.write(old, OLD);
    folder
}

#[track_caller]
fn assert_refused(folder: &Folder, script: &str, words: &str) {
    Run::of(&mut folder.shell(script)).assert_failure(1, words);
}

#[track_caller]
fn assert_untouched(folder: &Folder, old: &str) {
    assert_eq!(folder.read(old), OLD);
    assert_eq!(fs::read_dir(folder).unwrap().count(), 2, "writing {old} left a file behind");
}

#[test]
fn a_full_disk_or_a_read_only_file_is_an_error_that_leaves_the_old_file() {
    for (writer, old) in WRITERS {
        let folder = folder_with(old);
        // Past this limit a write fails, as it does on a full disk.
        let fill = format!("trap '' XFSZ; ulimit -f 4; $0 {writer} {old}");
        assert_refused(&folder, &fill, &format!("cannot write {old}: File too large"));
        assert_refused(&folder, &format!("chmod a-w {old}; $0 {writer} {old}"), "read-only");
        assert_untouched(&folder, old);
    }
}

#[test]
fn a_write_error_names_the_file_that_failed() {
    let folder = folder_with("old.txt");
    for (full, other) in [("--events", "--trace"), ("--trace", "--events")] {
        assert_refused(&folder, &format!("$0 simulate {full} /dev/full {other} old.txt"), "cannot write /dev/full");
        assert_untouched(&folder, "old.txt");
    }
}

#[test]
fn a_command_saves_over_its_own_file_but_not_over_what_it_does_not_understand() {
    let ball = r#""balls": [{"position": {"x": 50, "y": 50}}]"#;
    for (writer, kept, words) in [
        ("map build old --out", "1 0 0 1 1 # a crate".to_owned(), "old has comments"),
        ("map build map.txt --out", "My map\n1 0 0 1 1".to_owned(), "old has a title"),
        ("map build old --out", "name,x,y,w,h\ndoor,0,0,1,1".to_owned(), "old has a header"),
        ("map build map.txt --out", "0 0 1 1".to_owned(), "no valid map"),
        ("bounce --save", format!(r#"{{"author": "me", {ball}}}"#), "keys or pockets"),
        ("bounce --save", format!("// mine\n{{{ball}}}"), "no valid config"),
        ("bench scene --workload wide --n 9 --save", r#"{"nodes": [], "notes": 1}"#.to_owned(), "keys or characters"),
    ] {
        let folder = folder_with("old");
        let old = folder.path("old");
        fs::write(&old, &kept).unwrap();
        assert_refused(&folder, &format!("$0 {writer} old"), words);
        assert_eq!(fs::read_to_string(&old).unwrap(), kept);
        let again = format!(": > old && $0 {} old && $0 {writer} old", writer.replace("old", "map.txt"));
        let output = folder.shell(&again).output().unwrap();
        assert!(output.status.success() && fs::metadata(&old).unwrap().len() > 100, "{output:?}");
    }
}

#[test]
fn a_writer_that_is_killed_leaves_the_old_file_and_no_other() {
    let endless = [
        ("simulate --seconds 1e9 --trace", "old.csv", "INT"),
        ("bounce --size 300x300 --seconds 9999 --out", "old.gif", "KILL"),
    ];
    for (writer, old, signal) in endless {
        let (folder, start) = (folder_with(old), Instant::now());
        let mut child = folder.shell(&format!("exec $0 {writer} {old}")).stderr(Stdio::null()).spawn().unwrap();
        let has_started_writing = |file: fs::DirEntry| {
            file.path().read_link().is_ok_and(|path| path.starts_with(&folder))
                && fs::metadata(file.path()).is_ok_and(|it| it.len() > 0)
        };
        while !fs::read_dir(format!("/proc/{}/fd", child.id())).unwrap().flatten().any(has_started_writing) {
            assert!(start.elapsed() < Duration::from_secs(60), "{writer} never began");
            std::thread::sleep(Duration::from_millis(10));
        }
        // A test that runs as a background job passes on an ignored SIGINT, so SIGKILL follows.
        folder.shell(&format!("kill -{signal} {0}; sleep 0.1; kill -KILL {0}", child.id())).status().unwrap();
        assert_eq!(child.wait().unwrap().code(), None);
        assert_untouched(&folder, old);
    }
}

#[test]
fn a_save_keeps_a_link_and_the_permissions_and_adds_to_stdout() {
    let folder = folder_with("old.txt");
    let script = "set -e; chmod 640 old.txt; ln -s old.txt link; $0 map build map.txt --out link
        test -L link; test $(stat -c %a old.txt) = 640; $0 map check old.txt
        echo first > log; $0 simulate --seconds 0 --trace /dev/stdout >> log; head -2 log; grep -c at_rest log";
    let output = folder.shell(script).output().unwrap();
    assert_eq!(
        String::from_utf8_lossy(&output.stdout),
        "Map Correct\nfirst\ntime,ball,x,y,pocketed\n1\n",
        "{output:?}"
    );
}
