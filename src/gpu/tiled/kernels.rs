//! A compute pipeline for each kind of run.

use crate::canvas::list::{Kind, SlabInstance};
use crate::gpu::resources;
use crate::gpu::shapes::{PRELUDE, Shape, shader};
use wgpu::VertexFormat;

/// What draws a run. Where knowing more than the kind lets much of its shader fall away, a kind has several.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kernel {
    /// For a run with no shapes.
    Fill,
    Disc,
    /// Stands in for `Disc` in a picture that has no large one.
    SmallDisc,
    Ring,
    Ellipse,
    Ball,
    Rect,
    Outline,
    Patch,
    Polygon,
    /// Stands in for both in a picture where they alternate often, as a scene's do. It costs as much as the two.
    EllipseOrPolygon,
    FlatSlab,
    SoftSlab,
    Cloth,
    /// For tiles that opaque cloth covers wholly.
    ClothInside,
    Wood,
}

impl Kernel {
    /// Every kernel, in the order of their values.
    pub const ALL: [Self; 16] = {
        use Kernel::*;
        [
            Fill,
            Disc,
            SmallDisc,
            Ring,
            Ellipse,
            Ball,
            Rect,
            Outline,
            Patch,
            Polygon,
            EllipseOrPolygon,
            FlatSlab,
            SoftSlab,
            Cloth,
            ClothInside,
            Wood,
        ]
    };

    /// The one for an instance of `kind`, which has a `finish` if it is a slab.
    #[inline(always)]
    pub fn of(kind: Kind, finish: Option<f32>) -> Self {
        match (kind, finish) {
            (Kind::Disc, _) => Self::Disc,
            (Kind::Ring, _) => Self::Ring,
            (Kind::Ellipse, _) => Self::Ellipse,
            (Kind::Ball, _) => Self::Ball,
            (Kind::Rect, _) => Self::Rect,
            (Kind::Outline, _) => Self::Outline,
            (Kind::Patch, _) => Self::Patch,
            (Kind::Polygon | Kind::LongPolygon, _) => Self::Polygon,
            (Kind::Slab, Some(SlabInstance::SOFT)) => Self::SoftSlab,
            (Kind::Slab, Some(SlabInstance::CLOTH)) => Self::Cloth,
            (Kind::Slab, Some(SlabInstance::WOOD)) => Self::Wood,
            (Kind::Slab, _) => Self::FlatSlab,
        }
    }

    /// The kind whose shader it is made from, and a constant that it fixes there.
    pub fn recipe(self) -> (Kind, Option<(&'static str, f64)>) {
        let slab = |finish: f32| (Kind::Slab, Some(("ONLY_FINISH", finish.into())));
        match self {
            Self::Disc => (Kind::Disc, None),
            Self::SmallDisc => (Kind::Disc, Some(("LARGE_DISCS", 0.0))),
            Self::Ring => (Kind::Ring, None),
            Self::Ellipse => (Kind::Ellipse, None),
            Self::Ball => (Kind::Ball, None),
            Self::Fill | Self::Rect => (Kind::Rect, None),
            Self::Outline => (Kind::Outline, None),
            Self::Patch => (Kind::Patch, None),
            Self::Polygon | Self::EllipseOrPolygon => (Kind::Polygon, None),
            Self::FlatSlab => slab(SlabInstance::FLAT),
            Self::SoftSlab => slab(SlabInstance::SOFT),
            Self::Cloth | Self::ClothInside => slab(SlabInstance::CLOTH),
            Self::Wood => slab(SlabInstance::WOOD),
        }
    }

    fn source(self) -> String {
        [PRELUDE, &unrolled(shader!("tiled")), &self.draw()].concat()
    }

    /// The WGSL of the function `draw`, with its shape.
    fn draw(self) -> String {
        let draw = match self {
            Self::EllipseOrPolygon => {
                return Self::Ellipse.named_draw() + &Self::Polygon.named_draw() + shader!("tiles/either");
            }
            Self::Polygon => shader!("tiles/edges"),
            Self::ClothInside => shader!("tiles/inside"),
            _ => shader!("tiles/pixels"),
        };
        let shape = Shape::of(self.recipe().0);
        [shape.text, &unrolled(draw), &instance_at(shape.fields)].concat()
    }

    /// The same with its own name after each that all shapes define, as WGSL has no namespaces.
    fn named_draw(self) -> String {
        let names = ["Instance", "Shape", "instance_at", "place", "shade", "draw"];
        names.iter().fold(self.draw(), |text, name| text.replace(name, &format!("{name}{self:?}")))
    }

    fn entry_point(self) -> &'static str {
        if self == Self::Fill { "fill_runs" } else { "draw_runs" }
    }

