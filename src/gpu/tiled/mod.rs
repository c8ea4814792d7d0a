//! Drawing in tiles, by compute shaders.
//!
//! A software adapter spends most of a microsecond on each rectangle that it rasterises, whatever the shader.
//! So here the CPU lists the shapes that touch each tile of 8 by 4 pixels, and one thread blends a whole
//! tile in registers.
//!
//! Such an adapter also runs both sides of every branch, so a shader can hold only one kind. A tile's list is
//! therefore cut into *runs* of one kind, and a dispatch draws all the runs of one kind at one depth.

mod band;
mod bins;
mod deal;
mod grid;
mod kernels;
mod lists;
mod polygon;
mod sheet;
mod sketch;

use super::resources;
use crate::canvas::Canvas;
use bins::{Bins, Dispatch};
use glam::{UVec2, uvec2};
pub use grid::TILE;
use kernels::Kernel;
use sheet::{ROW, Sheet};
use sketch::Sketch;
use std::collections::HashMap;
use wgpu::TextureFormat::{Bgra8Unorm, R32Uint, Rgba8Unorm, Rgba32Uint};

/// The threads in a workgroup, as `tiled.wgsl` has them.
const WORKGROUP: u32 = 256;

/// The most rows of records or of entries. An entry has 24 bits to name a record by.
const MAX_ROWS: u32 = (1 << 24) / ROW;

/// The `Picture` of `tiled.wgsl`, padded to the spacing that every adapter allows.
type Uniform = [u32; 64];

/// Room for the uniforms of the most dispatches, which is more than any other buffer starts with.
const LEAST_BUFFER: u64 = (lists::MAX_DEPTH * Kernel::ALL.len() * size_of::<Uniform>()) as u64;

#[derive(Debug)]
pub struct Tiled {
    device: wgpu::Device,
    is_bgra: bool,
    layout: wgpu::BindGroupLayout,
    /// By kernel, and whether it is the plain form. Each is compiled when it is first needed.
    pipelines: HashMap<(Kernel, bool), wgpu::ComputePipeline>,
    bins: Bins,
    belt: wgpu::util::StagingBelt,
    uniforms: Vec<Uniform>,
    records: Sheet,
    entries: Sheet,
    sketch: Sketch,
}

impl Tiled {
    /// `None` if the device has too little for it, or `format` does not blend as bytes.
    pub fn new(device: &wgpu::Device, format: wgpu::TextureFormat) -> Option<Self> {
        let limits = device.limits();
        let is_able = limits.max_compute_invocations_per_workgroup.min(limits.max_compute_workgroup_size_x)
            >= WORKGROUP
            && limits.max_storage_textures_per_shader_stage >= 3
            && limits.max_storage_buffers_per_shader_stage >= 1
            && limits.max_buffer_size >= LEAST_BUFFER
            && limits.max_texture_dimension_2d >= ROW;
        let (is_bgra, layout) = (is_able && matches!(format, Bgra8Unorm | Rgba8Unorm))
            .then(|| (format == Bgra8Unorm, bind_group_layout(device)))?;
        // OpenGL 3.3 with extensions has the limits for compute shaders, but not the language.
        let fill = unless_refused(device, || Kernel::Fill.compile(device, &layout, is_bgra, true))?;
        Some(Self {
            device: device.clone(),
            is_bgra,
            layout,
            pipelines: HashMap::from([((Kernel::Fill, true), fill)]),
            bins: Bins::default(),
            belt: wgpu::util::StagingBelt::new(device.clone(), 0),
            uniforms: Vec::new(),
            records: Sheet::new(device, ROW, 1, Rgba32Uint),
            entries: Sheet::new(device, ROW, 1, R32Uint),
            sketch: Sketch::new(device),
        })
    }

