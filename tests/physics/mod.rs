//! Tests of the ball engine.

pub mod jams;
mod models;
pub mod stress;
