//! `carom simulate`.

use super::values::{parse_positive, parse_seconds};
use super::{Failure, Outcome, table::TableOptions};
use carom::files::results::{write_event, write_state};
use carom::files::{Problem, save};
use carom::glam::DVec2;
use carom::physics::{Ball, Patience, World};
use carom::pool::{Config, Shot};
use indicatif::{ProgressBar, ProgressStyle};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// A run shows its progress once it has taken this long.
const PROGRESS_DELAY: Duration = Duration::from_millis(500);

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    table: TableOptions,

    /// How long to run in all [default: until nothing moves or spins]
    #[arg(long, value_name = "S", value_parser = parse_seconds, allow_negative_numbers = true)]
    seconds: Option<f64>,

    /// Strike the cue ball once the table is at rest; may be repeated. ANGLE is in degrees from +x towards +y, and SIDE
    /// and TOP are the tip's offset in radii
    #[arg(long, value_name = "ANGLE,SPEED[,SIDE,TOP]", allow_hyphen_values = true)]
    shot: Vec<Shot>,

    /// Write every event to FILE, as JSON Lines
    #[arg(long, value_name = "FILE")]
    events: Option<PathBuf>,

    /// Write every ball's position at each frame to FILE, as CSV
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,

    /// Frames a second in the trace
    #[arg(long, value_name = "N", default_value_t = 60.0, value_parser = parse_positive, allow_negative_numbers = true)]
    fps: f64,
}

pub fn run(arguments: Arguments) -> Outcome {
    check_outputs(&arguments)?;
    let mut config = arguments.table.load()?;
    config.world.record_events(arguments.events.is_some());
    with_output_file(arguments.events.as_deref(), |events| {
        with_output_file(arguments.trace.as_deref(), |trace| {
            let trace = trace.map(|out| Trace::start(out, arguments.fps)).transpose()?;
            Simulation { config: &mut config, events, trace, bar: progress_bar(arguments.seconds) }.play(&arguments)
        })
    })?;
    let mut out = BufWriter::new(io::stdout().lock());
    write_state(&config.world, &mut out)?;
    Ok(out.flush()?)
}

/// Refuses to write over the config, or two things to one file.
fn check_outputs(arguments: &Arguments) -> Outcome {
    let config = arguments.table.path();
    let named =
        [("the config", config), ("--events", arguments.events.as_deref()), ("--trace", arguments.trace.as_deref())];
    let resolve = |path: &Path| path.canonicalize().or_else(|_| std::path::absolute(path)).ok();
    let files: Vec<_> = named.into_iter().filter_map(|(name, path)| Some((name, resolve(path?)?))).collect();
    for (index, (name, path)) in files.iter().enumerate().filter(|(_, (_, path))| path.is_file() || !path.exists()) {
        if let Some((other, _)) = files[..index].iter().find(|(_, earlier)| earlier == path) {
            let problem = Problem::new(format!("{name} would write over {other}, {}", path.display()));
            return Err(problem.with_help("name another file").into());
        }
    }
    Ok(())
}

/// Runs `work` with the file at `path`, if there is one. The file is replaced only if the work succeeds.
fn with_output_file(path: Option<&Path>, work: impl FnOnce(Option<&mut dyn Write>) -> Outcome) -> Outcome {
    let Some(path) = path else { return work(None) };
    let mut stopped = None;
    let saved = save(path, |out| {
        let mut file = ErrorTrackingWriter { out, has_failed: false };
        match work(Some(&mut file)) {
            Ok(()) => Ok(()),
            Err(Failure::Output(error)) if file.has_failed && error.kind() != io::ErrorKind::BrokenPipe => Err(error),
            Err(failure) => {
                stopped = Some(failure);
                Err(io::ErrorKind::Interrupted.into())
            }
        }
    });
    stopped.map_or_else(|| Ok(saved?), Err)
}

/// Records whether a write failed, so that an error is blamed on the right one of two open files.
struct ErrorTrackingWriter<'a> {
    out: &'a mut dyn Write,
    has_failed: bool,
}

