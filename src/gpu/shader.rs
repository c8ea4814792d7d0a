//! Composes a pipeline's WGSL: whole files from `shaders/`, and a few generated functions that choose among the kinds
//! of geometry and brush that the pipeline holds. No file's text is changed, so an error can be traced to its line.

use crate::canvas::brush::BrushKind;
use crate::canvas::geometry::Kind;
use crate::canvas::instance::Features;
use crate::canvas::shader;

/// A shader's files in order, each as its name and its text.
pub struct ShaderSource(Vec<(&'static str, std::borrow::Cow<'static, str>)>);

impl ShaderSource {
    /// The shader that draws `features` from vertex buffers.
    ///
    /// Mesa's software adapter fills an axis-aligned rectangle much faster than two triangles, but only if no input is
    /// flat (and the target is BGRA). It interpolates equal values exactly, so there `has_flat_inputs` can be false.
    pub fn instanced(features: Features, has_flat_inputs: bool) -> Self {
        let interpolation = if has_flat_inputs { "flat, either" } else { "linear" };
        let fields = ["head", "tail", "colour"].into_iter().enumerate();
        let fields =
            fields.map(|(at, name)| format!("    @location({at}) @interpolate({interpolation}) {name}: vec4f,\n"));
        // Two bits for each field. A path's strips are made in the picture's own pixels.
        let units = |kind: Kind| match kind {
            Kind::Path => 0xfff,
            _ => kind.units().iter().rev().fold(0, |bits, &unit| bits << 2 | unit as u32),
        };
        let vertex = |kind: Kind| format!("{}_vertex(in, min(corner, {}u))", kind.name(), 4 * kind.quads() - 1);
        let generated = [
            format!("struct Varyings {{\n    @builtin(position) position: vec4f,\n{}}}\n", String::from_iter(fields)),
            switch("units_of(kind: u32) -> u32", "kind", kinds(features, |kind| format!("{}u", units(kind)))),
            switch("vertex_of(in: Instance, corner: u32) -> vec2f", "in.kind", kinds(features, vertex)),
            switch(COVERAGE_OF, "in.kind", kinds(features, coverage)),
            switch(COLOUR_OF, "in.brush", colours(features)),
        ];
        Self::with_library(shader!("instanced"), generated.concat())
    }

    /// The kernel that draws tiles whose first entry has the features `base`, and whose other entries have `rest`.
    pub fn tiled(base: Features, rest: Features) -> Self {
        let choices = |prefix: &str, features: Features| {
            select(&format!("{prefix}{COVERAGE_OF}"), "in.kind", kinds(features, coverage), "0.0")
                + &select(&format!("{prefix}{COLOUR_OF}"), "in.brush", colours(features), "in.colour")
        };
        let generated = [
            format!("const HAS_BASE = {};\n", base != Features::NONE),
            format!("const HAS_REST = {};\n", rest != Features::NONE),
            format!("const HAS_CLIP = {};\n", rest.contains(Features::of(Kind::Clip))),
            format!("const CLIP_KIND = {}u;\n", Kind::Clip as u32),
            choices("base_", base),
            choices("", rest),
        ];
        Self::with_library(shader!("tiled"), generated.concat())
    }

    /// The shader that copies a floating-point picture to its target.
    pub fn composite() -> Self {
        let (name, text) = shader!("composite");
        Self(vec![(name, text.into())])
    }

    fn with_library(main: (&'static str, &'static str), generated: String) -> Self {
        let shared = [shader!("common"), shader!("coverage"), shader!("noise")];
        let files = shared.iter().chain(Kind::SHADERS).chain(BrushKind::SHADERS).copied().chain([main]);
        Self(files.map(|(name, text)| (name, text.into())).chain([("generated", generated.into())]).collect())
    }

    pub fn text(&self) -> String {
        self.0.iter().map(|(_, text)| &**text).collect()
    }

