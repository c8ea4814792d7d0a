use super::Report;
use crate::cli::Outcome;

#[derive(clap::Args, Default)]
pub struct Arguments {}

pub fn run(_: Arguments, _: &mut Report) -> Outcome {
    Ok(())
}
