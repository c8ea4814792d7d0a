//! Helpers that create wgpu resources.

/// A buffer that is not mapped.
pub fn buffer(device: &wgpu::Device, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
    device.create_buffer(&wgpu::BufferDescriptor { label: Some("carom"), size, usage, mapped_at_creation: false })
}

/// Replaces `buffer` with an empty one of `size`, if it is smaller.
pub fn room(device: &wgpu::Device, buffer: &mut wgpu::Buffer, size: u64) {
    if buffer.size() < size {
        *buffer = self::buffer(device, size, buffer.usage());
    }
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

/// The layout of a pipeline with one bind group.
pub fn pipeline_layout(device: &wgpu::Device, bindings: &wgpu::BindGroupLayout) -> wgpu::PipelineLayout {
    device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        label: Some("carom"),
        bind_group_layouts: &[Some(bindings)],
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
