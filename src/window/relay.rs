//! A way to a surface on which colours would not blend as bytes.

use crate::gpu::{Renderer, resources};
use glam::{UVec2, uvec2};
use wgpu::{TextureFormat, TextureUsages, util::TextureBlitter};

/// A plain texture that is drawn on in the surface's stead, and then copied to it.
pub struct Relay {
    texture: wgpu::Texture,
    /// How the copy reads the texture: decoded, if the surface takes linear light.
    reading: TextureFormat,
    blitter: TextureBlitter,
}

impl Relay {
    pub const FORMAT: TextureFormat = TextureFormat::Bgra8Unorm;

    pub fn new(device: &wgpu::Device, surface: TextureFormat) -> Self {
        let takes_light = surface.is_srgb() || surface == TextureFormat::Rgba16Float;
        let reading = if takes_light { Self::FORMAT.add_srgb_suffix() } else { Self::FORMAT };
        Self { texture: texture(device, UVec2::ONE, reading), reading, blitter: TextureBlitter::new(device, surface) }
    }

    /// What to draw a frame of `size` on.
    pub fn target(&mut self, device: &wgpu::Device, size: UVec2) -> wgpu::TextureView {
        if size != uvec2(self.texture.width(), self.texture.height()) {
            self.texture = texture(device, size, self.reading);
        }
        self.texture.create_view(&Default::default())
    }

    /// Copies the frame to `surface`.
    pub fn pass_on(&self, device: &wgpu::Device, encoder: &mut wgpu::CommandEncoder, surface: &wgpu::TextureView) {
        let view = wgpu::TextureViewDescriptor {
            format: Some(self.reading),
            usage: Some(TextureUsages::TEXTURE_BINDING),
            ..Default::default()
        };
        self.blitter.copy(device, encoder, &self.texture.create_view(&view), surface);
    }
}

fn texture(device: &wgpu::Device, size: UVec2, reading: TextureFormat) -> wgpu::Texture {
    let usage = Renderer::TARGET_USAGES | TextureUsages::TEXTURE_BINDING;
    resources::texture_viewed_as(device, size, Relay::FORMAT, usage, &[reading])
}
