//! Prints benchmark results and progress.

use super::{Baseline, Case};
use crate::{Outcome, note};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use std::io::{Write, stdout};

/// Prints each case as soon as it is measured: as a line of JSON, or as a row of a table.
pub struct Report {
    json: bool,
    baseline: Option<Baseline>,
    /// The adapter that the section draws with, and how it is timed.
    device: Option<[String; 2]>,
    heading: String,
    bar: ProgressBar,
}

impl Report {
    pub fn new(json: bool, baseline: Option<Baseline>) -> Self {
        let style = ProgressStyle::with_template("{elapsed:>4} {bar:30} {pos}/{len} {wide_msg}");
        let bar = ProgressBar::new(0).with_style(style.expect("the template is valid"));
        Self { json, baseline, device: None, heading: String::new(), bar: bar.with_finish(ProgressFinish::AndClear) }
    }

    /// Starts a titled section of `steps` steps. `device` is the adapter and the timing method, if the section draws.
    pub fn section(&mut self, title: &str, steps: usize, device: Option<[String; 2]>) -> Outcome {
        let gap = if std::mem::take(&mut self.heading).is_empty() { "" } else { "\n" };
        let mut title = format!("{gap}{title}");
        if let Some([adapter, timing]) = &device {
            self.baseline.iter().try_for_each(|baseline| baseline.check_adapter(adapter))?;
            title += &format!("\nAdapter: {adapter}. GPU times: {timing}");
        }
        self.device = device;
        self.bar.set_length(steps as u64);
        self.bar.set_position(0);
        if self.json { Ok(()) } else { self.print(&title) }
    }

    /// Shows that the next step has begun, and returns a case of its name.
    pub fn step(&self, name: String) -> Case {
        self.bar.inc(1);
        self.bar.set_message(name.clone());
        Case::new(name)
    }

    /// Prints one case. A table gets a new heading whenever the columns change.
    pub fn case(&mut self, case: Case) -> Outcome {
        let mut case = case.json_only("threads", rayon::current_num_threads());
        if let Some([adapter, timing]) = &self.device {
            case = case.json_only("adapter", &**adapter).json_only("gpu_timing", &**timing);
        }
        if let Some(baseline) = &mut self.baseline {
            case = baseline.compare(case);
        }
        if self.json {
            return self.print(&case.json_line());
        }
        let [heading, row] = case.heading_and_row();
        if heading != self.heading {
            self.print(&heading)?;
            self.heading = heading;
        }
        self.print(&row)
    }

    /// Ends the run, and fails if it was slower than the baseline.
    pub fn finish(self) -> Outcome {
        drop(self.bar);
        Ok(self.baseline.iter().try_for_each(|baseline| baseline.conclusion().map(note))?)
    }

    fn print(&self, text: &str) -> Outcome {
        Ok(self.bar.suspend(|| writeln!(stdout(), "{text}"))?)
    }
}
