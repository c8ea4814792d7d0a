//! The `carom` command, run as a user runs it.

mod bench;
mod map;
#[cfg(target_os = "linux")]
mod saving;
mod simulate;
mod views;
