//! A render pipeline for each set of features and kind of target, compiled when it is first needed.

use super::upload::STRIDE;
use crate::canvas::instance::Features;
use crate::gpu::shader::ShaderSource;
use crate::gpu::{device::is_llvmpipe, resources};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

/// What a render pass of your own has besides its one colour target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PassLayout {
    /// The samples in each pixel: 1 without multisampling.
    pub samples: u32,
    /// The format of its depth or stencil buffer. carom neither tests nor writes it, and so draws over all else.
    pub depth_stencil: Option<wgpu::TextureFormat>,
}

impl Default for PassLayout {
    fn default() -> Self {
        Self { samples: 1, depth_stencil: None }
    }
}

/// What a pipeline draws into.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PipelineTarget {
    format: wgpu::TextureFormat,
    layout: PassLayout,
    is_linear_light: bool,
}

impl PipelineTarget {
    pub fn new(format: wgpu::TextureFormat, layout: PassLayout) -> Self {
        Self { format, layout, is_linear_light: format.is_srgb() }
    }

    /// A texture of a floating-point `format` that is later copied to this target.
    pub fn in_floats(self, format: wgpu::TextureFormat) -> Self {
        Self { format, layout: PassLayout::default(), ..self }
    }
}

/// A render pipeline, and its vertex count per instance.
#[derive(Clone, Debug)]
pub struct Pipeline {
    pub pipeline: wgpu::RenderPipeline,
    pub vertices: u32,
}

#[derive(Debug)]
pub struct Pipelines {
    device: wgpu::Device,
    pub view_layout: wgpu::BindGroupLayout,
    pub data_layout: wgpu::BindGroupLayout,
    pub composite_layout: wgpu::BindGroupLayout,
    shapes: FxHashMap<(Features, PipelineTarget), Pipeline>,
    composites: FxHashMap<PipelineTarget, wgpu::RenderPipeline>,
}

impl Pipelines {
    pub fn new(device: &wgpu::Device) -> Self {
        let stages = wgpu::ShaderStages::VERTEX_FRAGMENT;
        let one_texture = |kind| resources::bind_group_layout(device, stages, [resources::texture_binding(kind)]);
        Self {
            device: device.clone(),
            view_layout: resources::bind_group_layout(device, stages, [resources::UNIFORM_BINDING]),
            data_layout: one_texture(wgpu::TextureSampleType::Uint),
            composite_layout: one_texture(wgpu::TextureSampleType::Float { filterable: false }),
            shapes: Default::default(),
            composites: Default::default(),
        }
    }

    /// A pipeline that [`Self::compile`] was given.
    pub fn get(&self, features: Features, target: PipelineTarget) -> &Pipeline {
        &self.shapes[&(features, target)]
    }

    /// Compiles those of the pipelines for `wanted` that are missing, on all cores.
    pub fn compile(&mut self, wanted: impl Iterator<Item = Features>, target: PipelineTarget) {
        let missing = FxHashSet::from_iter(wanted.filter(|&features| !self.shapes.contains_key(&(features, target))));
        if missing.is_empty() {
            return;
        }
        let create = |features| ((features, target), self.create(features, target));
        // OpenGL compiles under one lock, and wgpu panics if a thread waits long for it.
        let compiled: Vec<_> = match self.device.adapter_info().backend {
            wgpu::Backend::Gl => missing.into_iter().map(create).collect(),
            _ => missing.into_par_iter().map(create).collect(),
        };
        self.shapes.extend(compiled);
    }

    fn create(&self, features: Features, target: PipelineTarget) -> Pipeline {
        let adapter = self.device.adapter_info();
        let has_flat_inputs = !(adapter.backend == wgpu::Backend::Vulkan && is_llvmpipe(&adapter));
        let has_four_quads = features.kinds().any(|kind| kind.quads() > 1);
        let constants = [
            ("LINEAR_LIGHT", target.is_linear_light.into()),
            ("FOUR_QUADS", has_four_quads.into()),
            ("SAMPLE_REACH", if target.layout.samples > 1 { 0.5 } else { 0.0 }),
        ];
        let instances = wgpu::VertexBufferLayout {
            array_stride: STRIDE as u64,
            step_mode: wgpu::VertexStepMode::Instance,
            attributes: &wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x2, 2 => Unorm8x4, 3 => Uint32],
        };
        let (topology, vertices) = match has_four_quads {
            false => (wgpu::PrimitiveTopology::TriangleStrip, 4),
            true => (wgpu::PrimitiveTopology::TriangleList, 24),
        };
        let layout = resources::pipeline_layout(&self.device, [&self.view_layout, &self.data_layout]);
        let source = ShaderSource::instanced(features, has_flat_inputs);
        Pipeline {
            pipeline: create(&self.device, &layout, &source, &constants, &[Some(instances)], topology, target),
            vertices,
        }
    }

    /// The pipeline that blends a floating-point picture over `target`.
    pub fn composite(&mut self, target: PipelineTarget) -> &wgpu::RenderPipeline {
        self.composites.entry(target).or_insert_with(|| {
            let layout = resources::pipeline_layout(&self.device, [&self.composite_layout]);
            create(
                &self.device,
                &layout,
                &ShaderSource::composite(),
                &[],
                &[],
                wgpu::PrimitiveTopology::TriangleList,
                target,
            )
        })
    }
}

fn create(
    device: &wgpu::Device,
    layout: &wgpu::PipelineLayout,
    source: &ShaderSource,
    constants: &[(&str, f64)],
    buffers: &[Option<wgpu::VertexBufferLayout<'_>>],
    topology: wgpu::PrimitiveTopology,
    PipelineTarget { format, layout: PassLayout { samples, depth_stencil }, .. }: PipelineTarget,
) -> wgpu::RenderPipeline {
    let (module, compilation_options) =
        (&source.compile(device), wgpu::PipelineCompilationOptions { constants, ..Default::default() });
    let blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
    let ignored = |format: wgpu::TextureFormat| wgpu::DepthStencilState {
        format,
        depth_write_enabled: format.has_depth_aspect().then_some(false),
        depth_compare: format.has_depth_aspect().then_some(wgpu::CompareFunction::Always),
        stencil: Default::default(),
        bias: Default::default(),
    };
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("carom"),
        layout: Some(layout),
        vertex: wgpu::VertexState {
            module,
            entry_point: Some("vertex"),
            compilation_options: compilation_options.clone(),
            buffers,
        },
        primitive: wgpu::PrimitiveState { topology, ..Default::default() },
        depth_stencil: depth_stencil.map(ignored),
        multisample: wgpu::MultisampleState { count: samples, ..Default::default() },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: Some("fragment"),
            compilation_options,
            targets: &[Some(wgpu::ColorTargetState { format, blend, write_mask: wgpu::ColorWrites::ALL })],
        }),
        multiview_mask: None,
        cache: None,
    })
}
