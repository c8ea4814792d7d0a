//! carom's BVH overlay, in a render pass that this program owns. It writes `overlay.png`.
//!
//! The left half shows carom's own tree over some boxes, and the right half a quadtree that carom knows nothing of.

use carom::bvh::Bvh;
use carom::canvas::{Camera, Viewport, YAxis};
use carom::geom::Rect;
use carom::glam::{DVec2, uvec2};
use carom::gpu::{Gpu, Image, wgpu};
use carom::overlay::{Overlay, Tree};
use std::{error::Error, fs::File};

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

struct Quadtree {
    bounds: Rect,
    quarters: Vec<Quadtree>,
}

impl Quadtree {
    fn new(bounds: Rect, points: &[DVec2]) -> Self {
        let inside: Vec<DVec2> = points.iter().copied().filter(|&point| bounds.contains_point(point)).collect();
        let quarter = |corner| Self::new(Rect::spanning(corner, bounds.centre()), &inside);
        Self { bounds, quarters: if inside.len() > 6 { bounds.corners().map(quarter).into() } else { Vec::new() } }
    }
}

/// This one method is all that the overlay asks of a tree.
impl Tree for Quadtree {
    fn walk(&self, visit: &mut dyn FnMut(Rect, usize) -> bool) {
        let mut stack = vec![(self, 0)];
        while let Some((node, depth)) = stack.pop() {
            if visit(node.bounds, depth) {
                stack.extend(node.quarters.iter().map(|quarter| (quarter, depth + 1)));
            }
        }
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let spiral = |turn: f64| DVec2::from_angle(turn) * turn / 20.0;
    let points: Vec<DVec2> = (0..1500).map(|index| spiral(f64::from(index) / 80.0)).collect();
    let world = Rect::around(DVec2::ZERO, DVec2::ONE);
    let bvh = Bvh::new(&points.iter().map(|&point| Rect::around(point, DVec2::splat(0.02))).collect::<Vec<_>>());
    let quadtree = Quadtree::new(world, &points);

    // Any device and queue will do. These stand for your program's.
    let (gpu, size) = (Gpu::headless()?, uvec2(1200, 600));
    let target = gpu.device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: FORMAT,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
        view_formats: &[],
    });
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view: &target.create_view(&Default::default()),
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations {
                load: wgpu::LoadOp::Clear(wgpu::Color { r: 0.05, g: 0.07, b: 0.12, a: 1.0 }),
                store: wgpu::StoreOp::Store,
            },
        })],
        ..Default::default()
    });

    // Your own draws go here. Then come carom's: make the overlay once, and draw with it in every frame.
    let mut overlay = Overlay::new(&gpu.device, &gpu.queue, FORMAT);
    let half = |x| Camera::fit(world.grown(0.05), YAxis::Up, Viewport { origin: uvec2(x, 0), size: uvec2(600, 600) });
    overlay.draw(&mut pass, size, &[(&bvh, half(0)), (&quadtree, half(600))])?;

    drop(pass);
    gpu.queue.submit([encoder.finish()]);
    Image::read(&gpu, &target)?.write_png(File::create("overlay.png")?)?;
    println!("Wrote overlay.png");
    Ok(())
}
