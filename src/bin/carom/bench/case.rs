//! The result of one benchmark case, as a line of JSON and as a row of a table.

#[cfg(feature = "gpu")]
use carom::bench::FrameTimes;
use carom::bench::Times;
use serde::Serializer;
use serde_json::Value;

/// The width of a table's column of medians with their 99th percentiles.
const TIMES_WIDTH: usize = 15;

pub struct Case {
    /// Identifies the case, in this run and in a baseline.
    pub name: String,
    /// The time to compare with a baseline, and its statistical noise.
    pub ms: f64,
    pub noise_ms: f64,
    members: Vec<(String, Value)>,
    /// Each column's heading and cell, padded alike.
    columns: Vec<[String; 2]>,
}

impl Case {
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), ms: f64::NAN, noise_ms: f64::NAN, members: Vec::new(), columns: Vec::new() }
    }

    /// Adds a value to both the JSON line and the table row.
    pub fn with(self, key: &str, value: impl Into<Value>) -> Self {
        let value = value.into();
        self.column(
            key,
            &cell(&value),
            if value.is_string() {
                13
            } else if key.ends_with("_sum") {
                12
            } else {
                9
            },
        )
        .json_only(key, value)
    }

    /// Adds a value to the JSON line only.
    pub fn json_only(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.members.push((key.into(), value.into()));
        self
    }

    /// Adds a column to the table row only.
    pub fn column(mut self, heading: &str, cell: &str, width: usize) -> Self {
        let width = 2 + width.max(heading.len());
        self.columns.push([heading, cell].map(|text| format!("{:>width$}", format!(" {text}"))));
        self
    }

    /// Adds the median of `times` as `ms`, the time to compare with a baseline.
    pub fn median(self, times: Times) -> Self {
        Self { ms: times.median, noise_ms: times.noise, ..self.times("ms", "", times) }
    }

    /// Adds the mean of `times` as the time to compare with a baseline, for work that varies from step to step.
    pub fn mean(self, key: &str, times: Times) -> Self {
        let case = self.with(key, times.mean).column("median (99%)", &median_and_p99(times), TIMES_WIDTH);
        let case = case.json_only("median_ms", times.median).json_only("p99_ms", times.p99);
        Self { ms: times.mean, noise_ms: times.noise, ..case }
    }

    /// Adds the total time of `frames`, and the time of each stage after the first `skipped`.
    #[cfg(feature = "gpu")]
    pub fn frames(self, frames: &[FrameTimes], skipped: usize) -> Self {
        let whole = self.median(Times::of(frames.iter().map(|frame| frame.total)));
        let parts = FrameTimes::PARTS.iter().enumerate().skip(skipped);
        let case = parts.fold(whole, |case, (part, name)| {
            let times = Times::of(frames.iter().map(|frame| frame.parts()[part]));
            case.times(name, &format!("{}_", name.to_lowercase()), times)
        });
        case.with("frames", frames.len())
    }

    fn times(self, heading: &str, prefix: &str, times: Times) -> Self {
        self.column(heading, &median_and_p99(times), TIMES_WIDTH)
            .json_only(&format!("{prefix}ms"), times.median)
            .json_only(&format!("{prefix}p99_ms"), times.p99)
    }

    /// A JSON object, with the keys in the order in which they were added.
    pub fn json_line(&self) -> String {
        let last = [("case".to_owned(), Value::from(&*self.name)), ("noise_ms".to_owned(), self.noise_ms.into())];
        let mut json_line = serde_json::Serializer::new(Vec::new());
        json_line.collect_map(self.members.iter().cloned().chain(last)).expect("it is in memory");
        String::from_utf8(json_line.into_inner()).expect("JSON is UTF-8")
    }

    /// The table's heading, and this case's row.
    pub fn heading_and_row(&self) -> [String; 2] {
        [0, 1].map(|line| self.columns.iter().map(|column| &*column[line]).collect())
    }
}

fn median_and_p99(times: Times) -> String {
    format!("{} ({})", format_number(times.median), format_number(times.p99))
}

/// A measured number, to about three significant digits.
pub fn format_number(number: f64) -> String {
    match number.abs() {
        0.0 => "0".into(),
        ..1e-3 => format!("{number:.1e}"),
        ..1.0 => format!("{number:.3}"),
        ..10.0 => format!("{number:.2}"),
        ..100.0 => format!("{number:.1}"),
        _ => format!("{number:.0}"),
    }
}

fn cell(value: &Value) -> String {
    match (value, value.as_f64()) {
        (Value::String(text), _) => text.clone(),
        (_, Some(number)) if value.is_f64() => format_number(number),
        _ => value.to_string(),
    }
}
