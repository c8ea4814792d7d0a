//! Drawing into a pass that another program owns.

use super::draw_paths::random_shape;
use super::*;
use carom::gpu::{PassLayout, Renderer};

#[test]
fn a_pass_with_multisampling_and_a_depth_buffer_gets_the_same_picture() {
    let (format, depth, size) =
        (wgpu::TextureFormat::Bgra8Unorm, wgpu::TextureFormat::Depth24PlusStencil8, UVec2::splat(96));
    let [colour, depth_buffer] =
        [format, depth].map(|format| texture(size, format, 4, wgpu::TextureUsages::RENDER_ATTACHMENT));
    let (resolved, mut random) = (target(size, format, wgpu::TextureUsages::RENDER_ATTACHMENT), seeded_rng());
    let layout = PassLayout { samples: 4, depth_stencil: Some(depth) };
    let mut renderer = Renderer::new(&GPU.device, &GPU.queue, format).with_pass_layout(layout);
    for faint_layers in [0, 0, 30] {
        let mut canvas = Canvas::new(size, Colour::BLACK);
        (0..25).for_each(|_| random_shape(&mut canvas, &mut random));
        (0..faint_layers).for_each(|_| canvas.disc(DVec2::splat(40.0), 20.0, WHITE.with_alpha(4)));
        renderer.prepare(&canvas).unwrap();
        let (mut encoder, store) = (GPU.device.create_command_encoder(&Default::default()), wgpu::StoreOp::Store);
        let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::BLACK), store };
        renderer.record(&mut encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &colour,
                depth_slice: None,
                resolve_target: Some(&resolved),
                ops,
            })],
            // All of the depth buffer is as near as can be.
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &depth_buffer,
                depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(0.0), store }),
                stencil_ops: None,
            }),
            ..Default::default()
        }));
        GPU.queue.submit([encoder.finish()]);
        let (drawn, [wanted, _]) = (Image::read(&GPU, resolved.texture()).unwrap(), draw_both_paths(&canvas));
        assert!(difference(&drawn, &wanted) <= 3, "{}", difference(&drawn, &wanted));
    }
}

#[test]
fn a_prepared_canvas_outlasts_a_draw_on_another_target() {
    let (format, size) = (wgpu::TextureFormat::Bgra8Unorm, UVec2::splat(8));
    let [ours, other] = [WHITE, Colour::hex(0xff0000)].map(|colour| {
        let mut canvas = Canvas::new(size, Colour::BLACK);
        canvas.disc(DVec2::splat(4.0), 3.0, colour);
        (canvas, target(size, format, wgpu::TextureUsages::RENDER_ATTACHMENT))
    });
    let (mut renderer, mut encoder) =
        (Renderer::new(&GPU.device, &GPU.queue, format), GPU.device.create_command_encoder(&Default::default()));
    renderer.prepare(&ours.0).unwrap();
    renderer.draw(&other.0, &other.1).unwrap();
    renderer.record(&mut renderer.begin_pass(&mut encoder, &ours.1, Colour::BLACK));
    GPU.queue.submit([encoder.finish()]);
    assert_eq!(Image::read(&GPU, ours.1.texture()).unwrap().pixel(4, 4), WHITE);
}
