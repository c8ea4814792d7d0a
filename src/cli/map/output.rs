//! Buffered stdout, with numbers formatted quickly enough that printing keeps up with the queries.

use serde::Serialize;
use std::io::{self, StdoutLock, Write};

/// How many bytes are gathered for one write.
const BATCH: usize = 1 << 16;

/// Where a map command's answer goes.
pub struct Output {
    /// Whether the user asked for JSON.
    pub json: bool,
    pending: Vec<u8>,
    stdout: StdoutLock<'static>,
}

impl Output {
    pub fn new(json: bool) -> Self {
        Self { json, pending: Vec::with_capacity(2 * BATCH), stdout: io::stdout().lock() }
    }

    #[inline]
    pub fn text(&mut self, text: &str) -> &mut Self {
        self.pending.extend_from_slice(text.as_bytes());
        self
    }

    #[inline]
    pub fn whole(&mut self, number: usize) -> &mut Self {
        self.text(itoa::Buffer::new().format(number))
    }

    /// Adds a number with two decimals.
    #[inline]
    pub fn real(&mut self, number: f64) -> &mut Self {
        push_two_decimals(&mut self.pending, number);
        self
    }

    /// Adds `(x,y)`.
    #[inline]
    pub fn point(&mut self, point: glam::DVec2) -> &mut Self {
        self.text("(").real(point.x).text(",").real(point.y).text(")")
    }

    /// Adds a value as JSON.
    #[inline]
    pub fn value(&mut self, value: impl Serialize) -> io::Result<&mut Self> {
        serde_json::to_writer(&mut self.pending, &value)?;
        Ok(self)
    }

    /// Ends a JSON object with the member `key`, a list that is written as `items` yields it.
    pub fn last_member(&mut self, key: &str, items: impl Iterator<Item: Serialize>) -> io::Result<()> {
        self.value(key)?.text(":[");
        for (place, item) in items.enumerate() {
            self.text(if place == 0 { "" } else { "," }).value(item)?.flush_if_full()?;
        }
        self.text("]}").end_line()
    }

    #[inline]
    pub fn end_line(&mut self) -> io::Result<()> {
        self.text("\n").flush_if_full()
    }

    #[inline]
    fn flush_if_full(&mut self) -> io::Result<()> {
        if self.pending.len() < BATCH { Ok(()) } else { self.flush() }
    }

    pub fn flush(&mut self) -> io::Result<()> {
        let written = self.stdout.write_all(&self.pending);
        self.pending.clear();
        written.and_then(|()| self.stdout.flush())
    }
}

/// What `{:.2}` writes, several times quicker, and never `-0.00`.
#[inline]
fn push_two_decimals(text: &mut Vec<u8>, number: f64) {
    if number.abs() >= 1e15 {
        return text.extend(format!("{number:.2}").bytes());
    }
    // The number is `mantissa / 2^shift`, and 100 mantissas fit in 60 bits. So this is exact, with ties to even.
    let bits = number.abs().to_bits();
    let (mantissa, shift) = (bits & ((1 << 52) - 1) | 1 << 52, (1075 - (bits >> 52)).min(63));
    let scaled = 100 * mantissa;
    let hundredths = (scaled + (1 << (shift - 1)) - 1 + (scaled >> shift & 1)) >> shift;
    if number < 0.0 && hundredths > 0 {
        text.push(b'-');
    }
    text.extend_from_slice(itoa::Buffer::new().format(hundredths / 100).as_bytes());
    text.extend_from_slice(&[b'.', b'0' + (hundredths / 10 % 10) as u8, b'0' + (hundredths % 10) as u8]);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_decimals_agree_with_the_standard_library() {
        let thousandths = (0..20_000).map(|k| f64::from(k) / 1000.0);
        let magnitudes = (-320..308).map(|power| 1.234_567_891_234_565 * 10_f64.powi(power));
        for near in thousandths.clone().chain(thousandths.map(|v| v + 9e12)).chain(magnitudes) {
            for number in [near, near.next_up(), near.next_down()].into_iter().flat_map(|v| [v, -v]) {
                let (mut text, wanted) = (Vec::new(), format!("{number:.2}"));
                push_two_decimals(&mut text, number);
                assert_eq!(
                    str::from_utf8(&text).unwrap(),
                    if wanted == "-0.00" { "0.00" } else { &wanted },
                    "{number}"
                );
            }
        }
    }
}
