//! Checks that a shader would compile on the platforms that the tests cannot run on.

use super::shader::ShaderSource;
use naga::back::{glsl, hlsl, msl, pipeline_constants::process_overrides};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use naga::{BinaryOperator, Expression, Module, ScalarKind};

/// Checks that `source` needs no optional capability, and that naga translates its `entry_points` to MSL, HLSL and
/// GLSL.
pub fn assert_portable(source: &ShaderSource, entry_points: &[&str], constants: &[(&str, f64)]) {
    let text = source.text();
    let (module, info) = validated(&text, |line| source.locate(line));
    assert_eq!(bitwise_booleans(&text, &module, &info), [""; 0]);
    let constants = constants.iter().map(|&(name, value)| (name.to_owned(), value)).collect();
    for &name in entry_points {
        let shader_stage = module.entry_points.iter().find(|entry| entry.name == name).unwrap().stage;
        let (module, info) = process_overrides(&module, &info, Some((shader_stage, name)), &constants).unwrap();

        let options = msl::Options { lang_version: (2, 0), ..Default::default() };
        let (_, translation) = msl::write_string(&module, &info, &options, &Default::default()).unwrap();
        assert!(translation.entry_point_names.iter().all(Result::is_ok), "{:?}", translation.entry_point_names);

        let (mut text, options, pipeline) = (String::new(), hlsl::Options::default(), Default::default());
        let translation = hlsl::Writer::new(&mut text, &options, &pipeline).write(&module, &info, None).unwrap();
        assert!(translation.entry_point_names.iter().all(Result::is_ok), "{:?}", translation.entry_point_names);

        // The oldest versions that wgpu runs such a stage on.
        let oldest = if shader_stage == naga::ShaderStage::Compute { [430, 310] } else { [330, 300] };
        for version in [glsl::Version::Desktop(oldest[0]), glsl::Version::new_gles(oldest[1])] {
            let options = glsl::Options { version, ..Default::default() };
            let pipeline = glsl::PipelineOptions { shader_stage, entry_point: name.into(), multiview: None };
            let writer = glsl::Writer::new(&mut text, &module, &info, &options, &pipeline, Default::default());
            writer.unwrap().write().unwrap();
        }
    }
}

/// Parses and validates `text`. An error is reported with the name that `locate` gives its line.
fn validated(text: &str, locate: impl Fn(usize) -> String) -> (Module, ModuleInfo) {
    let fail = |at: Option<naga::SourceLocation>, message: String| -> ! {
        panic!("{}: {message}", at.map_or_else(String::new, |at| locate(at.line_number as usize)))
    };
    let module = naga::front::wgsl::parse_str(text);
    let module = module.unwrap_or_else(|error| fail(error.location(text), error.emit_to_string(text)));
    let info = Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module);
    let info = info.unwrap_or_else(|error| fail(error.location(text), error.emit_to_string(text)));
    (module, info)
}

/// The uses of `&` and `|` on booleans. In Metal they give an int, which the compiler may refuse to narrow to a bool.
fn bitwise_booleans<'a>(source: &'a str, module: &Module, info: &ModuleInfo) -> Vec<&'a str> {
    let functions = module.functions.iter().map(|(handle, function)| (function, &info[handle]));
    let entries =
        module.entry_points.iter().enumerate().map(|(index, entry)| (&entry.function, info.get_entry_point(index)));
    let mut found = Vec::new();
    for (function, info) in functions.chain(entries) {
        for (handle, expression) in function.expressions.iter() {
            if matches!(expression, Expression::Binary { op: BinaryOperator::And | BinaryOperator::InclusiveOr, .. })
                && info[handle].ty.inner_with(&module.types).scalar_kind() == Some(ScalarKind::Bool)
            {
                found.push(&source[function.expressions.get_span(handle)]);
            }
        }
    }
    found
}

#[test]
fn a_bitwise_operator_on_booleans_is_found() {
    let source = "fn f(a: bool, b: bool, n: u32) -> bool { return select(a & b, a && b, (n & 1) == 0); }";
    let (module, info) = validated(source, |line| line.to_string());
    assert_eq!(bitwise_booleans(source, &module, &info), ["a & b"]);
}
