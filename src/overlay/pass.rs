use super::{Tree, paint_bvh};
use crate::canvas::{Camera, Canvas};
use crate::geom::Colour;
use crate::gpu::{Error, PassLayout, Renderer, Stats};
use glam::UVec2;

/// Draws trees into a render pass that your own program owns.
#[derive(Debug)]
pub struct Overlay {
    renderer: Renderer,
    canvas: Canvas,
}

impl Overlay {
    /// An overlay for passes with one colour target of `format`.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, format: wgpu::TextureFormat) -> Self {
        Self { renderer: Renderer::new(device, queue, format), canvas: Canvas::new(UVec2::ZERO, Colour::BLACK) }
    }

    /// Says what the passes are like: by default, one sample and no depth buffer.
    pub fn with_pass_layout(self, layout: PassLayout) -> Self {
        Self { renderer: self.renderer.with_pass_layout(layout), ..self }
    }

    /// Draws each tree through its camera, over what `pass` has drawn so far to its target of `size` pixels.
    ///
    /// It sets the pass's pipeline, bind groups 0 and 1, vertex buffer 0 and scissor.
    pub fn draw(
        &mut self,
        pass: &mut wgpu::RenderPass<'_>,
        size: UVec2,
        trees: &[(&dyn Tree, Camera)],
    ) -> Result<Stats, Error> {
        self.canvas.clear(size, Colour::BLACK);
        for &(tree, camera) in trees {
            self.canvas.set_camera(camera);
            paint_bvh(&mut self.canvas, tree);
        }
        let stats = self.renderer.prepare(&self.canvas)?;
        self.renderer.record(pass);
        Ok(stats)
    }
}
