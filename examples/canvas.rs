//! Draws each kind of shape over a grid, and writes `canvas.png`.

use carom::canvas::{Align, Ball, Camera, Canvas, Label, Stroke, YAxis};
use carom::geom::{Colour, Polygon, Rect};
use carom::glam::{DMat3, dvec2, uvec2};
use carom::gpu::{Gpu, Offscreen};
use std::{error::Error, fs::File};

fn main() -> Result<(), Box<dyn Error>> {
    let (amber, sky, mint) = (Colour::hex(0xf2b84b), Colour::hex(0x56b4e9), Colour::hex(0x2fc79b));
    let mut canvas = Canvas::new(uvec2(900, 450), Colour::hex(0x12151a));
    let world = Rect::spanning(dvec2(-6.0, -3.0), dvec2(6.0, 3.0));
    canvas.set_camera(Camera::fit(world, YAxis::Up, canvas.viewport()));
    canvas.grid(Colour::WHITE.with_alpha(90));

    // Shapes are in world units, and each is drawn over those before it.
    canvas.disc(dvec2(-4.0, 0.0), 1.2, amber);
    canvas.rect(Rect::spanning(dvec2(-3.5, -1.5), dvec2(-1.5, 0.5)), sky.with_alpha(160));
    canvas.ellipse(dvec2(0.0, 0.0), dvec2(1.3, 0.5), 0.8, mint);
    canvas.polygon(
        &Polygon::regular(5)?,
        DMat3::from_scale_angle_translation(dvec2(2.2, 2.2), 0.0, dvec2(2.3, 0.0)),
        sky,
    );
    canvas.ball(&Ball::new(dvec2(4.6, 0.0), 0.9, amber));

    // Strokes and labels are in pixels, at any zoom.
    canvas.line(dvec2(-5.0, -2.0), dvec2(5.0, -2.0), Stroke::new(3.0, mint));
    canvas.text(dvec2(0.0, 2.2), "Drawn by carom", Label::new(28.0, Colour::WHITE).aligned(Align::Centre));

    Offscreen::new(&Gpu::headless()?).image(&canvas)?.write_png(File::create("canvas.png")?)?;
    println!("Wrote canvas.png");
    Ok(())
}
