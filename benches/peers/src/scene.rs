//! Plays the same trees with carom and with bevy_transform.
//!
//! carom is timed on its whole update: reading keys, local matrices and world matrices. bevy reads
//! no keys. It is given precomputed local transforms, and timed on storing and propagating them.

use crate::{Result, or_default, run_interleaved, table};
use bevy_app::{App, PostUpdate, TaskPoolPlugin};
use bevy_ecs::prelude::*;
use bevy_math::{Quat, Vec3};
use bevy_transform::prelude::{GlobalTransform, Transform, TransformPlugin};
use bevy_transform::systems::StaticTransformOptimizations;
use carom::bench::scene::{NODES, TREES, play, time_updates};
use carom::bench::timed;
use carom::scene::{self, Scene};
use clap::builder::PossibleValuesParser;

/// The index of the node that an entity stands for.
#[derive(Component)]
struct Node(usize);

/// The local transform that an entity is to be given.
#[derive(Component)]
struct NextTransform(Transform);

#[derive(clap::Args, Default)]
pub struct Arguments {
    /// Which trees [default: all]
    #[arg(long, value_delimiter = ',', value_parser = PossibleValuesParser::new(TREES.map(|tree| tree.name)))]
    workload: Vec<String>,

    /// The nodes in a tree [default: 100000]
    #[arg(long)]
    n: Option<usize>,
}

pub fn run(Arguments { workload, n }: Arguments, rounds: usize) -> Result {
    let (wanted, nodes) = (or_default(&workload, TREES.map(|tree| tree.name.to_owned())), n.unwrap_or(NODES));
    let headings = ["Tree", "carom, ms", "bevy, default", "Times carom's", "bevy, untracked", "Times carom's"];
    table(&format!("Scenes of {nodes} moving nodes"), 1, &headings);
    for tree in TREES.iter().filter(|tree| wanted.iter().any(|name| name == tree.name)) {
        let mut scene = tree.scene(nodes)?;
        // Tracking which trees are dirty is bevy's default, and wasted when all of them are.
        let mut candidates = [None, Some(true), Some(false)];
        let results = run_interleaved(rounds, &mut candidates, |candidate| match *candidate {
            None => Ok((time_updates(&mut scene).mean, ())),
            Some(is_tracked) => Ok((time_bevy(&scene, is_tracked)?, ())),
        })?;
        let ours = results[0].ms;
        let theirs: String =
            results[1..].iter().map(|result| format!(" {:.2} | {:.1} |", result.ms, result.ms / ours)).collect();
        println!("| {} | {ours:.2} |{theirs}", tree.name);
    }
    Ok(())
}

/// The milliseconds that bevy's update takes. It must end in the pose of `scene`.
fn time_bevy(scene: &Scene, is_tracked: bool) -> Result<f64> {
    let mode = if is_tracked { StaticTransformOptimizations::Enabled } else { StaticTransformOptimizations::Disabled };
    let mut app = App::new();
    app.add_plugins((TaskPoolPlugin::default(), TransformPlugin)).insert_resource(mode);
    let world = app.world_mut();
    // Depth first, as carom keeps them.
    let mut entities: Vec<Entity> = Vec::new();
    for (index, node) in scene.nodes().iter().enumerate() {
        let mut entity =
            world.spawn((Node(index), NextTransform(convert(scene.transform(index))), Transform::IDENTITY));
        if let Some(parent) = node.parent {
            entity.insert(ChildOf(entities[parent]));
        }
        entities.push(entity.id());
    }
    let (mut query, mut is_nudged) = (world.query::<(&NextTransform, &mut Transform)>(), false);
    let updates = play(|_| {
        // The poses differ from frame to frame, because bevy skips a subtree whose matrix comes out the same.
        is_nudged = !is_nudged;
        let nudge = if is_nudged { Vec3::X } else { Vec3::ZERO };
        let store = |(NextTransform(next), mut transform): (&NextTransform, Mut<Transform>)| {
            *transform = next.with_translation(next.translation + nudge);
        };
        timed(|| query.iter_mut(world).for_each(store)).0 + timed(|| world.run_schedule(PostUpdate)).0
    });
    let size = scene.bounds().map_or(1.0, |bounds| bounds.size().max_element());
    let agrees = |(Node(node), global): &(&Node, &GlobalTransform)| {
        let theirs = carom::glam::dvec2(global.translation().x.into(), global.translation().y.into());
        theirs.distance(scene.world(*node).translation) < 1e-4 * size
    };
    match world.query::<(&Node, &GlobalTransform)>().iter(world).find(|placed| !agrees(placed)) {
        Some((Node(node), _)) => Err(format!("carom and bevy disagree on node {node}").into()),
        None => Ok(updates.mean),
    }
}

fn convert(transform: scene::Transform) -> Transform {
    let [x, y] = transform.value().to_array().map(|value| value as f32);
    match transform {
        scene::Transform::None => Transform::IDENTITY,
        scene::Transform::Translate(_) => Transform::from_xyz(x, y, 0.0),
        scene::Transform::Rotate(_) => Transform::from_rotation(Quat::from_rotation_z(x.to_radians())),
        scene::Transform::Scale(_) => Transform::from_scale(Vec3::new(x, y, 1.0)),
        _ => unreachable!("the benchmark scenes hold no other transform"),
    }
}