    pub fn compile(&self, device: &wgpu::Device) -> wgpu::ShaderModule {
        let source = wgpu::ShaderSource::Wgsl(self.text().into());
        device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some("carom"), source })
    }

    /// The file and the line that a line of [`Self::text`] came from. Lines count from 1.
    #[cfg(test)]
    pub fn locate(&self, mut line: usize) -> String {
        for (name, text) in &self.0 {
            match line.checked_sub(text.lines().count()) {
                Some(rest @ 1..) => line = rest,
                _ => return format!("shaders/{name}:{line}"),
            }
        }
        "past the end".into()
    }
}

const COVERAGE_OF: &str = "coverage_of(in: Instance, pixel: Pixel) -> f32";
const COLOUR_OF: &str = "colour_of(in: Instance, brush: Brush, point: vec2f) -> vec4f";

/// A kind's number, and the expression for it.
type SwitchArm = (u32, String);

fn kinds(features: Features, expression: impl Fn(Kind) -> String) -> Vec<SwitchArm> {
    features.kinds().map(|kind| (kind as u32, expression(kind))).collect()
}

fn coverage(kind: Kind) -> String {
    format!("{}_coverage(in, pixel)", kind.name())
}

fn colours(features: Features) -> Vec<SwitchArm> {
    features
        .brushes()
        .map(|brush| (brush as u32, format!("{}_colour(brush, in.colour, point)", brush.name())))
        .collect()
}

/// A function that evaluates one of `cases`, by branching.
fn switch(signature: &str, selector: &str, mut cases: Vec<SwitchArm>) -> String {
    let (_, last) = cases.pop().expect("a batch has an instance");
    let tests = cases.iter().map(|(number, value)| format!("    if {selector} == {number} {{ return {value}; }}\n"));
    format!("fn {signature} {{\n{}    return {last};\n}}\n", String::from_iter(tests))
}

/// A function that evaluates all `cases` and keeps one. A software adapter would run every branch anyway, and without
/// branches the compiler shares terms between pixels.
fn select(signature: &str, selector: &str, cases: Vec<SwitchArm>, if_none: &str) -> String {
    let mut cases = cases.into_iter();
    let first = cases.next().map_or(if_none.into(), |(_, value)| value);
    let rest = cases.map(|(number, value)| format!("    chosen = select(chosen, {value}, {selector} == {number});\n"));
    format!("fn {signature} {{\n    var chosen = {first};\n{}    return chosen;\n}}\n", String::from_iter(rest))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gpu::portability::assert_portable;

    fn with_every_brush(kinds: impl Iterator<Item = Kind>) -> Features {
        kinds.map(Features::of).chain(BrushKind::ALL.map(Features::of_brush)).fold(Features::NONE, |a, b| a | b)
    }

    #[test]
    fn every_shader_translates_for_every_backend() {
        let instanced = with_every_brush(Kind::ALL.into_iter().filter(|kind| kind.quads() > 0));
        let constants = [("LINEAR_LIGHT", 1.0), ("FOUR_QUADS", 1.0)];
        assert_portable(&ShaderSource::instanced(instanced, true), &["vertex", "fragment"], &constants);
        assert_portable(&ShaderSource::composite(), &["vertex", "fragment"], &[]);
        for features in [Features::NONE, with_every_brush(Kind::ALL.into_iter())] {
            assert_portable(
                &ShaderSource::tiled(features, features),
                &["draw_tiles"],
                &[("BGRA", 1.0), ("OPAQUE", 0.0)],
            );
        }
    }

    #[test]
    fn every_file_of_geometry_or_brush_has_a_row_in_its_table() {
        for (folder, rows) in [("geometry", Kind::SHADERS), ("brushes", BrushKind::SHADERS)] {
            let files = std::fs::read_dir(format!("{}/shaders/{folder}", env!("CARGO_MANIFEST_DIR"))).unwrap();
            assert_eq!(files.count(), rows.len());
        }
    }

    #[test]
    fn a_line_is_traced_to_its_file() {
        let source = ShaderSource::tiled(Features::NONE, Features::NONE);
        let line = source.text().lines().position(|line| line.starts_with("// One colour.")).unwrap();
        assert_eq!(source.locate(line + 1), "shaders/brushes/solid.wgsl:1");
    }
}
