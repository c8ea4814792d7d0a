//! Plays the same trees with carom and with bevy_transform, and prints a line of JSON for each.
//! The arguments, if any, name the trees to play.
//!
//! carom is timed on its whole update, on one thread: reading keys, local matrices and world matrices.
//! bevy is timed on propagation alone. Its local transforms are worked out and stored off the clock.

use bevy_app::{App, PostUpdate, TaskPoolPlugin};
use bevy_ecs::prelude::*;
use bevy_math::{Quat, Vec3};
use bevy_transform::prelude::{GlobalTransform, Transform, TransformPlugin};
use bevy_transform::systems::StaticTransformOptimizations;
use carom::bench::scene::{NODES, TREES, ms, play, time_updates};
use carom::scene::{self, Scene, SceneError};

/// The index of the node that an entity stands for.
#[derive(Component)]
struct Node(usize);

fn main() -> Result<(), SceneError> {
    let wanted: Vec<String> = std::env::args().skip(1).collect();
    for tree in TREES.iter().filter(|tree| wanted.is_empty() || wanted.iter().any(|name| name == tree.name)) {
        let mut scene = tree.scene(NODES)?;
        let ours = time_updates(&mut scene);
        // Tracking which trees are dirty is bevy's default, and wasted when all of them are.
        let modes = [StaticTransformOptimizations::Enabled, StaticTransformOptimizations::Disabled];
        let [(tracked, _), (untracked, error)] = modes.map(|mode| time_bevy(&scene, mode));
        assert!(error < 1e-3, "the two disagree by {error}");
        println!(
            r#"{{"workload":"{}","n":{NODES},"carom_ms":{ours:.3},"bevy_default_ms":{tracked:.3},"bevy_untracked_ms":{untracked:.3},"times_carom":{:.2},"difference":{error:.1e}}}"#,
            tree.name,
            tracked.min(untracked) / ours,
        );
    }
    Ok(())
}

/// The milliseconds that a propagation takes, and how far bevy's last pose is from `scene`'s, as a share of its size.
fn time_bevy(scene: &Scene, mode: StaticTransformOptimizations) -> (f64, f64) {
    let mut app = App::new();
    app.add_plugins((TaskPoolPlugin::default(), TransformPlugin)).insert_resource(mode);
    let world = app.world_mut();
    // Depth first, as carom keeps them.
    let mut entities: Vec<Entity> = Vec::new();
    for (index, node) in scene.nodes().iter().enumerate() {
        let mut entity = world.spawn((Node(index), Transform::IDENTITY));
        if let Some(parent) = node.parent {
            entity.insert(ChildOf(entities[parent]));
        }
        entities.push(entity.id());
    }
    let (mut query, mut locals) = (world.query::<(&Node, &mut Transform)>(), Vec::new());
    let mean_ms = play(|time| {
        let playhead = scene.duration().map_or(time, |duration| time % duration);
        locals.clear();
        locals.extend(scene.nodes().iter().map(|node| convert(node.transform_at(playhead))));
        query.iter_mut(world).for_each(|(node, mut transform)| *transform = locals[node.0]);
        ms(|| world.run_schedule(PostUpdate))
    });
    let size = scene.bounds().map_or(1.0, |bounds| bounds.size().max_element());
    let error = |(node, global): (&Node, &GlobalTransform)| {
        let theirs = carom::glam::dvec2(global.translation().x.into(), global.translation().y.into());
        theirs.distance(scene.world(node.0).translation) / size
    };
    (mean_ms, world.query::<(&Node, &GlobalTransform)>().iter(world).map(error).fold(0.0, f64::max))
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
