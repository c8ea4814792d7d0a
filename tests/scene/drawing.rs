//! Rendering scenes, checked on the pixels.

use super::{random_node, random_point, read};
use carom::canvas::{Camera, Canvas, YAxis};
use carom::geom::{Colour, Rect};
use carom::glam::{DAffine2, DVec2, uvec2};
use carom::gpu::{DrawPath, Gpu, Offscreen};
use carom::scene::{Node, Scene, Shape, Transform};
use carom::views::{SceneView, View};
use rand::SeedableRng;

/// A black picture of -`half_size`..`half_size`, 400 pixels a side.
fn canvas(half_size: f64) -> Canvas {
    let mut canvas = Canvas::new(uvec2(400, 400), Colour::BLACK);
    canvas.set_camera(Camera::fit(Rect::around(DVec2::ZERO, DVec2::splat(half_size)), YAxis::Up, canvas.viewport()));
    canvas
}

#[test]
fn translucent_outlines_cover_their_area_evenly_at_any_scale() {
    let mut target = Offscreen::new(&Gpu::headless().unwrap());
    let holed =
        "[[0,0],[0,2],[0,2],[2,2],[1,1],[2,0],[1,0],[0,0]], \"holes\": [[[0.2,0.2],[0.7,0.2],[0.7,0.7],[0.2,0.7]]]";
    // The second is a bow tie. The third winds twice round the square from 1,1 to 2,2.
    let twice = "[[0,0],[2,0],[2,2],[1,2],[1,1],[3,1],[3,3],[0,3]]";
    for (outline, area) in [(holed, 2.75), ("[[0,0],[2,2],[2,0],[0,2]]", 2.0), (twice, 8.0)] {
        for (x, y) in [(1.0, 1.0), (-1.1, 0.7), (-0.9, -1.0), (0.0, 1.0f64)] {
            let nodes = format!(
                r##"{{"name": "a", "rotate": 17}}, {{"name": "b", "parent": "a", "scale": [{x}, {y}], "shape": "s", "colour": "#ffffff80"}}"##
            );
            let scene =
                read(&format!(r#"{{"shapes": {{"s": {{"outline": {outline}}}}}, "nodes": [{nodes}]}}"#)).unwrap();
            let mut canvas = canvas(5.0);
            SceneView::new(scene).paint(&mut canvas);
            let image = target.image(&canvas).unwrap();
            let coverages = image.pixels().iter().map(|pixel| f64::from(pixel.r) / 128.0);
            let (covered, expected) = (coverages.clone().sum::<f64>() / 1600.0, area * (x * y).abs());
            assert!((covered - expected).abs() <= 0.005 * expected, "{outline} at {x}, {y}: {covered}");
            assert!(coverages.fold(0.0, f64::max) <= 1.0, "nothing is filled twice");
        }
    }
}

#[test]
fn mixed_shapes_take_few_draw_calls_and_give_the_picture_of_painters_order() {
    let random = &mut rand_pcg::Pcg64::seed_from_u64(8);
    let pair = |index: usize| {
        let position =
            Node { transform: Transform::Translate(random_point(random, 22.0)), ..Node::new(format!("p{index}")) };
        [
            position,
            Node {
                parent: Some(2 * index),
                shape: Some(index % 2),
                keys: Vec::new(),
                ..random_node(random, index.to_string())
            },
        ]
    };
    let scene = Scene::new((0..5000).flat_map(pair).collect(), vec![Shape::square(), Shape::circle()], None).unwrap();
    let (mut plain, mut batched) = (canvas(20.0), canvas(20.0));
    for (node, _) in scene.drawn() {
        let (matrix, colour) = (scene.world(node), scene.nodes()[node].colour);
        match scene.shape_of(node).unwrap().polygon() {
            Some(polygon) => plain.polygon(polygon, matrix.into(), colour),
            None => plain.ellipse_under((matrix * DAffine2::from_scale(DVec2::splat(0.5))).into(), colour),
        }
    }
    scene.paint(&mut batched);
    let mut retained = canvas(20.0);
    SceneView::new(scene).paint(&mut retained);
    assert_eq!((batched.list().draw_calls(), retained.list().immediate_instances()), (1, 0));
    // The two paths round differently, and the renderer might otherwise choose a different path for each canvas.
    for path in [DrawPath::Instanced, DrawPath::Tiled] {
        let mut target = Offscreen::new(&Gpu::headless().unwrap()).with_path(path);
        let [plain, batched, retained] = [&plain, &batched, &retained].map(|canvas| target.image(canvas).unwrap());
        assert!(plain == batched, "{path:?}");
        assert!(plain.pixels().iter().zip(retained.pixels()).all(|(a, b)| a.g.abs_diff(b.g) <= 3), "{path:?}");
    }
}
