//! Drawing in tiles, by compute shaders.
//!
//! A software adapter spends most of a microsecond on each rectangle that it rasterises, whatever the shader. So here
//! the CPU lists the shapes that touch each tile of 8 by 4 pixels, and one thread blends a whole tile in registers.

mod array_texture;
mod bins;
mod coarse;
mod fine;
mod framebuffer;
mod kernel;
mod lists;
mod mask_cache;
mod resampler;
mod schedule;

use super::raster::TILE;
use super::resources;
use super::shader::ShaderSource;
use super::staging::Staging;
use crate::canvas::Canvas;
use crate::canvas::instance::Features;
use crate::geom::Colour;
use array_texture::{ArrayTexture, ArrayWriter};
use bins::Bins;
use framebuffer::Framebuffer;
use glam::UVec2;
use kernel::Kernel;
use rustc_hash::FxHashMap;
use schedule::Schedule;
use wgpu::TextureFormat::{Bgra8Unorm, Rg32Uint, Rgba8Unorm, Rgba32Uint};

/// The threads in a workgroup, as `tiled.wgsl` has them.
const WORKGROUP: u32 = 64;

/// The most pixels along a side. Past it, f32 cannot tell which tile a side lies in.
const MAX_SIDE: u32 = 16384;

/// The largest buffer that tiles need whatever the picture's size.
const LEAST_BUFFER: u64 = 1 << 20;

#[derive(Debug)]
pub struct Tiled {
    device: wgpu::Device,
    queue: wgpu::Queue,
    is_bgra: bool,
    layout: wgpu::BindGroupLayout,
    /// By kernel, and whether the background is opaque. Each is compiled when it is first needed.
    kernels: FxHashMap<(Kernel, bool), wgpu::ComputePipeline>,
    bins: Bins,
    schedule: Schedule,
    staging: Staging,
    data: ArrayTexture,
    entries: ArrayTexture,
    framebuffer: Framebuffer,
}

/// What became of a canvas.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// It was drawn, in this many dispatches.
    Drawn(usize),
    /// A kernel that it needs was compiled, and nothing was drawn.
    Compiling,
    /// The target does not allow tiles, or the picture is too much for them.
    Refused,
}

/// How a frame may spend time on compiling kernels.
#[derive(Clone, Copy, Debug)]
pub struct CompilePolicy {
    /// A kernel that is not needed must win its time back within this many frames.
    pub frames: f32,
    /// Whether to compile at most one, and leave the frame undrawn if more are missing.
    pub is_gradual: bool,
}

