//! A render pipeline for each kind of instance.

use crate::canvas::list::Kind;
use std::borrow::Cow;
use wgpu::VertexFormat::{self, Float32, Float32x2, Float32x3, Float32x4, Uint32x2, Unorm8x4};

/// A kind's shader, the fields of its `Instance` in order, and how many rectangles an instance is drawn as.
struct Shape {
    source: &'static str,
    fields: &'static [VertexFormat],
    quads: u32,
}

/// WGSL has no imports, so each shader is compiled behind the two that all share.
macro_rules! shader {
    ($name:literal) => {
        concat!(
            include_str!("../../shaders/common.wgsl"),
            include_str!("../../shaders/coverage.wgsl"),
            include_str!(concat!("../../shaders/", $name, ".wgsl")),
        )
    };
}

const fn shape(kind: Kind) -> Shape {
    let (source, fields, quads): (_, &[_], _) = match kind {
        Kind::Disc => (shader!("disc"), &[Float32x3, Unorm8x4], 1),
        Kind::Ring => (shader!("ring"), &[Float32x4, Unorm8x4], 4),
        Kind::Ellipse => (shader!("ellipse"), &[Float32x2, Float32x4, Unorm8x4], 1),
        Kind::Ball => (shader!("ball"), &[Float32x4, Float32x4, Unorm8x4], 1),
        Kind::Rect => (shader!("rect"), &[Float32x4, Unorm8x4], 1),
        Kind::Outline => (shader!("outline"), &[Float32x4, Float32, Unorm8x4], 4),
        Kind::Patch => (shader!("patch"), &[Float32x2, Float32x4, Float32x4, Unorm8x4], 1),
        Kind::Slab => (shader!("slab"), &[Float32x4, Float32x3, Unorm8x4], 4),
        Kind::Polygon | Kind::LongPolygon => (shader!("polygon"), &[Float32x4, Float32x2, Uint32x2, Unorm8x4], 1),
    };
    Shape { source, fields, quads }
}

/// What draws one kind.
#[derive(Debug)]
pub struct Pipeline {
    pub pipeline: wgpu::RenderPipeline,
    pub vertices: u32,
}

/// The bindings that all shaders share: the picture's size and the polygons' points.
pub fn bind_group_layout(device: &wgpu::Device) -> wgpu::BindGroupLayout {
    let picture = wgpu::BindingType::Buffer {
        ty: wgpu::BufferBindingType::Uniform,
        has_dynamic_offset: false,
        min_binding_size: None,
    };
    let points = wgpu::BindingType::Texture {
        sample_type: wgpu::TextureSampleType::Float { filterable: false },
        view_dimension: wgpu::TextureViewDimension::D2,
        multisampled: false,
    };
    let visibility = wgpu::ShaderStages::VERTEX_FRAGMENT;
    let entries = [(0, picture), (1, points)].map(|(binding, ty)| wgpu::BindGroupLayoutEntry {
        binding,
        visibility,
        ty,
        count: None,
    });
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: Some("carom"), entries: &entries })
}

impl Pipeline {
    pub fn new(
        device: &wgpu::Device,
        bindings: &wgpu::BindGroupLayout,
        format: wgpu::TextureFormat,
        kind: Kind,
    ) -> Self {
        let Shape { source, fields, quads } = shape(kind);
        let (topology, vertices) = match quads {
            1 => (wgpu::PrimitiveTopology::TriangleStrip, 4),
            _ => (wgpu::PrimitiveTopology::TriangleList, 6 * quads),
        };
        let name = format!("carom {kind:?}");
        let source = for_adapter(source, &device.adapter_info());
        let label = Some(name.as_str());
        let module = device
            .create_shader_module(wgpu::ShaderModuleDescriptor { label, source: wgpu::ShaderSource::Wgsl(source) });
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label,
            bind_group_layouts: &[Some(bindings)],
            immediate_size: 0,
        });
        let constants = [("SRGB_TARGET", format.is_srgb().into()), ("LONG_CHAINS", (kind == Kind::LongPolygon).into())];
        let compilation_options = wgpu::PipelineCompilationOptions { constants: &constants, ..Default::default() };
        let instances = wgpu::VertexBufferLayout {
            array_stride: kind.stride() as u64,
            step_mode: wgpu::VertexStepMode::Instance,
            attributes: &attributes(fields),
        };
        let target = wgpu::ColorTargetState {
            format,
            blend: Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
            write_mask: wgpu::ColorWrites::ALL,
        };
        let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label,
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module: &module,
                entry_point: Some("vertex"),
                compilation_options: compilation_options.clone(),
                buffers: &[Some(instances)],
            },
            primitive: wgpu::PrimitiveState { topology, ..Default::default() },
            depth_stencil: None,
            multisample: Default::default(),
            fragment: Some(wgpu::FragmentState {
                module: &module,
                entry_point: Some("fragment"),
                compilation_options,
                targets: &[Some(target)],
            }),
            multiview_mask: None,
            cache: None,
        });
        Self { pipeline, vertices }
    }
}

/// Mesa's software adapter fills an upright rectangle much faster than two triangles, but only if
/// no input is flat (and the target is BGRA). It interpolates equal values exactly, so nothing else changes.
fn for_adapter(source: &'static str, adapter: &wgpu::AdapterInfo) -> Cow<'static, str> {
    if adapter.backend == wgpu::Backend::Vulkan && adapter.name.starts_with("llvmpipe") {
        source.replace("@interpolate(flat, either)", "@interpolate(linear)").into()
    } else {
        source.into()
    }
}

/// Lays `fields` end to end.
fn attributes(fields: &[VertexFormat]) -> Vec<wgpu::VertexAttribute> {
    let mut end = 0;
    let place = |(&format, shader_location): (&VertexFormat, u32)| {
        end += format.size();
        wgpu::VertexAttribute { format, offset: end - format.size(), shader_location }
    };
    fields.iter().zip(0..).map(place).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use wgpu::naga::{front::wgsl, valid};

    #[test]
    fn every_shader_is_valid_with_no_optional_capability() {
        for kind in Kind::ALL {
            let source = shape(kind).source;
            let module = wgsl::parse_str(source).unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));
            let mut validator = valid::Validator::new(valid::ValidationFlags::all(), valid::Capabilities::empty());
            validator.validate(&module).unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));
        }
    }

    #[test]
    fn every_shader_file_is_in_a_pipeline() {
        for file in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/shaders")).unwrap() {
            let path = file.unwrap().path();
            let text = std::fs::read_to_string(&path).unwrap();
            assert!(Kind::ALL.iter().any(|&kind| shape(kind).source.contains(&text)), "{path:?}");
        }
    }

    #[test]
    fn the_fields_fill_each_instance() {
        for (index, kind) in Kind::ALL.into_iter().enumerate() {
            assert_eq!(shape(kind).fields.iter().map(VertexFormat::size).sum::<u64>(), kind.stride() as u64);
            assert_eq!(kind as usize, index);
        }
    }
}
