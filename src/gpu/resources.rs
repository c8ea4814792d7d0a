//! Helpers that create wgpu resources.

/// A buffer that is not mapped.
pub fn buffer(device: &wgpu::Device, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
    device.create_buffer(&wgpu::BufferDescriptor { label: Some("carom"), size, usage, mapped_at_creation: false })
}

/// A plain 2D texture.
pub fn texture(
    device: &wgpu::Device,
    width: u32,
    height: u32,
    format: wgpu::TextureFormat,
    usage: wgpu::TextureUsages,
) -> wgpu::Texture {
    texture_viewed_as(device, glam::uvec2(width, height), format, usage, &[])
}

/// A 2D texture that can also be viewed in `view_formats`.
pub fn texture_viewed_as(
    device: &wgpu::Device,
    size: glam::UVec2,
    format: wgpu::TextureFormat,
    usage: wgpu::TextureUsages,
    view_formats: &[wgpu::TextureFormat],
) -> wgpu::Texture {
    device.create_texture(&wgpu::TextureDescriptor {
        label: Some("carom"),
        size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats,
    })
}

/// A layout whose bindings count from 0.
pub fn bind_group_layout<const N: usize>(
    device: &wgpu::Device,
    visibility: wgpu::ShaderStages,
    types: [wgpu::BindingType; N],
) -> wgpu::BindGroupLayout {
    let entry = |(ty, binding)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
    let entries = Vec::from_iter(types.into_iter().zip(0..).map(entry));
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: Some("carom"), entries: &entries })
}

/// A group whose bindings count from 0.
pub fn bind_group<const N: usize>(
    device: &wgpu::Device,
    layout: &wgpu::BindGroupLayout,
    resources: [wgpu::BindingResource<'_>; N],
) -> wgpu::BindGroup {
    let entry = |(resource, binding)| wgpu::BindGroupEntry { binding, resource };
    let entries = Vec::from_iter(resources.into_iter().zip(0..).map(entry));
    device.create_bind_group(&wgpu::BindGroupDescriptor { label: Some("carom"), layout, entries: &entries })
}

/// The layout of a pipeline whose bind groups count from 0.
pub fn pipeline_layout<const N: usize>(
    device: &wgpu::Device,
    groups: [&wgpu::BindGroupLayout; N],
) -> wgpu::PipelineLayout {
    device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        label: Some("carom"),
        bind_group_layouts: &groups.map(Some),
        immediate_size: 0,
    })
}

/// A pass with one colour target, which starts as `load` says.
pub fn render_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    view: &wgpu::TextureView,
    load: wgpu::LoadOp<wgpu::Color>,
) -> wgpu::RenderPass<'a> {
    let ops = wgpu::Operations { load, store: wgpu::StoreOp::Store };
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        label: Some("carom"),
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view,
            depth_slice: None,
            resolve_target: None,
            ops,
        })],
        ..Default::default()
    })
}

/// The binding of a 2D texture that shaders sample or load from.
pub fn texture_binding(sample_type: wgpu::TextureSampleType) -> wgpu::BindingType {
    wgpu::BindingType::Texture { sample_type, view_dimension: wgpu::TextureViewDimension::D2, multisampled: false }
}

/// The spacing of uniforms in a buffer that every adapter allows.
pub const UNIFORM_STRIDE: usize = 256;

/// The binding of one of the uniforms that [`uniforms`] holds, chosen by a dynamic offset.
pub const UNIFORM_BINDING: wgpu::BindingType = wgpu::BindingType::Buffer {
    ty: wgpu::BufferBindingType::Uniform,
    has_dynamic_offset: true,
    min_binding_size: None,
};

/// A new buffer with `values`, each at a multiple of [`UNIFORM_STRIDE`].
pub fn uniforms(device: &wgpu::Device, queue: &wgpu::Queue, values: impl Iterator<Item = [u32; 8]>) -> wgpu::Buffer {
    let padded = Vec::from_iter(values.map(|value| [value; UNIFORM_STRIDE / size_of::<[u32; 8]>()]));
    let size = (padded.len().max(1) * UNIFORM_STRIDE) as u64;
    let buffer = buffer(device, size, wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST);
    queue.write_buffer(&buffer, 0, bytemuck::cast_slice(&padded));
    buffer
}

/// The resource for a [`UNIFORM_BINDING`].
pub fn first_uniform(buffer: &wgpu::Buffer) -> wgpu::BindingResource<'_> {
    wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer, offset: 0, size: wgpu::BufferSize::new(32) })
}
