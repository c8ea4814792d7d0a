//! An intermediate render target, for surfaces whose format would blend in linear light and not on sRGB bytes.

use crate::gpu::{Renderer, resources};
use glam::{UVec2, uvec2};
use wgpu::{TextureFormat, TextureUsages, util::TextureBlitter};

/// An 8-bit UNORM texture. Each frame is drawn to it, and then blitted to the surface.
pub struct BlitTarget {
    texture: wgpu::Texture,
    /// The format that the blit samples the texture as: sRGB, if the surface expects linear values.
    view_format: TextureFormat,
    blitter: TextureBlitter,
}

impl BlitTarget {
    pub const FORMAT: TextureFormat = TextureFormat::Bgra8Unorm;

    pub fn new(device: &wgpu::Device, surface: TextureFormat) -> Self {
        let is_linear = surface.is_srgb() || surface == TextureFormat::Rgba16Float;
        let view_format = if is_linear { Self::FORMAT.add_srgb_suffix() } else { Self::FORMAT };
        Self {
            texture: texture(device, UVec2::ONE, view_format),
            view_format,
            blitter: TextureBlitter::new(device, surface),
        }
    }

    /// The render target for a frame of `size`.
    pub fn target(&mut self, device: &wgpu::Device, size: UVec2) -> wgpu::TextureView {
        if size != uvec2(self.texture.width(), self.texture.height()) {
            self.texture = texture(device, size, self.view_format);
        }
        self.texture.create_view(&Default::default())
    }

    /// Copies the frame to `surface`.
    pub fn blit_to(&self, device: &wgpu::Device, encoder: &mut wgpu::CommandEncoder, surface: &wgpu::TextureView) {
        let view = wgpu::TextureViewDescriptor {
            format: Some(self.view_format),
            usage: Some(TextureUsages::TEXTURE_BINDING),
            ..Default::default()
        };
        self.blitter.copy(device, encoder, &self.texture.create_view(&view), surface);
    }
}

fn texture(device: &wgpu::Device, size: UVec2, view_format: TextureFormat) -> wgpu::Texture {
    let usage = Renderer::TARGET_USAGES | TextureUsages::TEXTURE_BINDING;
    resources::texture_viewed_as(device, size, BlitTarget::FORMAT, usage, &[view_format])
}
