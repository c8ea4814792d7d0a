//! The scene workloads: trees in which every node has keys of its own.

use super::{Times, timed};
use crate::geom::Colour;
use crate::scene::{Ease, Key, Node, Scene, SceneError, Shape, Transform};
use glam::{DVec2, dvec2};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

/// The default number of nodes in a tree.
pub const NODES: usize = 100_000;

/// The seconds in the animation, and the frames that it is played in.
const DURATION: f64 = 1.0;
const FRAMES: u32 = 60;

/// The layout of a tree.
#[derive(Clone, Copy, Debug)]
pub struct Tree {
    /// The name in reports.
    pub name: &'static str,
    parent: fn(usize, &mut Pcg64Mcg) -> Option<usize>,
}

/// Each node's parent is a random earlier node.
pub const RANDOM: Tree =
    Tree { name: "random", parent: |node, random| (node > 0).then(|| random.random_range(0..node)) };

/// The cases of `carom bench scene`.
pub const TREES: [Tree; 5] = [
    Tree { name: "binary", parent: |node, _| Some(node.checked_sub(1)? / 2) },
    Tree { name: "wide", parent: |node, _| Some(node.checked_sub(1)? / 50) },
    RANDOM,
    // Figures of 100 nodes each.
    Tree {
        name: "crowd",
        parent: |node, random| (node % 100 > 0).then(|| random.random_range(node - node % 100..node)),
    },
    // Chains of 1000.
    Tree { name: "strands", parent: |node, _| (node % 1000 > 0).then(|| node - 1) },
];

impl Tree {
    /// The same scene every time. Each node translates, rotates or scales through four keys at
    /// times and with eases of its own, and draws a square or a circle.
    pub fn scene(&self, nodes: usize) -> Result<Scene, SceneError> {
        let random = &mut Pcg64Mcg::seed_from_u64(1);
        let node = |index: usize| {
            let kind = random.random_range(0..3);
            let (transform, amplitude) = (Transform::NEUTRAL[kind], [60.0, 40.0, 0.03][kind]);
            let times = [0.0, random.random_range(0.05..0.45), random.random_range(0.55..0.95), DURATION];
            let mut keys = times.map(|time| {
                let offset: DVec2 = dvec2(random.random(), random.random()) * 2.0 - 1.0;
                Key { time, value: transform.value() + offset * amplitude, ease: Ease::ALL[random.random_range(0..4)] }
            });
            keys[3].value = keys[0].value;
            Node {
                parent: (self.parent)(index, random),
                transform,
                keys: keys.into(),
                shape: Some(random.random_range(0..2)),
                colour: Colour::hex(random.random::<u32>() | 0x404040),
                name: format!("node {index}"),
            }
        };
        Scene::new((0..nodes).map(node).collect(), vec![Shape::square(), Shape::circle()], Some(DURATION))
    }
}

/// Plays the animation three times. `frame` is called with each frame's time, and returns the milliseconds to record.
/// Returns the play with the median mean. The mean is used so that frames that cross a keyframe count too.
pub fn play(mut frame: impl FnMut(f64) -> f64) -> Times {
    let times = || (1..=FRAMES).map(|frame| f64::from(frame) / f64::from(FRAMES) * DURATION);
    let mut plays = [(); 3].map(|()| Times::of(times().map(&mut frame)));
    plays.sort_by(|a, b| a.mean.total_cmp(&b.mean));
    plays[1]
}

/// How long it takes to read every node's keys and work out every world matrix.
pub fn time_updates(scene: &mut Scene) -> Times {
    play(|time| timed(|| scene.set_time(time)).0)
}
