//! One measured thing, as a line of JSON and as a row of a table.

#[cfg(feature = "gpu")]
use carom::bench::FrameTimes;
use carom::bench::Times;
use serde::Serializer;
use serde_json::Value;

/// The width of a table's column of medians with their 99th percentiles.
const TIMES_WIDTH: usize = 15;

pub struct Case {
    /// What tells it from every other, in this run and in a baseline.
    pub name: String,
    /// The time that a baseline is held to, and how far off that may be by chance.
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

    /// Adds a key to both the line and the row.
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
        .unlisted(key, value)
    }

    /// Adds a key to the line alone.
    pub fn unlisted(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.members.push((key.into(), value.into()));
        self
    }

    /// Adds a column to the row alone.
    pub fn column(mut self, heading: &str, cell: &str, width: usize) -> Self {
        let width = 2 + width.max(heading.len());
        self.columns.push([heading, cell].map(|text| format!("{:>width$}", format!(" {text}"))));
        self
    }

    /// Adds the median of `times` as `ms`, the time that counts.
    pub fn median(self, times: Times) -> Self {
        Self { ms: times.median, noise_ms: times.noise, ..self.times("ms", "", times) }
    }

    /// Adds the mean of `times` as the time that counts, for work that comes unevenly.
    pub fn mean(self, key: &str, times: Times) -> Self {
        let case = self.with(key, times.mean).column("median (99%)", &pair(times), TIMES_WIDTH);
        let case = case.unlisted("median_ms", times.median).unlisted("p99_ms", times.p99);
        Self { ms: times.mean, noise_ms: times.noise, ..case }
    }

    /// Adds the time of `frames`, and of their parts but the first `skipped`.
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
        self.column(heading, &pair(times), TIMES_WIDTH)
            .unlisted(&format!("{prefix}ms"), times.median)
            .unlisted(&format!("{prefix}p99_ms"), times.p99)
    }

    /// A JSON object, with the keys in the order in which they were added.
    pub fn line(&self) -> String {
        let last = [("case".to_owned(), Value::from(&*self.name)), ("noise_ms".to_owned(), self.noise_ms.into())];
        let mut line = serde_json::Serializer::new(Vec::new());
        line.collect_map(self.members.iter().cloned().chain(last)).expect("it is in memory");
        String::from_utf8(line.into_inner()).expect("JSON is UTF-8")
    }

    /// The table's heading, and this case's row.
    pub fn heading_and_row(&self) -> [String; 2] {
        [0, 1].map(|line| self.columns.iter().map(|column| &*column[line]).collect())
    }
}

fn pair(times: Times) -> String {
    format!("{} ({})", figure(times.median), figure(times.p99))
}

/// A measured number, to about three significant digits.
pub fn figure(number: f64) -> String {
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
        (_, Some(number)) if value.is_f64() => figure(number),
        _ => value.to_string(),
    }
}
