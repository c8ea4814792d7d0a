//! `carom bounce`.

use super::ViewOptions;
use crate::{Failure, Outcome};
use carom::files::config::{would_drop, write_config};
use carom::files::{check_replace, save};
use carom::physics::Crowd;
use carom::views::BounceView;
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Arguments {
    /// How many balls
    #[arg(short = 'n', long, default_value_t = Crowd::default().count)]
    count: usize,

    /// Their radius [default: 30, or less to keep the box at most half covered]
    #[arg(short, long)]
    radius: Option<f64>,

    /// The side of the box, and of the view in pixels
    #[arg(short, long, value_name = "SIZE", default_value_t = Crowd::default().size)]
    width: f64,

    /// The largest radius over the smallest
    #[arg(long, default_value_t = Crowd::default().spread)]
    spread: f64,

    /// Their root mean square speed [default: 150, or less for a large crowd]
    #[arg(long)]
    speed: Option<f64>,

    /// The same seed gives the same balls
    #[arg(long, value_name = "N", default_value_t = Crowd::default().seed)]
    seed: u64,

    /// Write the start as a config, and exit
    #[arg(long, value_name = "CONFIG", conflicts_with = "ExportOptions")]
    save: Option<PathBuf>,

    #[command(flatten)]
    options: ViewOptions,
}

pub fn run(Arguments { count, radius, width, spread, speed, seed, save: path, options }: Arguments) -> Outcome {
    let crowd = Crowd { count, radius, size: width, spread, seed, ..Crowd::default() };
    let crowd = Crowd { speed: speed.unwrap_or_else(|| crowd.default_speed()), ..crowd };
    let bounce = BounceView::new(crowd).map_err(Failure::because)?;
    match path {
        Some(_) if count == 0 => Err(Failure::because("a config needs a ball: give -n 1 or more")),
        Some(path) => {
            check_replace(&path, would_drop)?;
            Ok(save(path, |out| write_config(&bounce.to_config(), out))?)
        }
        None => options.show(bounce, None),
    }
}
