//! The slow tests. `scripts/test` leaves them out unless it is given `--full`.

mod driver_failures;
// Declared so that rustfmt and clippy see it.
mod examples;
mod flaky_driver;
mod limits;
mod stress;
