use crate::cli::Outcome;
use serde_json::Value;
use std::io::{Write, stdout};

/// Prints each case as soon as it is measured: as a line of JSON, or as a row of a table.
pub struct Report {
    json: bool,
    heading: String,
}

impl Report {
    pub fn new(json: bool) -> Self {
        Self { json, heading: String::new() }
    }

    /// Prints one case. A table gets a new heading whenever the keys change.
    pub fn case(&mut self, fields: &[(&str, Value)]) -> Outcome {
        if self.json {
            let members: Vec<_> = fields.iter().map(|(key, value)| format!("{}:{value}", Value::from(*key))).collect();
            return Ok(writeln!(stdout(), "{{{}}}", members.join(","))?);
        }
        let column = |key: &str, text: &str| format!("{text:>width$}", width = key.len().max(12) + 2);
        let heading: String = fields.iter().map(|(key, _)| column(key, key)).collect();
        if heading != self.heading {
            writeln!(stdout(), "{}{heading}", if self.heading.is_empty() { "" } else { "\n" })?;
            self.heading = heading;
        }
        let row: String = fields.iter().map(|(key, value)| column(key, &cell(value))).collect();
        Ok(writeln!(stdout(), "{row}")?)
    }
}

fn cell(value: &Value) -> String {
    match (value, value.as_f64()) {
        (Value::String(text), _) => text.clone(),
        (_, Some(number)) if value.is_f64() && number != 0.0 && number.abs() < 1e-3 => format!("{number:.1e}"),
        (_, Some(number)) if value.is_f64() => format!("{number:.3}"),
        _ => value.to_string(),
    }
}