    /// The values of the shader's overrides.
    fn constants(self, is_bgra: bool, is_plain: bool) -> Vec<(&'static str, f64)> {
        self.recipe().1.into_iter().chain([("BGRA", is_bgra.into()), ("PLAIN", is_plain.into())]).collect()
    }

    pub fn compile(
        self,
        device: &wgpu::Device,
        bindings: &wgpu::BindGroupLayout,
        is_bgra: bool,
        is_plain: bool,
    ) -> wgpu::ComputePipeline {
        let (label, source) = (Some("carom tiles"), wgpu::ShaderSource::Wgsl(self.source().into()));
        let constants = self.constants(is_bgra, is_plain);
        device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label,
            layout: Some(&resources::pipeline_layout(device, bindings)),
            module: &device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source }),
            entry_point: Some(self.entry_point()),
            compilation_options: wgpu::PipelineCompilationOptions { constants: &constants, ..Default::default() },
            cache: None,
        })
    }
}

/// Writes out the lines that `tiled.wgsl` marks. Compilers will not unroll loops so long, and only when they are
/// unrolled do a tile's pixels stay in registers and share their sums.
fn unrolled(source: &str) -> String {
    let copies = |line: &str| {
        let (mark, count) =
            [('#', 32), ('$', 8)].into_iter().find(|(mark, _)| line.contains(*mark)).unwrap_or(('#', 1));
        String::from_iter((0..count).map(|n| line.replace(mark, &n.to_string()) + "\n"))
    };
    source.lines().map(copies).collect()
}

/// The function that reads an `Instance` with these fields, as the vertex stage would.
fn instance_at(fields: &[VertexFormat]) -> String {
    let mut words = (0..).map(|word| format!("texel{}[{}]", word / 4, word % 4));
    let field = |field: &VertexFormat| {
        let count = field.size() as usize / 4;
        let words = Vec::from_iter(words.by_ref().take(count)).join(", ");
        match field {
            VertexFormat::Unorm8x4 => format!("unpack4x8unorm({words})"),
            VertexFormat::Uint32x2 => format!("vec2({words})"),
            VertexFormat::Float32 => format!("bitcast<f32>({words})"),
            _ => format!("bitcast<vec{count}f>(vec{count}({words}))"),
        }
    };
    let texels = 0..fields.iter().map(VertexFormat::size).sum::<u64>().div_ceil(16);
    let reads = String::from_iter(texels.map(|n| format!("let texel{n} = record(at + {n});")));
    let fields = Vec::from_iter(fields.iter().map(field)).join(", ");
    format!("fn instance_at(at: u32) -> Instance {{ {reads} return Instance({fields}); }}")
}

#[test]
fn every_shader_translates_for_every_backend() {
    for (index, kernel) in Kernel::ALL.into_iter().enumerate() {
        assert_eq!(kernel as usize, index);
        for is_plain in [false, true] {
            let constants = kernel.constants(true, is_plain);
            crate::gpu::portability::assert_portable(&kernel.source(), &[kernel.entry_point()], &constants);
        }
    }
}
