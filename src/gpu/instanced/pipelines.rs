//! A render pipeline for each kind of instance.

use crate::canvas::list::Kind;
use crate::gpu::shapes::{PRELUDE, Shape, shader};
use crate::gpu::{device::is_llvmpipe, resources};
use wgpu::VertexFormat;

/// The render pipeline for one kind, and its vertex count per instance.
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
    resources::bind_group_layout(device, wgpu::ShaderStages::VERTEX_FRAGMENT, [picture, points])
}

impl Pipeline {
    pub fn new(
        device: &wgpu::Device,
        bindings: &wgpu::BindGroupLayout,
        format: wgpu::TextureFormat,
        kind: Kind,
    ) -> Self {
        let Shape { fields, quads, .. } = Shape::of(kind);
        let (topology, vertices) = match quads {
            1 => (wgpu::PrimitiveTopology::TriangleStrip, 4),
            _ => (wgpu::PrimitiveTopology::TriangleList, 6 * quads),
        };
        let name = format!("carom {kind:?}");
        let source = for_adapter(source(kind), &device.adapter_info()).into();
        let label = Some(name.as_str());
        let module = device
            .create_shader_module(wgpu::ShaderModuleDescriptor { label, source: wgpu::ShaderSource::Wgsl(source) });
        let layout = resources::pipeline_layout(device, bindings);
        let constants = constants(kind, format);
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

/// The values of the shader's overrides.
fn constants(kind: Kind, format: wgpu::TextureFormat) -> Vec<(&'static str, f64)> {
    let long_chains = (kind == Kind::Polygon).then_some(("LONG_CHAINS", 0.0));
    long_chains.into_iter().chain([("SRGB_TARGET", format.is_srgb().into())]).collect()
}

fn source(kind: Kind) -> String {
    [PRELUDE, Shape::of(kind).text, shader!("instanced")].concat()
}

/// Mesa's software adapter fills an axis-aligned rectangle much faster than two triangles, but only if no input is flat
/// (and the target is BGRA). It interpolates equal values exactly, so the picture does not change.
fn for_adapter(source: String, adapter: &wgpu::AdapterInfo) -> String {
    if adapter.backend == wgpu::Backend::Vulkan && is_llvmpipe(adapter) {
        source.replace("@interpolate(flat, either)", "@interpolate(linear)")
    } else {
        source
    }
}

/// Tightly packed vertex attributes for `fields`.
fn attributes(fields: &[VertexFormat]) -> Vec<wgpu::VertexAttribute> {
    let mut end = 0;
    let attribute = |(&format, shader_location): (&VertexFormat, u32)| {
        end += format.size();
        wgpu::VertexAttribute { format, offset: end - format.size(), shader_location }
    };
    fields.iter().zip(0..).map(attribute).collect()
}

#[test]
fn every_shader_translates_for_every_backend() {
    for kind in Kind::ALL {
        let constants = constants(kind, wgpu::TextureFormat::Bgra8UnormSrgb);
        crate::gpu::portability::assert_portable(&source(kind), &["vertex", "fragment"], &constants);
    }
}
