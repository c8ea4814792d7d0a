//! The engine's random tests, on many more seeds.

use crate::physics::{jams, stress};

#[test]
fn ten_thousand_breaks() {
    stress::random_breaks(0..10_000);
}

#[test]
fn three_thousand_worlds() {
    stress::random_worlds(0..3000);
}

#[test]
fn two_thousand_packed_tables() {
    jams::packed_tables(0..2000);
}
