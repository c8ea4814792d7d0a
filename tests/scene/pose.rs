//! World matrices, keys, picking and limbs.

use super::{assert_posed, random_point, random_scene, read, with_nodes};
use carom::glam::{DMat3, DVec2, dvec2};
use carom::scene::{Ease, Key, Limb, Node, Picker, Scene, ShapeKind, Transform};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

#[test]
fn world_matrices_are_the_product_of_all_ancestors_at_any_time() {
    let random = &mut Pcg64::seed_from_u64(3);
    let mut scene = random_scene(random, 300);
    for _ in 0..30 {
        assert_posed(&scene);
        scene.set_time(random.random_range(0.0..5.0));
    }
}

#[test]
fn drawing_is_depth_first_with_siblings_in_list_order() {
    let scene = with_nodes(
        r#"{"name": "b1", "parent": "b"}, {"name": "a"}, {"name": "b", "parent": "a"}, {"name": "z"}, {"name": "c", "parent": "a"}"#,
    );
    let listed: Vec<_> = scene.nodes().iter().map(|node| (node.name.as_str(), node.parent)).collect();
    assert_eq!(listed, [("a", None), ("b", Some(0)), ("b1", Some(1)), ("c", Some(0)), ("z", None)]);
}

#[test]
fn keys_interpolate_hold_their_ends_and_repeat() {
    let keys =
        r#"[{"time": 3, "value": [0, 0]}, {"time": 1, "value": [2, 0]}, {"time": 2, "value": [4, 8], "ease": "in"}]"#;
    let nodes = format!(r#"[{{"name": "a", "translate": [9, 9], "keys": {keys}}}, {{"name": "b", "parent": "a"}}]"#);
    let mut scene = read(&format!(r#"{{"duration": 4, "nodes": {nodes}}}"#)).unwrap();
    for (time, x, y) in [(0.0, 2.0, 0.0), (1.25, 2.5, 2.0), (2.5, 3.0, 6.0), (3.5, 0.0, 0.0), (9.25, 2.5, 2.0)] {
        scene.set_time(time);
        assert_eq!(scene.world(1).transform_point2(DVec2::ZERO), dvec2(x, y), "at {time}");
    }
}

#[test]
fn eases_are_the_standard_curves() {
    assert_eq!(Ease::ALL.map(|ease| ease.apply(0.25)), [0.25, 0.0625, 0.4375, 0.15625, 0.0]);
}

#[test]
fn only_changed_subtrees_are_recomputed() {
    let mut scene = with_nodes(
        r#"{"name": "root"}, {"name": "still", "parent": "root", "rotate": 5}, {"name": "a", "parent": "still"},
        {"name": "b", "parent": "still"}, {"name": "c", "parent": "spins"},
        {"name": "spins", "parent": "root", "rotate": 0, "keys": [{"time": 0, "value": 0}, {"time": 1, "value": 9}]}"#,
    );
    let mut cost = |edit: fn(&mut Scene)| {
        let before = scene.matrix_updates();
        edit(&mut scene);
        scene.matrix_updates() - before
    };
    assert_eq!(cost(|scene| scene.set_time(0.5)), 2);
    assert_eq!(cost(|scene| scene.set_time(0.5)), 0);
    assert_eq!(cost(|scene| _ = scene.change(1, |node| node.transform = Transform::Rotate(7.0))), 3);
    assert_eq!(cost(|scene| _ = scene.change(0, |node| node.name = "top".into())), 0);
    assert_eq!(cost(|scene| _ = scene.duplicate(1)), 3);
}

#[test]
fn picking_finds_the_topmost_exact_shape() {
    let (random, mut picker, mut hits) = (&mut Pcg64::seed_from_u64(4), Picker::default(), 0);
    let mut scene = random_scene(random, 150);
    for round in 0..3000 {
        scene.set_time(f64::from(round / 500) * 0.3);
        let point = random_point(random, 4.0);
        let is_hit = |&node: &usize| {
            let DVec2 { x, y } = DMat3::from(scene.world(node)).inverse().transform_point2(point);
            scene.shape_of(node).is_some_and(|shape| match shape.form() {
                ShapeKind::Square => x.abs().max(y.abs()) < 0.5,
                ShapeKind::Circle => x.hypot(y) < 0.5,
                _ => x > 0.0 && (0.0..1.0).contains(&y) && x < 0.4 + 1.2 * (y - 0.5).abs(),
            })
        };
        let top = (0..150).rfind(is_hit);
        assert_eq!(picker.pick(&scene, point), top);
        hits += usize::from(top.is_some());
    }
    assert!((300..2700).contains(&hits), "{hits}");
}

#[test]
fn a_straight_limb_reaches_all_that_it_can_under_a_stretch_and_a_mirror() {
    let links = [
        Transform::Rotate(25.0),
        Transform::Scale(dvec2(-2.0, 0.7)),
        Transform::Rotate(0.0),
        Transform::Translate(DVec2::X),
        Transform::Rotate(0.0),
        Transform::Translate(DVec2::X),
    ];
    let link = |(index, transform): (usize, _)| Node {
        parent: index.checked_sub(1),
        transform,
        ..Node::new(index.to_string())
    };
    let mut nodes: Vec<Node> = links.into_iter().enumerate().map(link).collect();
    // A second limb makes the first node the body, which stays as it is.
    nodes.push(Node { parent: Some(0), transform: Transform::Rotate(0.0), ..Node::new("other") });
    let (start, random) = (Scene::new(nodes, Vec::new(), None).unwrap(), &mut Pcg64::seed_from_u64(5));
    let targets = (0..200).map(|_| DVec2::from_angle(random.random_range(0.0..6.3)) * random.random_range(0.1..1.95));
    for (target, reached) in
        targets.chain([DVec2::X, DVec2::NEG_X]).map(|it| (it, it)).chain([(DVec2::X * 9.0, DVec2::X * 2.0)])
    {
        let (mut scene, to_world) = (start.clone(), start.world(1));
        let mut limb = Limb::for_point(&scene, 5, scene.world(5).translation).unwrap();
        limb.reach(to_world.transform_point2(target));
        assert!(limb.angles().map(|(node, _)| node).eq([2, 4]));
        limb.angles()
            .for_each(|(node, degrees)| _ = scene.change(node, |node| node.transform = Transform::Rotate(degrees)));
        assert!(scene.world(5).translation.distance(to_world.transform_point2(reached)) < 1e-5, "{target}");
    }
}

#[test]
fn the_puppets_limbs_end_at_its_body() {
    let scene = read(carom::files::samples::puppet().text()).unwrap();
    let joints = |name: &str| {
        let limb = Limb::for_point(&scene, scene.find(name).unwrap(), DVec2::ZERO);
        Vec::from_iter(limb.iter().flat_map(Limb::angles).map(|(node, _)| scene.nodes()[node].name.as_str()))
    };
    assert_eq!(joints("right hand"), ["right shoulder", "right elbow", "right wrist"]);
    assert_eq!(joints("left ankle"), ["left hip", "left knee", "left ankle"]);
    assert_eq!(joints("nose"), ["head"]);
    assert!(joints("coat").is_empty());
}

#[test]
fn step_keys_fall_on_their_own_frames_in_every_repeat() {
    for (fps, count) in [(10.0, 4), (30.0, 7), (24.0, 5), (25.0, 3)] {
        let key = |k: u32| Key { time: f64::from(k) / fps, value: DVec2::X * f64::from(k), ease: Ease::Step };
        let (transform, keys) = (Transform::Translate(DVec2::ZERO), (0..count).map(key).collect());
        let nodes = vec![Node { transform, keys, ..Node::new("a") }];
        let mut scene = Scene::new(nodes, Vec::new(), Some(f64::from(count) / fps)).unwrap();
        let mut summed = 0.0;
        for frame in 0..2000 {
            for time in [f64::from(frame) / fps, summed] {
                scene.set_time(time);
                assert_eq!(scene.world(0).translation.x, f64::from(frame % count), "frame {frame} at {fps} a second");
            }
            scene.set_time(f64::from(frame + 1) / fps - 1e-6);
            assert_eq!(scene.world(0).translation.x, f64::from(frame % count));
            summed += 1.0 / fps;
        }
    }
}

#[test]
fn a_new_pose_leaves_every_keyed_node_where_its_keys_put_it() {
    let random = &mut Pcg64::seed_from_u64(11);
    for _ in 0..60 {
        let (mut scene, node) = (random_scene(random, 25), random.random_range(0..25));
        let (mut before, value) = (scene.clone(), random_point(random, 2.0));
        scene.seek(random.random_range(0.0..2.5));
        scene.set_pose(node, value).unwrap();
        assert_eq!(scene.transform(node), scene.transform(node).with_value(value));
        for below in scene.subtree(node) {
            for Key { time, .. } in before.nodes()[below].keys.clone() {
                [&mut scene, &mut before].into_iter().for_each(|scene| scene.seek(time));
                assert_eq!(scene.world(below), before.world(below));
            }
        }
    }
}
