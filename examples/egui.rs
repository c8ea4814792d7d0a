//! carom inside an egui program, through a paint callback. The pass has multisampling and a depth buffer, as one that
//! is shared with 3D would.

use carom::canvas::{Ball, Camera, Canvas, Viewport, YAxis};
use carom::geom::{Colour, Rect};
use carom::glam::{DVec2, dvec2, uvec2};
use carom::gpu::{PassLayout, Renderer, wgpu};
use eframe::egui_wgpu::{Callback, CallbackResources, CallbackTrait, ScreenDescriptor};

const LAYOUT: PassLayout = PassLayout { samples: 4, depth_stencil: Some(wgpu::TextureFormat::Depth32Float) };

/// What one frame shows, and where.
#[derive(Clone, Copy)]
struct Spiral {
    balls: usize,
    angle: f64,
    area: egui::Rect,
}

impl CallbackTrait for Spiral {
    fn prepare(
        &self,
        _: &wgpu::Device,
        _: &wgpu::Queue,
        screen: &ScreenDescriptor,
        _: &mut wgpu::CommandEncoder,
        resources: &mut CallbackResources,
    ) -> Vec<wgpu::CommandBuffer> {
        let (renderer, canvas) = resources.get_mut::<(Renderer, Canvas)>().expect("`main` stored them");
        // The canvas is as large as the window, and the camera's viewport is the widget.
        let pixels = |points: egui::Vec2| {
            (dvec2(points.x.into(), points.y.into()) * f64::from(screen.pixels_per_point)).as_uvec2()
        };
        let viewport = Viewport { origin: pixels(self.area.min.to_vec2()), size: pixels(self.area.size()) };
        let mut camera =
            Camera::fit(Rect::around(DVec2::ZERO, DVec2::splat((self.balls as f64).sqrt() + 2.0)), YAxis::Up, viewport);
        camera.turn(self.angle, viewport.rect().centre());
        canvas.clear(screen.size_in_pixels.into(), Colour::BLACK);
        canvas.set_pixel_ratio(screen.pixels_per_point.into());
        canvas.set_camera(camera);
        canvas.grid(Colour::hex(0x5b6472));
        canvas.draw_each(self.balls, |index| {
            let (turn, fraction) = (index as f64 + 0.5, index as f64 / self.balls as f64);
            let colour = Colour::hex(0xf2b84b).mix(Colour::hex(0x56b4e9), fraction);
            Some(Ball::new(DVec2::from_angle(turn * 2.399_963) * turn.sqrt(), 0.78, colour))
        });
        canvas.grid_labels(Colour::hex(0xc5cbd6));
        if let Err(error) = renderer.prepare(canvas) {
            eprintln!("{error}");
        }
        Vec::new()
    }

    fn paint(
        &self,
        info: egui::PaintCallbackInfo,
        pass: &mut wgpu::RenderPass<'static>,
        resources: &CallbackResources,
    ) {
        let [width, height] = info.screen_size_px.map(|pixels| pixels as f32);
        pass.set_viewport(0.0, 0.0, width, height, 0.0, 1.0);
        resources.get::<(Renderer, Canvas)>().expect("`main` stored them").0.record(pass);
    }
}

impl eframe::App for Spiral {
    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        egui::CentralPanel::default().show(ui, |ui| {
            ui.add(egui::Slider::new(&mut self.balls, 1..=100_000).logarithmic(true).text("balls"));
            ui.add(egui::Slider::new(&mut self.angle, -3.2..=3.2).text("camera angle"));
            self.area = ui.allocate_space(ui.available_size()).1;
            ui.painter().add(Callback::new_paint_callback(self.area, *self));
        });
    }
}

fn main() -> eframe::Result {
    let options =
        eframe::NativeOptions { multisampling: LAYOUT.samples as u16, depth_buffer: 32, ..Default::default() };
    eframe::run_native(
        "carom in egui",
        options,
        Box::new(|context| {
            let state = context.wgpu_render_state.as_ref().ok_or("eframe is not drawing with wgpu")?;
            let renderer = Renderer::new(&state.device, &state.queue, state.target_format).with_pass_layout(LAYOUT);
            state.renderer.write().callback_resources.insert((renderer, Canvas::new(uvec2(1, 1), Colour::BLACK)));
            Ok(Box::new(Spiral { balls: 500, angle: 0.3, area: egui::Rect::ZERO }))
        }),
    )
}
