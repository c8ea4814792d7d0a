//! Buffered stdout, with numbers formatted quickly enough that printing keeps up with the queries.

use serde::{Serialize, Serializer};
use std::cell::RefCell;
use std::io::{self, StdoutLock, Write};

/// How many bytes are gathered for one write.
const FLUSH_BYTES: usize = 1 << 16;

/// Where a map command's answer goes.
pub struct Output {
    /// Whether the user asked for JSON.
    pub json: bool,
    pending: Vec<u8>,
    stdout: StdoutLock<'static>,
}

impl Output {
    pub fn new(json: bool) -> Self {
        Self { json, pending: Vec::with_capacity(2 * FLUSH_BYTES), stdout: io::stdout().lock() }
    }

    #[inline]
    pub fn text(&mut self, text: &str) -> &mut Self {
        self.pending.extend_from_slice(text.as_bytes());
        self
    }

    #[inline]
    pub fn integer(&mut self, number: usize) -> &mut Self {
        self.text(itoa::Buffer::new().format(number))
    }

    /// Adds a number with two decimals.
    #[inline]
    pub fn float(&mut self, number: f64) -> &mut Self {
        push_two_decimals(&mut self.pending, number);
        self
    }

    /// Adds `(x,y)`.
    #[inline]
    pub fn point(&mut self, point: carom::glam::DVec2) -> &mut Self {
        self.text("(").float(point.x).text(",").float(point.y).text(")")
    }

    /// Adds a line of JSON, which is written out as it is made.
    pub fn json_line(&mut self, value: impl Serialize) -> io::Result<()> {
        serde_json::to_writer(&mut *self, &value)?;
        self.end_line()
    }

    #[inline]
    pub fn end_line(&mut self) -> io::Result<()> {
        self.text("\n").flush_if_full()
    }

    #[inline]
    fn flush_if_full(&mut self) -> io::Result<()> {
        if self.pending.len() < FLUSH_BYTES { Ok(()) } else { self.flush() }
    }
}

impl Write for Output {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_all(bytes).map(|()| bytes.len())
    }

    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.pending.extend_from_slice(bytes);
        self.flush_if_full()
    }

    fn flush(&mut self) -> io::Result<()> {
        let written = self.stdout.write_all(&self.pending);
        self.pending.clear();
        written.and_then(|()| self.stdout.flush())
    }
}

/// Serialises an iterator as a list without collecting it, since an answer may be larger than memory. Single use.
pub struct Streamed<I>(RefCell<I>);

impl<I> Streamed<I> {
    pub fn new(items: I) -> Self {
        Self(RefCell::new(items))
    }
}

impl<I: Iterator<Item: Serialize>> Serialize for Streamed<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(&mut *self.0.borrow_mut())
    }
}

/// Appends what `{:.2}` would, but several times quicker, and never `-0.00`.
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
