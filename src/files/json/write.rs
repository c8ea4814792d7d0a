//! Writes JSON that people can read and diff: one ball, node or shot to a line.

use glam::{DVec2, DVec3};
use serde::Serialize;
use serde_json::ser::{CompactFormatter, Formatter, Serializer};
use std::io::{self, Write};

/// How a document is laid out.
#[derive(Clone, Copy, Debug, Default)]
pub struct Style {
    /// Whether each member of the outermost object gets a line.
    pub expands_root: bool,
    /// The keys whose lists and objects get a line for each member. All else stays on one line.
    pub expands: &'static [&'static str],
    /// Whether 2.0 is written as 2.
    pub trims_zero: bool,
}

impl Style {
    /// Writes `value` and a line end. Every number reads back to the last bit.
    pub fn write(self, value: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
        let formatter = StyledFormatter {
            style: self,
            open: Vec::new(),
            indent: 0,
            expands_next: self.expands_root,
            is_empty: true,
        };
        value.serialize(&mut Serializer::with_formatter(&mut *out, formatter))?;
        out.write_all(b"\n")
    }
}

/// A vector as `{"x": .., "y": ..}`.
#[derive(Serialize)]
pub struct Xy {
    x: f64,
    y: f64,
}

/// A spin as `{"x": .., "y": .., "z": ..}`.
#[derive(Serialize)]
pub struct Xyz {
    x: f64,
    y: f64,
    z: f64,
}

impl From<DVec2> for Xy {
    fn from(DVec2 { x, y }: DVec2) -> Self {
        Self { x, y }
    }
}

impl From<DVec3> for Xyz {
    fn from(DVec3 { x, y, z }: DVec3) -> Self {
        Self { x, y, z }
    }
}

/// Serialises the items of an iterator as a list, without collecting them.
pub struct List<I>(pub I);

impl<I: Iterator<Item: Serialize> + Clone> Serialize for List<I> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.clone())
    }
}

/// Serialises an iterator of keys and values as an object, in their order.
pub struct Object<I>(pub I);

impl<K: Serialize, V: Serialize, I: Iterator<Item = (K, V)> + Clone> Serialize for Object<I> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.clone())
    }
}

struct StyledFormatter {
    style: Style,
    /// Whether each list or object that is open is expanded, and how many are.
    open: Vec<bool>,
    indent: usize,
    /// Whether the last string was a key to expand.
    expands_next: bool,
    /// Whether the innermost one has had no member yet.
    is_empty: bool,
}

impl StyledFormatter {
    fn begin<W: Write + ?Sized>(&mut self, out: &mut W, bracket: &[u8]) -> io::Result<()> {
        self.open.push(self.expands_next);
        self.indent += usize::from(self.expands_next);
        self.is_empty = true;
        out.write_all(bracket)
    }

    fn begin_member<W: Write + ?Sized>(&mut self, out: &mut W, is_first: bool) -> io::Result<()> {
        (self.expands_next, self.is_empty) = (false, false);
        match (self.open.last() == Some(&true), is_first) {
            (true, true) => self.new_line(out),
            (true, false) => out.write_all(b",").and_then(|()| self.new_line(out)),
            (false, true) => Ok(()),
            (false, false) => out.write_all(b", "),
        }
    }

    fn end<W: Write + ?Sized>(&mut self, out: &mut W, bracket: &[u8]) -> io::Result<()> {
        let was_expanded = self.open.pop() == Some(true);
        self.indent -= usize::from(was_expanded);
        if !std::mem::take(&mut self.is_empty) && was_expanded {
            self.new_line(out)?;
        }
        out.write_all(bracket)
    }

    fn new_line<W: Write + ?Sized>(&self, out: &mut W) -> io::Result<()> {
        out.write_all(b"\n")?;
        (0..self.indent).try_for_each(|_| out.write_all(b"  "))
    }
}

impl Formatter for StyledFormatter {
    fn begin_array<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.begin(out, b"[")
    }

    fn begin_array_value<W: Write + ?Sized>(&mut self, out: &mut W, is_first: bool) -> io::Result<()> {
        self.begin_member(out, is_first)
    }

    fn end_array<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.end(out, b"]")
    }

    fn begin_object<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.begin(out, b"{")
    }

    fn begin_object_key<W: Write + ?Sized>(&mut self, out: &mut W, is_first: bool) -> io::Result<()> {
        self.begin_member(out, is_first)
    }

    fn begin_object_value<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        out.write_all(b": ")
    }

    fn end_object<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.end(out, b"}")
    }

    fn write_string_fragment<W: Write + ?Sized>(&mut self, out: &mut W, text: &str) -> io::Result<()> {
        self.expands_next = self.style.expands.contains(&text);
        out.write_all(text.as_bytes())
    }

    fn write_f64<W: Write + ?Sized>(&mut self, out: &mut W, number: f64) -> io::Result<()> {
        // Adding zero turns -0.0 into 0.0.
        let number = number + 0.0;
        if self.style.trims_zero && number.abs() < 1e15 && number == number.trunc() {
            CompactFormatter.write_i64(out, number as i64)
        } else {
            CompactFormatter.write_f64(out, number)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_named_keys_are_expanded() {
        let value = serde_json::json!({"a": "rows", "b": [[1.5, -0.0]], "c": {"rows": []}, "rows": [{"d": []}, 2.0]});
        let mut text = Vec::new();
        Style { expands_root: false, expands: &["rows"], trims_zero: true }.write(&value, &mut text).unwrap();
        let expected =
            "{\"a\": \"rows\", \"b\": [[1.5, 0]], \"c\": {\"rows\": []}, \"rows\": [\n  {\"d\": []},\n  2\n]}\n";
        assert_eq!(str::from_utf8(&text).unwrap(), expected);
    }
}
