//! Builds an arm that waves, and writes five of its poses side by side to `scene.png`.

use carom::canvas::{Camera, Canvas, Viewport, YAxis};
use carom::geom::{Colour, Rect};
use carom::glam::{dvec2, uvec2};
use carom::gpu::{Gpu, Offscreen};
use carom::scene::{Node, Scene, Shape, Transform};
use std::{error::Error, fs::File};

fn main() -> Result<(), Box<dyn Error>> {
    // Nodes name their parents and their shapes by index.
    let (shapes, square, circle) = (vec![Shape::square(), Shape::circle()], Some(0), Some(1));
    let child = |name: &str, parent, transform| Node { parent: Some(parent), transform, ..Node::new(name) };
    let mut shoulder = Node { transform: Transform::Rotate(0.0), ..Node::new("shoulder") };
    // A rotation's key holds its degrees in x.
    shoulder.set_key(0.0, dvec2(-60.0, 0.0));
    shoulder.set_key(1.0, dvec2(60.0, 0.0));
    let nodes = vec![
        shoulder,
        child("middle", 0, Transform::Translate(dvec2(0.0, 1.5))),
        Node { shape: square, colour: Colour::hex(0x56b4e9), ..child("arm", 1, Transform::Scale(dvec2(0.5, 3.0))) },
        Node {
            shape: circle,
            colour: Colour::hex(0xf2b84b),
            ..child("hand", 0, Transform::Translate(dvec2(0.0, 3.0)))
        },
    ];
    let mut scene = Scene::new(nodes, shapes, None)?;
    let hand = scene.find("hand").expect("it was just added");

    let mut canvas = Canvas::new(uvec2(1000, 200), Colour::hex(0x12151a));
    for pose in 0..5 {
        scene.set_time(f64::from(pose) / 4.0);
        println!("At {:.2} s the hand is at {:.2}", scene.time(), scene.world(hand).translation);
        let viewport = Viewport { origin: uvec2(200 * pose, 0), size: uvec2(200, 200) };
        canvas.set_camera(Camera::fit(Rect::spanning(dvec2(-3.5, -1.0), dvec2(3.5, 4.0)), YAxis::Up, viewport));
        scene.paint(&mut canvas);
    }
    Offscreen::new(&Gpu::headless()?).image(&canvas)?.write_png(File::create("scene.png")?)?;
    println!("Wrote scene.png");
    Ok(())
}
