/// The nearest multiple of `times` x 10^`power`, or `value` if f64 has no such number. Dividing by a whole power of
/// ten gives 0.3, not 0.30000000000000004.
pub(crate) fn round_to_multiple(value: f64, times: f64, power: i32) -> f64 {
    let ten = 10f64.powi(power.saturating_abs());
    let rounded = match power {
        ..0 => (value * ten / times).round() * times / ten,
        _ => (value / ten / times).round() * times * ten,
    };
    if rounded.is_finite() { rounded + 0.0 } else { value }
}

/// `value` rounded to a number of decimal places.
pub(crate) fn round_to(value: f64, places: i32) -> f64 {
    round_to_multiple(value, 1.0, places.saturating_neg())
}

/// The sum, rounded so that short decimals stay short: 4.3 + 0.1 is 4.4, not 4.3999999999999995.
#[cfg(feature = "files")]
pub(crate) fn add_decimals(a: f64, b: f64) -> f64 {
    let places = (13.0 - a.abs().max(b.abs()).log10().floor()) as i32;
    let is_short = (0..=22).contains(&places) && round_to(a, places) == a && round_to(b, places) == b;
    if is_short { round_to(a + b, places) } else { a + b }
}
