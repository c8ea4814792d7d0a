//! Plays the same trees with carom and with bevy_transform, and prints a line of JSON for each.
//! The arguments, if any, name the trees to play.
//!
//! carom is timed on its whole update: reading keys, local matrices and world matrices. bevy reads
//! no keys. It is handed ready-made local transforms, and timed on storing and propagating them.

use bevy_app::{App, PostUpdate, TaskPoolPlugin};
use bevy_ecs::prelude::*;
use bevy_math::{Quat, Vec3};
use bevy_transform::prelude::{GlobalTransform, Transform, TransformPlugin};
use bevy_transform::systems::StaticTransformOptimizations;
use carom::bench::median;
use carom::bench::scene::{NODES, TREES, ms, play, time_updates};
use carom::scene::{self, Scene, SceneError};

/// The index of the node that an entity stands for.
#[derive(Component)]
struct Node(usize);

/// The local transform that an entity is to be given.
#[derive(Component)]
struct Ready(Transform);

fn main() -> Result<(), SceneError> {
    let wanted: Vec<String> = std::env::args().skip(1).collect();
    for tree in TREES.iter().filter(|tree| wanted.is_empty() || wanted.iter().any(|name| name == tree.name)) {
        let mut scene = tree.scene(NODES)?;
        let ours = time_updates(&mut scene);
        // Tracking which trees are dirty is bevy's default, and wasted when all of them are.
        let [default, _] = time_bevy(&scene, StaticTransformOptimizations::Enabled);
        let [untracked, propagation] = time_bevy(&scene, StaticTransformOptimizations::Disabled);
        println!(
            r#"{{"workload":"{}","n":{NODES},"carom_ms":{ours:.2},"bevy_default_ms":{default:.2},"bevy_untracked_ms":{untracked:.2},"of_which_propagation_ms":{propagation:.2},"times_carom":{:.2}}}"#,
            tree.name,
            default.min(untracked) / ours,
        );
    }
    Ok(())
}

/// The milliseconds that bevy's update takes, and its propagation alone.
///
/// # Panics
/// If it does not end in the pose of `scene`.
fn time_bevy(scene: &Scene, mode: StaticTransformOptimizations) -> [f64; 2] {
    let mut app = App::new();
    app.add_plugins((TaskPoolPlugin::default(), TransformPlugin)).insert_resource(mode);
    let world = app.world_mut();
    // Depth first, as carom keeps them.
    let mut entities: Vec<Entity> = Vec::new();
    for (index, node) in scene.nodes().iter().enumerate() {
        let mut entity = world.spawn((Node(index), Ready(convert(scene.transform(index))), Transform::IDENTITY));
        if let Some(parent) = node.parent {
            entity.insert(ChildOf(entities[parent]));
        }
        entities.push(entity.id());
    }
    let (mut query, mut propagations) = (world.query::<(&Ready, &mut Transform)>(), Vec::new());
    let update_ms = play(|_| {
        // The poses differ from frame to frame, because bevy skips a subtree whose matrix comes out the same.
        let nudge = if propagations.len() % 2 == 0 { Vec3::X } else { Vec3::ZERO };
        let store = |(Ready(ready), mut transform): (&Ready, Mut<Transform>)| {
            *transform = ready.with_translation(ready.translation + nudge);
        };
        let (storing, propagation) =
            (ms(|| query.iter_mut(world).for_each(store)), ms(|| world.run_schedule(PostUpdate)));
        propagations.push(propagation);
        storing + propagation
    });
    let size = scene.bounds().map_or(1.0, |bounds| bounds.size().max_element());
    for (Node(node), global) in world.query::<(&Node, &GlobalTransform)>().iter(world) {
        let theirs = carom::glam::dvec2(global.translation().x.into(), global.translation().y.into());
        assert!(theirs.distance(scene.world(*node).translation) < 1e-4 * size, "the two disagree on node {node}");
    }
    [update_ms, median(&mut propagations)]
}

fn convert(transform: scene::Transform) -> Transform {
    let [x, y] = transform.value().to_array().map(|value| value as f32);
    match transform {
        scene::Transform::None => Transform::IDENTITY,
        scene::Transform::Translate(_) => Transform::from_xyz(x, y, 0.0),
        scene::Transform::Rotate(_) => Transform::from_rotation(Quat::from_rotation_z(x.to_radians())),
        scene::Transform::Scale(_) => Transform::from_scale(Vec3::new(x, y, 1.0)),
    }
}
