//! Input past the stated limits.

use crate::common::command::{Folder, Run};

#[test]
fn input_past_a_limit_is_refused_by_name_under_a_cap_on_memory() {
    let (folder, piped) = (Folder::new(), "/dev/stdin");
    let list = |key: &str, count: u32| format!("(echo '{{\"{key}\": ['; yes 0, | head -{count}; echo '0]}}')");
    for (script, message) in [
        ("truncate -s 2049M big; $0 map print big".to_owned(), "limit of 2 GiB"),
        ("$0 simulate /dev/zero".to_owned(), "not text"),
        ("yes '' | $0 map menu".to_owned(), "limit of 16 KiB"),
        (format!("yes '1 0 0 1 1' | head -10000001 | $0 map check {piped}"), "limit of 10 million boxes"),
        (format!("yes '0 0 1 1' | head -10000001 | $0 map shots {piped}"), "limit of 10 million shots"),
        (
            format!("{} | $0 simulate {piped}", list("balls", 10_000_000)),
            "\"balls\" has more items than the limit of 10 million",
        ),
        (
            format!("{} | $0 scene {piped} --matrices", list("nodes", 1_000_000)),
            "\"nodes\" has more items than the limit of 1 million",
        ),
    ] {
        Run::of(&mut folder.shell(&format!("ulimit -v 1500000; {script}"))).assert_failure(1, message);
    }
}