impl Tiled {
    /// `None` if the device has too little for it, or `format` does not blend as bytes.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, format: wgpu::TextureFormat) -> Option<Self> {
        let limits = device.limits();
        let is_able = limits.max_compute_invocations_per_workgroup.min(limits.max_compute_workgroup_size_x)
            >= WORKGROUP
            && limits.max_storage_textures_per_shader_stage >= 2
            && limits.max_storage_buffers_per_shader_stage >= 1
            && limits.max_buffer_size >= LEAST_BUFFER;
        (is_able && matches!(format, Bgra8Unorm | Rgba8Unorm)).then_some(())?;
        // OpenGL 3.3 with extensions has the limits for compute shaders, but not the language.
        unless_refused(device, || {
            let mut tiled = Self {
                device: device.clone(),
                queue: queue.clone(),
                is_bgra: format == Bgra8Unorm,
                layout: bind_group_layout(device),
                kernels: Default::default(),
                bins: Bins::default(),
                schedule: Schedule::default(),
                staging: Staging::new(device),
                data: ArrayTexture::new(device, 1, Rgba32Uint),
                entries: ArrayTexture::new(device, 1, Rg32Uint),
                framebuffer: Framebuffer::new(device, UVec2::ONE),
            };
            tiled.kernel(Kernel::default(), true);
            tiled
        })
    }

    /// Adds the commands that draw `canvas` on `target`.
    pub fn draw(
        &mut self,
        canvas: &Canvas,
        target: &wgpu::Texture,
        policy: CompilePolicy,
        encoder: &mut wgpu::CommandEncoder,
    ) -> Outcome {
        let (size, is_opaque) = (canvas.size(), canvas.background().a == u8::MAX);
        let first_header = self.fits(size, target).then(|| self.upload(canvas, policy, encoder)).flatten();
        self.staging.finish(encoder);
        let Some(first_header) = first_header else { return Outcome::Refused };
        if self.framebuffer.buffer.size() < Framebuffer::bytes(size) {
            self.framebuffer = Framebuffer::new(&self.device, size);
        }
        let mut dispatches = self.schedule.dispatches.clone();
        let missing = dispatches
            .iter()
            .map(|it| it.0)
            .find(|&it| policy.is_gradual && !self.kernels.contains_key(&(it, is_opaque)));
        if let Some(kernel) = missing {
            // Mesa compiles only as a shader first runs, so it runs on no tiles.
            dispatches = vec![(kernel, 0..0)];
        } else if self.schedule.texels.len() < ((size + TILE - 1) / TILE).element_product() as usize {
            let Colour { r, g, b, a } = lists::bytes(lists::premultiplied(canvas.background()));
            let pixel = u32::from_le_bytes(if self.is_bgra { [b, g, r, a] } else { [r, g, b, a] });
            self.framebuffer.clear(&self.device, &self.queue, encoder, size, pixel);
        }

        let stride = Framebuffer::padded(size).x / 4;
        let uniforms = dispatches
            .iter()
            .map(|(_, tiles)| [first_header + tiles.start as u32, tiles.len() as u32, stride, 0, 0, 0, 0, 0]);
        let uniforms = resources::uniforms(&self.device, &self.queue, uniforms);
        let [data, entries] = [&self.data.view, &self.entries.view].map(wgpu::BindingResource::TextureView);
        let bindings =
            [resources::first_uniform(&uniforms), data, entries, self.framebuffer.buffer.as_entire_binding()];
        let bindings = resources::bind_group(&self.device, &self.layout, bindings);
        let mut pass = encoder.begin_compute_pass(&Default::default());
        for ((kernel, tiles), offset) in dispatches.iter().zip((0..).step_by(resources::UNIFORM_STRIDE)) {
            pass.set_pipeline(self.kernel(*kernel, is_opaque));
            pass.set_bind_group(0, &bindings, &[offset]);
            pass.dispatch_workgroups((tiles.len() as u32).div_ceil(WORKGROUP).max(1), 1, 1);
        }
        drop(pass);
        if missing.is_some() {
            return Outcome::Compiling;
        }
        self.framebuffer.copy_to(encoder, target);
        Outcome::Drawn(dispatches.len())
    }

    fn fits(&self, size: UVec2, target: &wgpu::Texture) -> bool {
        let (limits, bytes) = (self.device.limits(), Framebuffer::bytes(size));
        target.usage().contains(wgpu::TextureUsages::COPY_DST)
            && (target.size(), target.mip_level_count())
                == (wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 }, 1)
            && size.max_element() <= MAX_SIDE
            && bytes <= limits.max_storage_buffer_binding_size.min(limits.max_buffer_size)
            && bytes.div_ceil((4 * TILE.element_product() * WORKGROUP).into())
                <= limits.max_compute_workgroups_per_dimension.into()
    }

    /// Bins and uploads `canvas`, and returns where the tiles' headers start in the data.
    fn upload(&mut self, canvas: &Canvas, policy: CompilePolicy, encoder: &mut wgpu::CommandEncoder) -> Option<u32> {
        let [data, entries] = [(); 2].map(|()| ArrayWriter::new(&self.device, &self.staging));
        self.bins.fill(canvas, &data, &entries)?;
        let compiled = self.kernels.keys().filter(|(_, is_opaque)| *is_opaque == (canvas.background().a == u8::MAX));
        self.schedule.plan(&self.bins.headers, &Vec::from_iter(compiled.map(|&(kernel, _)| kernel)), policy.frames);
        let first_header = data.reserve(self.schedule.texels.len(), usize::MAX)?;
        data.write(first_header, &self.schedule.texels);
        self.data.copy_from(&self.device, encoder, data);
        self.entries.copy_from(&self.device, encoder, entries);
        Some(first_header)
    }

    fn kernel(&mut self, kernel: Kernel, is_opaque: bool) -> &wgpu::ComputePipeline {
        self.kernels.entry((kernel, is_opaque)).or_insert_with(|| {
            let is_turned = (kernel.base | kernel.rest).contains(Features::TURNED_BRUSH);
            let constants =
                [("BGRA", self.is_bgra.into()), ("OPAQUE", is_opaque.into()), ("TURNED_BRUSHES", is_turned.into())];
            self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some("carom tiles"),
                layout: Some(&resources::pipeline_layout(&self.device, [&self.layout])),
                module: &ShaderSource::tiled(kernel.base, kernel.rest).compile(&self.device),
                entry_point: Some("draw_tiles"),
                compilation_options: wgpu::PipelineCompilationOptions { constants: &constants, ..Default::default() },
                cache: None,
            })
        })
    }
}

/// What `create` makes, or `None` if wgpu reports an error on the way.
fn unless_refused<T>(device: &wgpu::Device, create: impl FnOnce() -> T) -> Option<T> {
    let scopes = [wgpu::ErrorFilter::Validation, wgpu::ErrorFilter::Internal].map(|it| device.push_error_scope(it));
    let created = create();
    (scopes.into_iter().rev().filter_map(|scope| pollster::block_on(scope.pop())).count() == 0).then_some(created)
}

fn bind_group_layout(device: &wgpu::Device) -> wgpu::BindGroupLayout {
    let [data, entries] = [Rgba32Uint, Rg32Uint].map(|format| wgpu::BindingType::StorageTexture {
        access: wgpu::StorageTextureAccess::ReadOnly,
        format,
        view_dimension: wgpu::TextureViewDimension::D2,
    });
    let ty = wgpu::BufferBindingType::Storage { read_only: false };
    let framebuffer = wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
    resources::bind_group_layout(
        device,
        wgpu::ShaderStages::COMPUTE,
        [resources::UNIFORM_BINDING, data, entries, framebuffer],
    )
}
