//! A compute pipeline for each kind of run.

use crate::canvas::list::{Kind, SlabInstance};
use crate::gpu::make;
use crate::gpu::shapes::{Shape, shader};
use wgpu::VertexFormat;

/// What draws a run: a kind's shader, a slab's in one finish, or [`Self::FILL`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kernel(u8);

impl Kernel {
    /// The one for a run with no shapes.
    pub const FILL: Self = Self(Kind::LongPolygon as u8);
    const FIRST_SLAB: u8 = Kind::ALL.len() as u8;
    /// Stands in for the discs' kernel in a picture that has no large disc.
    pub const SMALL_DISCS: Self = Self(Self::FIRST_SLAB + SlabInstance::WOOD as u8 + 1);
    pub const COUNT: usize = Self::SMALL_DISCS.0 as usize + 1;

    #[inline(always)]
    pub fn of(kind: Kind) -> Self {
        // Chains of any length take the same loop, which frees a number for `FILL`.
        Self(if kind == Kind::LongPolygon { Kind::Polygon } else { kind } as u8)
    }

    #[inline(always)]
    pub fn slab(finish: f32) -> Self {
        Self(Self::FIRST_SLAB + finish as u8)
    }

    pub fn from_index(index: usize) -> Self {
        Self(index as u8)
    }

    #[inline(always)]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    pub fn kind(self) -> Kind {
        if self == Self::SMALL_DISCS { Kind::Disc } else { Kind::ALL.get(self.index()).copied().unwrap_or(Kind::Slab) }
    }

    fn source(self) -> String {
        let kind = if self == Self::FILL { Kind::Rect } else { self.kind() };
        let draw = if kind == Kind::Polygon { shader!("tiled_edges") } else { shader!("tiled_pixels") };
        let shape = Shape::of(kind);
        [shape.source(), unrolled(shader!("tiled")), unrolled(draw), instance_at(shape.fields)].concat()
    }

    pub fn compile(
        self,
        device: &wgpu::Device,
        bindings: &wgpu::BindGroupLayout,
        is_bgra: bool,
    ) -> wgpu::ComputePipeline {
        let (label, source) = (Some("carom tiles"), wgpu::ShaderSource::Wgsl(self.source().into()));
        let mut constants = vec![("BGRA", is_bgra.into())];
        match self.kind() {
            Kind::Disc => constants.push(("LARGE_DISCS", (self != Self::SMALL_DISCS).into())),
            Kind::Slab => constants.push(("ONLY_FINISH", self.0.saturating_sub(Self::FIRST_SLAB).into())),
            _ => {}
        }
        device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label,
            layout: Some(&make::pipeline_layout(device, bindings)),
            module: &device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source }),
            entry_point: Some(if self == Self::FILL { "fill_runs" } else { "draw_runs" }),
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
fn every_shader_is_valid() {
    (0..Kernel::COUNT).for_each(|index| crate::gpu::shapes::assert_valid(&Kernel::from_index(index).source()));
}