impl Write for ErrorTrackingWriter<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.out.write(bytes).inspect_err(|_| self.has_failed = true)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush().inspect_err(|_| self.has_failed = true)
    }
}

fn progress_bar(seconds: Option<f64>) -> ProgressBar {
    let template = if seconds.is_some() { "{bar:40} {msg}, {eta} left" } else { "{spinner} {msg}" };
    let style = ProgressStyle::with_template(template).expect("the templates are valid");
    ProgressBar::new(1000).with_style(style).with_finish(indicatif::ProgressFinish::AndClear)
}

/// A simulation under way, and what it writes as it goes.
struct Simulation<'a, 'b, 'c> {
    config: &'a mut Config,
    events: Option<&'b mut dyn Write>,
    trace: Option<Trace<'c>>,
    bar: ProgressBar,
}

impl Simulation<'_, '_, '_> {
    fn play(mut self, arguments: &Arguments) -> Outcome {
        let end = arguments.seconds.unwrap_or(f64::INFINITY);
        for (played, &shot) in arguments.shot.iter().enumerate() {
            self.advance(end, true)?;
            if !self.config.world.at_rest() {
                let message = format!("--seconds ran out after {played} of the {} shots", arguments.shot.len());
                super::note(Problem::new(message).into_warning());
                break;
            }
            self.config.strike(shot).map_err(Failure::because)?;
        }
        self.advance(end, arguments.seconds.is_none())?;
        Ok(self.trace.map_or(Ok(()), |mut trace| trace.finish(&self.config.world))?)
    }

    /// Runs to second `end`. With `until_rest`, stops early once the balls are at rest.
    fn advance(&mut self, end: f64, until_rest: bool) -> Outcome {
        let world = &mut self.config.world;
        if end.is_infinite() {
            world
                .will_rest()
                .map_err(|error| Problem::new(error.to_string()).with_help("give --seconds, or raise it"))?;
        }
        let (mut done, mut rest_limit) = (false, end.is_infinite().then(|| Patience::new(world)));
        loop {
            if let Some(out) = &mut self.events {
                world.drain_events().try_for_each(|event| write_event(&event, out))?;
            }
            if done || until_rest && world.at_rest() {
                return Ok(());
            }
            if let Some(rest_limit) = &mut rest_limit {
                let help = "give --seconds, or raise \"friction\"";
                rest_limit.check(world).map_err(|error| Problem::new(error.to_string()).with_help(help))?;
            }
            let target = self.trace.as_ref().map_or(end, |trace| trace.next_time().min(end));
            if world.step_towards(target) {
                done = target == end;
                if let Some(trace) = self.trace.as_mut().filter(|trace| trace.next_time() == target) {
                    trace.frame(world)?;
                }
            }
            if !self.bar.is_hidden() && self.bar.elapsed() > PROGRESS_DELAY {
                self.bar.set_position((1000.0 * world.time() / end) as u64);
                self.bar.set_message(format!("{:.1} s simulated", world.time()));
            }
        }
    }
}

/// The CSV of positions, a row for each ball at each frame.
struct Trace<'a> {
    out: &'a mut dyn Write,
    fps: f64,
    frames: u64,
    last_time: f64,
}

impl<'a> Trace<'a> {
    fn start(out: &'a mut dyn Write, fps: f64) -> io::Result<Self> {
        writeln!(out, "time,ball,x,y,pocketed")?;
        Ok(Self { out, fps, frames: 0, last_time: -1.0 })
    }

    fn next_time(&self) -> f64 {
        self.frames as f64 / self.fps
    }

    fn frame(&mut self, world: &World) -> io::Result<()> {
        (self.frames, self.last_time) = (self.frames + 1, world.time());
        for (index, Ball { position: DVec2 { x, y }, pocketed, .. }) in world.balls().enumerate() {
            writeln!(self.out, "{:?},{index},{x:?},{y:?},{}", self.last_time, u8::from(pocketed))?;
        }
        Ok(())
    }

    /// Adds the end state, if it falls between frames.
    fn finish(&mut self, world: &World) -> io::Result<()> {
        if world.time() > self.last_time { self.frame(world) } else { Ok(()) }
    }
}
