//! `carom map`.

mod answers;
mod menu;
mod output;

use super::{Failure, Outcome, warn};
use carom::files::map::{read_map, read_rect, read_shot, read_shots, would_drop, write_map};
use carom::files::{Problem, Source, check_replace, save};
use carom::map::{MAX_COUNT, Map, Shot};
use output::Output;
use std::io::Write;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
#[command(after_help = "A map has a box a line: SOLID XMIN YMIN XMAX YMAX CHILD...\n\
    A shots file has a ray a line: X Y SLOPE FORWARDS\n\
    Either may be a table with a header, such as x,y,width,height")]
pub struct Arguments {
    #[command(subcommand)]
    command: Command,

    /// Print the answer as JSON, with numbers at full precision
    #[arg(long, global = true)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Command {
    /// List the boxes of a map
    Print { map: PathBuf },
    /// List the rays of a shots file
    Shots { shots: PathBuf },
    /// Check that every child lies inside its parent, and exit 1 if one does not
    Check {
        map: PathBuf,
        /// Report every child that sticks out, not only the first
        #[arg(long)]
        all: bool,
    },
    /// Say whether two rectangles overlap or touch
    Overlap {
        #[command(flatten)]
        one: FirstRect,
        #[command(flatten)]
        other: SecondRect,
    },
    /// Say where a shot meets a rectangle
    Ray {
        #[command(flatten)]
        rect: FirstRect,
        #[command(flatten)]
        shot: ShotArguments,
    },
    /// List the pairs of solid boxes that overlap or touch
    Pairs { map: PathBuf },
    /// Fire every shot, and name the solid box that is hit most
    Fire {
        map: PathBuf,
        shots: PathBuf,
        /// Let each shot go on through every box in its way
        #[arg(long)]
        pierce: bool,
    },
    /// Compare the map's hierarchy with the one that `build` writes
    Stats { map: PathBuf },
    /// Write the solids in their order, then a good hierarchy over them
    Build {
        map: PathBuf,
        /// The map to write
        #[arg(long, value_name = "FILE")]
        out: PathBuf,
    },
    /// Choose one operation from a menu on stdin
    Menu {
        #[arg(requires = "shots")]
        map: Option<PathBuf>,
        shots: Option<PathBuf>,
    },
}

/// Declares arguments that are read as a line of a file would be. Each may start with a hyphen, as `-.5` does.
macro_rules! positional_args {
    ($name:ident, $label:literal, $($field:ident $value:literal $help:literal),+) => {
        #[derive(clap::Args)]
        struct $name {
            $(#[arg(allow_hyphen_values = true, value_name = $value, help = $help)] $field: String),+
        }

        impl $name {
            fn source(self) -> Source {
                Source::new($label, [$(self.$field),+].join(" "))
            }
        }
    };
}
positional_args!(FirstRect, "rectangle", x0 "X0" "Left", y0 "Y0" "Bottom", x1 "X1" "Right", y1 "Y1" "Top");
positional_args!(SecondRect, "second rectangle", x2 "X0" "The second's left", y2 "Y0" "Bottom", x3 "X1" "Right", y3 "Y1" "Top");
positional_args!(ShotArguments, "shot",
    x "X" "Where the shot starts",
    y "Y" "",
    slope "SLOPE" "A number, or `Vertical`",
    forwards "FORWARDS" "1 for towards +x (+y if vertical), or 0"
);

pub fn run(arguments: Arguments) -> Outcome {
    let mut out = Output::new(arguments.json);
    let outcome = answer(&mut out, arguments.command);
    let flushed = out.flush();
    outcome.and(flushed.map_err(Failure::from))
}

fn answer(out: &mut Output, command: Command) -> Outcome {
    match command {
        Command::Print { map } => answers::print(out, &load_map(&map)?)?,
        Command::Shots { shots } => answers::shots(out, &load_shots(&shots)?)?,
        Command::Check { map, all } => {
            answers::check(out, &load_map(&map)?, all)?.then_some(()).ok_or(Failure::Check)?
        }
        Command::Overlap { one, other } => {
            answers::overlap(out, &read_rect(&one.source())?, &read_rect(&other.source())?)?
        }
        Command::Ray { rect, shot } => answers::ray(out, &read_rect(&rect.source())?, &read_shot(&shot.source())?)?,
        Command::Pairs { map } => answers::pairs(out, &load_map(&map)?)?,
        Command::Fire { map, shots, pierce } => {
            answers::fire(out, &load_map(&map)?.volley(&load_shots(&shots)?, pierce))?
        }
        Command::Stats { map } => answers::stats(out, &load_map(&map)?)?,
        Command::Build { map, out: file } => answers::built(out, &build(&map, &file)?, &file.to_string_lossy())?,
        Command::Menu { map, shots } => menu::run(out, map, shots)?,
    }
    Ok(())
}

fn build(from: &Path, to: &Path) -> Outcome<Map> {
    let map = load_map(from)?.rebuilt();
    if map.rects().len() > MAX_COUNT {
        let problem = Problem::new("with a hierarchy, the map would pass the limit of 10 million boxes");
        return Err(problem.with_help("split it into maps of at most 8 million solids").into());
    }
    check_replace(to, would_drop)?;
    save(to, |file| write_map(&map, file))?;
    Ok(map)
}

pub fn load_map(path: &Path) -> Outcome<Map> {
    Ok(warn(read_map(&Source::read(path)?)?))
}

pub fn load_shots(path: &Path) -> Outcome<Vec<Shot>> {
    Ok(warn(read_shots(&Source::read(path)?)?))
}
