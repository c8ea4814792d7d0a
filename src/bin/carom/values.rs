//! Parsers of flag values.

use clap::builder::{PossibleValue, PossibleValuesParser, Resettable, TypedValueParser};

/// A parser for one of `choices`: each a value, its name and its help.
pub fn one_of<T: Copy + Send + Sync + 'static>(
    choices: impl IntoIterator<Item = (T, &'static str, &'static str)>,
) -> impl TypedValueParser<Value = T> {
    let choices = Vec::from_iter(choices);
    let values = choices.iter().map(|&(_, name, help)| {
        PossibleValue::new(name).help(Resettable::from((!help.is_empty()).then(|| help.into())))
    });
    PossibleValuesParser::new(values).map(move |given| {
        choices.iter().find(|(_, name, _)| name.eq_ignore_ascii_case(&given)).expect("clap has checked it").0
    })
}

#[cfg(feature = "gpu")]
pub fn draw_path() -> impl TypedValueParser<Value = carom::gpu::DrawPath> {
    use carom::gpu::DrawPath;
    one_of([
        (DrawPath::Auto, "auto", "Whichever is faster for the adapter and the picture"),
        (DrawPath::Instanced, "instanced", "From instanced vertex buffers"),
        (DrawPath::Tiled, "tiled", "In tiles, by compute shaders, wherever the adapter and the target allow it"),
    ])
}

pub fn parse_seconds(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|seconds| (0.0..f64::INFINITY).contains(seconds)).ok_or("it must be a number, 0 or more")
}

pub fn parse_positive(text: &str) -> Result<f64, &'static str> {
    parse_seconds(text).ok().filter(|&number| number > 0.0).ok_or("it must be a number above 0")
}
