//! A scatter plot of a million points, in a winit window that this program owns.
//!
//! Drag to pan and scroll to zoom. With Shift the wheel zooms x alone, and with Ctrl it turns the plot.

use carom::canvas::{Camera, Canvas, Dot, Layer, Viewport, YAxis};
use carom::geom::{Colour, Rect};
use carom::glam::{DVec2, dvec2, uvec2};
use carom::gpu::{Gpu, Renderer, wgpu};
use rand::{RngExt, SeedableRng};
use std::{error::Error, sync::Arc};
use winit::event::{MouseScrollDelta, WindowEvent};
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::keyboard::ModifiersState;
use winit::window::{Window, WindowId};

/// Four noisy waves, each a part of the layer. They are recorded once.
fn points() -> Layer {
    let (mut layer, mut random) = (Layer::new(), rand_pcg::Pcg64::seed_from_u64(1));
    for (colour, phase) in [(0x56b4e9, 0.0), (0xf08a3c, 1.0), (0x2fc79b, 2.0), (0xdd8fbb, 3.0)] {
        layer.push((0..250_000).map(|_| {
            let (x, noise) =
                (random.random_range(0.0..1000.0), (0..4).map(|_| random.random_range(-0.2..0.2)).sum::<f64>());
            let centre = dvec2(x, (x / 90.0 + phase).sin() * (1.0 + phase / 2.0) + noise * x / 500.0);
            Dot { centre, radius: 0.7, colour: Colour::hex(colour).with_alpha(120) }
        }));
    }
    layer
}

struct Plot {
    window: Arc<Window>,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    gpu: Gpu,
    renderer: Renderer,
    canvas: Canvas,
    points: Layer,
    camera: Camera,
    cursor: DVec2,
    is_dragging: bool,
    modifiers: ModifiersState,
}

impl Plot {
    fn new(event_loop: &ActiveEventLoop) -> Result<Self, Box<dyn Error>> {
        let window = Arc::new(event_loop.create_window(Window::default_attributes().with_title("A million points"))?);
        let display = Box::new(event_loop.owned_display_handle());
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_with_display_handle_from_env(display));
        let surface = instance.create_surface(window.clone())?;
        let (gpu, size) =
            (Gpu::new(&instance, Some(&surface))?, uvec2(window.inner_size().width, window.inner_size().height));
        let mut config =
            surface.get_default_config(&gpu.adapter, size.x, size.y).ok_or("the adapter cannot draw here")?;
        let offered = surface.get_capabilities(&gpu.adapter);
        config.format = offered.formats.into_iter().find(|format| !format.is_srgb()).unwrap_or(config.format);
        config.usage = Renderer::TARGET_USAGES & offered.usages;
        surface.configure(&gpu.device, &config);
        Ok(Self {
            renderer: Renderer::new(&gpu.device, &gpu.queue, config.format),
            canvas: Canvas::new(size, Colour::hex(0x14171c)),
            points: points(),
            camera: Camera::stretch(
                Rect::spanning(dvec2(-60.0, -4.0), dvec2(1030.0, 4.0)),
                YAxis::Up,
                Viewport::whole(size),
            ),
            cursor: DVec2::ZERO,
            is_dragging: false,
            modifiers: ModifiersState::empty(),
            window,
            surface,
            config,
            gpu,
        })
    }

    fn draw(&mut self) -> Result<(), Box<dyn Error>> {
        let size = uvec2(self.window.inner_size().width.max(1), self.window.inner_size().height.max(1));
        if size != uvec2(self.config.width, self.config.height) {
            (self.config.width, self.config.height, self.camera) =
                (size.x, size.y, self.camera.moved_to(Viewport::whole(size)));
            self.surface.configure(&self.gpu.device, &self.config);
        }
        let (wgpu::CurrentSurfaceTexture::Success(frame) | wgpu::CurrentSurfaceTexture::Suboptimal(frame)) =
            self.surface.get_current_texture()
        else {
            self.surface.configure(&self.gpu.device, &self.config);
            return Ok(());
        };
        self.canvas.clear(size, self.canvas.background());
        self.canvas.set_pixel_ratio(self.window.scale_factor());
        self.canvas.set_camera(self.camera);
        self.canvas.grid(Colour::hex(0x5b6472));
        self.canvas.layer(&self.points);
        self.canvas.grid_labels(Colour::hex(0xc5cbd6));
        self.renderer.draw(&self.canvas, &frame.texture.create_view(&Default::default()))?;
        self.gpu.queue.present(frame);
        Ok(())
    }

    /// Moves the camera, and returns whether the picture has changed.
    fn handle(&mut self, event: WindowEvent) -> bool {
        let before = self.camera;
        match event {
            WindowEvent::ModifiersChanged(modifiers) => self.modifiers = modifiers.state(),
            WindowEvent::MouseInput { state, .. } => self.is_dragging = state.is_pressed(),
            WindowEvent::CursorMoved { position, .. } => {
                let from = std::mem::replace(&mut self.cursor, dvec2(position.x, position.y));
                self.camera.pan(if self.is_dragging { self.cursor - from } else { DVec2::ZERO });
            }
            WindowEvent::MouseWheel { delta, .. } => {
                let notches = match delta {
                    MouseScrollDelta::LineDelta(x, y) => f64::from(x + y),
                    MouseScrollDelta::PixelDelta(pixels) => (pixels.x + pixels.y) / 50.0,
                };
                match self.modifiers {
                    ModifiersState::CONTROL => self.camera.turn(0.05 * notches, self.cursor),
                    ModifiersState::SHIFT => self.camera.zoom_axes(dvec2(1.2f64.powf(notches), 1.0), self.cursor),
                    _ => self.camera.zoom(1.2f64.powf(notches), self.cursor),
                }
            }
            _ => {}
        }
        self.camera != before
    }
}

/// The plot once the window is open, or why it has stopped.
struct App(Result<Option<Plot>, Box<dyn Error>>);

impl winit::application::ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        self.0 = Plot::new(event_loop).map(Some).inspect_err(|_| event_loop.exit());
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Ok(Some(plot)) = &mut self.0 else { return };
        if event == WindowEvent::CloseRequested {
            event_loop.exit();
        } else if event == WindowEvent::RedrawRequested {
            if let Err(error) = plot.draw() {
                self.0 = Err(error);
                event_loop.exit();
            }
        } else if plot.handle(event) {
            plot.window.request_redraw();
        }
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut app = App(Ok(None));
    EventLoop::new()?.run_app(&mut app)?;
    app.0.map(drop)
}