    /// Bins `canvas`, and returns how many dispatches it takes and how many tiles are copied between them.
    /// `None` if the target does not allow tiles, or the picture is too much for them.
    pub fn bin(&mut self, canvas: &Canvas, target: &wgpu::Texture) -> Option<(usize, usize)> {
        let (size, limits) = (canvas.size(), self.device.limits());
        let extent = wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 };
        let bytes = Sketch::bytes(size);
        let fits = target.usage().contains(wgpu::TextureUsages::COPY_DST)
            && (target.size(), target.mip_level_count()) == (extent, 1)
            && size.y + TILE.y < limits.max_texture_dimension_2d
            && bytes <= limits.max_storage_buffer_binding_size.min(limits.max_buffer_size)
            && bytes.div_ceil((4 * TILE.element_product() * WORKGROUP).into())
                <= limits.max_compute_workgroups_per_dimension.into();
        let rows = (limits.max_buffer_size / u64::from(16 * ROW)).min(MAX_ROWS.into()).ilog2();
        fits.then(|| self.bins.fill(canvas, self.is_bgra, (ROW as usize) << rows))??;
        let boxes = self.bins.dispatches.iter().filter_map(|dispatch| dispatch.refresh);
        let copied = boxes.map(|[first, last]| (last + 1 - first).element_product() as usize).sum();
        Some((self.bins.dispatches.len(), copied))
    }

    /// Compiles one of the shaders that the binned canvas lacks, or returns `false` if it has them all.
    ///
    /// Mesa compiles only as a shader first runs, so this also adds a dispatch that draws nothing.
    pub fn compile_one(&mut self, queue: &wgpu::Queue, encoder: &mut wgpu::CommandEncoder) -> bool {
        let lacks = |dispatch: &&Dispatch| !self.pipelines.contains_key(&(dispatch.kernel, dispatch.is_plain));
        let Some(lacking) = self.bins.dispatches.iter().find(lacks) else { return false };
        self.bins.dispatches = vec![Dispatch { runs: 0..0, refresh: None, ..*lacking }];
        self.dispatch(queue, encoder, UVec2::ONE);
        true
    }

    /// Adds the commands that draw the binned canvas on the target that it was binned for.
    pub fn draw(&mut self, queue: &wgpu::Queue, encoder: &mut wgpu::CommandEncoder, target: &wgpu::Texture) {
        let size = uvec2(target.width(), target.height());
        self.records.write(&self.device, &mut self.belt, encoder, self.bins.records());
        self.entries.write(&self.device, &mut self.belt, encoder, self.bins.entries());
        self.belt.finish_and_recall_on_submit(encoder);
        self.sketch.clear(&self.device, queue, encoder, size, self.bins.background);
        if self.bins.dispatches.iter().any(|dispatch| dispatch.refresh.is_some()) {
            self.sketch.deepen(&self.device);
        }
        self.dispatch(queue, encoder, size);
        self.sketch.show(encoder, target);
    }

    /// Tells each dispatch what to draw of a picture of `size`.
    fn bind(&mut self, queue: &wgpu::Queue, size: UVec2) -> wgpu::BindGroup {
        use wgpu::BindingResource::{Buffer, TextureView};
        let [width, height] = size.as_vec2().to_array().map(f32::to_bits);
        self.uniforms.clear();
        self.uniforms.extend(self.bins.dispatches.iter().map(|Dispatch { runs, .. }| {
            let mut uniform: Uniform = [0; _];
            uniform[..4].copy_from_slice(&[width, height, runs.start, runs.end - runs.start]);
            uniform
        }));
        let bytes: &[u8] = bytemuck::cast_slice(&self.uniforms);
        // A new buffer, because commands that were encoded earlier and not yet submitted still read the last one.
        let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
        let buffer = &resources::buffer(&self.device, bytes.len().max(size_of::<Uniform>()) as u64, usage);
        queue.write_buffer(buffer, 0, bytes);

        let uniform = Buffer(wgpu::BufferBinding { buffer, offset: 0, size: wgpu::BufferSize::new(16) });
        let [records, entries, below] =
            [&self.records, &self.entries, &self.sketch.below].map(|sheet| TextureView(&sheet.view));
        let resources = [uniform, records, entries, below, self.sketch.drawn.as_entire_binding()];
        resources::bind_group(&self.device, &self.layout, resources)
    }

    fn dispatch(&mut self, queue: &wgpu::Queue, encoder: &mut wgpu::CommandEncoder, picture: UVec2) {
        let bindings = self.bind(queue, picture);
        for (&Dispatch { kernel, is_plain, ref runs, refresh }, index) in self.bins.dispatches.iter().zip(0..) {
            refresh.inspect(|&tiles| self.sketch.refresh(encoder, tiles));
            let compile = || kernel.compile(&self.device, &self.layout, self.is_bgra, is_plain);
            let mut pass = encoder.begin_compute_pass(&Default::default());
            pass.set_pipeline(self.pipelines.entry((kernel, is_plain)).or_insert_with(compile));
            pass.set_bind_group(0, &bindings, &[index * size_of::<Uniform>() as u32]);
            pass.dispatch_workgroups((runs.end - runs.start).div_ceil(WORKGROUP).max(1), 1, 1);
        }
    }
}

/// What `create` makes, or `None` if wgpu reports an error on the way.
fn unless_refused<T>(device: &wgpu::Device, create: impl FnOnce() -> T) -> Option<T> {
    let scopes = [wgpu::ErrorFilter::Validation, wgpu::ErrorFilter::Internal].map(|it| device.push_error_scope(it));
    let created = create();
    (scopes.into_iter().rev().filter_map(|scope| pollster::block_on(scope.pop())).count() == 0).then_some(created)
}

fn bind_group_layout(device: &wgpu::Device) -> wgpu::BindGroupLayout {
    let buffer = |ty, has_dynamic_offset| wgpu::BindingType::Buffer { ty, has_dynamic_offset, min_binding_size: None };
    let [records, entries, below] = [Rgba32Uint, R32Uint, Rgba32Uint].map(|format| wgpu::BindingType::StorageTexture {
        access: wgpu::StorageTextureAccess::ReadOnly,
        format,
        view_dimension: wgpu::TextureViewDimension::D2,
    });
    let picture = buffer(wgpu::BufferBindingType::Uniform, true);
    let drawn = buffer(wgpu::BufferBindingType::Storage { read_only: false }, false);
    resources::bind_group_layout(device, wgpu::ShaderStages::COMPUTE, [picture, records, entries, below, drawn])
}
