//! Inverse kinematics, by damped least squares. It shares a movement among the joints, and needs
//! no matrix to have an inverse, so it works through any scale or mirror.

use super::{Scene, Transform, inverse};
use glam::{DAffine2, DMat2, DVec2};

/// How far up the tree a limb reaches, in nodes.
const MAX_LINKS: usize = 64;

/// The most steps towards a target.
const MAX_STEPS: usize = 200;

/// The most degrees that a joint turns in one step. Short steps keep an elbow on its own side.
const STRIDE: f64 = 10.0;

/// A chain of rotate nodes, and a point that they carry.
#[derive(Clone, Debug)]
pub struct Limb {
    /// From the shoulder outwards.
    joints: Vec<Joint>,
    /// In the last joint's coordinates.
    tip: DVec2,
}

#[derive(Clone, Copy, Debug)]
struct Joint {
    node: usize,
    /// All that lies between the joint before, or the world, and this one.
    mount: DAffine2,
    degrees: f64,
}

impl Joint {
    fn matrix(&self) -> DAffine2 {
        self.mount * Transform::Rotate(self.degrees).matrix()
    }
}

impl Limb {
    /// The limb that carries `point`, a world position on `node`: the rotate nodes from there up
    /// to the body, which is where another limb branches off. `None` if there are none.
    pub fn holding(scene: &Scene, node: usize, point: DVec2) -> Option<Self> {
        let mut tip = inverse(scene.world(node))?.transform_point2(point);
        let mut joints: Vec<Joint> = Vec::new();
        for link in links(scene, node) {
            match joints.last_mut() {
                _ if is_joint(scene, link) => {
                    let degrees = scene.transform(link).value().x;
                    joints.push(Joint { node: link, mount: DAffine2::IDENTITY, degrees });
                }
                Some(joint) => joint.mount = scene.local(link) * joint.mount,
                None => tip = scene.local(link).transform_point2(tip),
            }
        }
        joints.reverse();
        let shoulder = joints.first_mut()?;
        shoulder.mount = scene.frame(shoulder.node);
        Some(Self { joints, tip })
    }

    /// Its rotate nodes from the shoulder outwards, each with its angle in degrees.
    pub fn angles(&self) -> impl Iterator<Item = (usize, f64)> {
        self.joints.iter().map(|joint| (joint.node, joint.degrees))
    }

    /// Where the point that it carries is, in the world.
    pub fn tip(&self) -> DVec2 {
        self.joints.iter().rfold(self.tip, |point, joint| joint.matrix().transform_point2(point))
    }

    /// Turns the joints until the tip is at `target`, or as near as it gets. The scene is not changed.
    pub fn reach(&mut self, target: DVec2) {
        let miss = self.descend(target);
        // No small turn brings the tip of a straight limb inwards, so try again from a bent one.
        let mut bent = self.clone();
        bent.joints.iter_mut().skip(1).for_each(|joint| joint.degrees += STRIDE);
        if miss > 1e-6 * self.length() && bent.descend(target) < 0.99 * miss {
            *self = bent;
        }
    }

    /// Steps towards `target` while that helps, and returns the distance left.
    fn descend(&mut self, target: DVec2) -> f64 {
        let (length, mut damping) = (self.length(), 0.1);
        let mut miss = target - self.tip();
        for _ in 0..MAX_STEPS {
            if miss.length() <= 1e-12 * length || damping > 1e6 {
                break;
            }
            // With J the swings as columns, the turns are Jᵀ (J Jᵀ + λ)⁻¹ miss.
            let swings = self.swings();
            let spread = swings.iter().map(|&swing| DMat2::from_cols(swing * swing.x, swing * swing.y)).sum::<DMat2>();
            let pull = (spread + DMat2::IDENTITY * (damping * length * length)).inverse() * miss;
            let turns = swings.iter().map(|swing| swing.dot(pull).to_degrees());
            let share = STRIDE / turns.clone().map(f64::abs).fold(STRIDE, f64::max);
            let mut tried = self.clone();
            tried.joints.iter_mut().zip(turns).for_each(|(joint, turn)| joint.degrees += turn * share);
            if tried.tip().distance(target) < miss.length() {
                (miss, damping) = (target - tried.tip(), (damping / 2.0).max(1e-9));
                *self = tried;
            } else {
                damping *= 4.0;
            }
        }
        miss.length()
    }

    /// For each joint, the tip's velocity in the world as it turns by a radian.
    fn swings(&self) -> Vec<DVec2> {
        let (mut swings, mut point) = (vec![DVec2::ZERO; self.joints.len()], self.tip);
        for (swing, joint) in swings.iter_mut().zip(&self.joints).rev() {
            *swing = point.perp();
            point = joint.matrix().transform_point2(point);
        }
        let mut to_world = DMat2::IDENTITY;
        for (swing, joint) in swings.iter_mut().zip(&self.joints) {
            to_world *= joint.matrix().matrix2;
            *swing = to_world * *swing;
        }
        swings
    }

    /// About how long it is, in the world.
    fn length(&self) -> f64 {
        self.swings().into_iter().map(DVec2::length).fold(0.0, f64::max)
    }
}

/// The joint nearest to the body, of the limb that `node` is on.
pub(super) fn shoulder(scene: &Scene, node: usize) -> Option<usize> {
    links(scene, node).filter(|&link| is_joint(scene, link)).last()
}

/// `node` and its ancestors up to the body, which is where another limb branches off.
fn links(scene: &Scene, node: usize) -> impl Iterator<Item = usize> {
    let is_joint = |node: usize| is_joint(scene, node);
    let mut has_joint = false;
    scene.lineage(node).take(MAX_LINKS).take_while(move |&link| {
        let forks = scene.children(Some(link)).filter(|&child| scene.subtree(child).any(is_joint)).nth(1).is_some();
        // A palm forks too, into fingers. Unlike the body, it hangs from a joint.
        let is_palm = !has_joint && scene.lineage(link).skip(1).take(MAX_LINKS).any(is_joint);
        has_joint |= is_joint(link);
        !forks || is_palm
    })
}

fn is_joint(scene: &Scene, node: usize) -> bool {
    matches!(scene.nodes()[node].transform, Transform::Rotate(_))
}
