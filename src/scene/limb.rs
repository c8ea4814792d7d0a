//! Inverse kinematics by damped least squares. The method spreads a movement over all the joints and never inverts a
//! node's matrix, so it works under any scale or mirror.

use super::{Scene, Transform, inverse};
use glam::{DAffine2, DMat2, DVec2};

/// How far up the tree a limb reaches, in nodes.
const MAX_LINKS: usize = 64;

/// The maximum number of solver iterations.
const MAX_STEPS: usize = 200;

/// The maximum rotation of a joint in one iteration. Small steps keep an elbow from flipping.
const MAX_STEP_DEGREES: f64 = 10.0;

/// An inverse-kinematics chain: rotate nodes, and the end effector (the tip) that they move.
#[derive(Clone, Debug)]
pub struct Limb {
    /// From the shoulder outwards.
    joints: Vec<Joint>,
    /// The end effector, in the last joint's coordinates.
    tip: DVec2,
}

#[derive(Clone, Copy, Debug)]
struct Joint {
    node: usize,
    /// The fixed transform between the previous joint (or the world) and this joint.
    offset: DAffine2,
    degrees: f64,
}

impl Joint {
    fn matrix(&self) -> DAffine2 {
        self.offset * Transform::Rotate(self.degrees).matrix()
    }
}

impl Limb {
    /// The limb that moves `point`, a world position on `node`. Its joints are the rotate nodes from `node` up to the
    /// body, which is where another limb branches off. `None` if there are no such nodes.
    pub fn for_point(scene: &Scene, node: usize, point: DVec2) -> Option<Self> {
        let mut tip = inverse(scene.world(node))?.transform_point2(point);
        let mut joints: Vec<Joint> = Vec::new();
        for link in links(scene, node) {
            match joints.last_mut() {
                _ if is_joint(scene, link) => {
                    let degrees = scene.transform(link).value().x;
                    joints.push(Joint { node: link, offset: DAffine2::IDENTITY, degrees });
                }
                Some(joint) => joint.offset = scene.local(link) * joint.offset,
                None => tip = scene.local(link).transform_point2(tip),
            }
        }
        joints.reverse();
        let shoulder = joints.first_mut()?;
        shoulder.offset = scene.parent_world(shoulder.node);
        Some(Self { joints, tip })
    }

    /// The limb's rotate nodes from the shoulder outwards, each with its angle in degrees.
    pub fn angles(&self) -> impl Iterator<Item = (usize, f64)> {
        self.joints.iter().map(|joint| (joint.node, joint.degrees))
    }

    /// The world position of the end effector.
    pub fn tip(&self) -> DVec2 {
        self.joints.iter().rfold(self.tip, |point, joint| joint.matrix().transform_point2(point))
    }

    /// Turns the joints until the tip is at `target`, or as near as it gets. The scene is not changed.
    pub fn reach(&mut self, target: DVec2) {
        let error = self.solve(target);
        // A straight limb is a singularity: no small rotation moves its tip inwards. So try again from a bent pose.
        let mut bent = self.clone();
        bent.joints.iter_mut().skip(1).for_each(|joint| joint.degrees += MAX_STEP_DEGREES);
        if error > 1e-6 * self.length() && bent.solve(target) < 0.99 * error {
            *self = bent;
        }
    }

    /// Iterates towards `target` until the error stops falling, and returns the remaining distance.
    fn solve(&mut self, target: DVec2) -> f64 {
        let (length, mut damping) = (self.length(), 0.1);
        let mut error = target - self.tip();
        for _ in 0..MAX_STEPS {
            if error.length() <= 1e-12 * length || damping > 1e6 {
                break;
            }
            // With J the Jacobian, the changes of angle are Jᵀ (J Jᵀ + λ)⁻¹ error.
            let jacobian = self.jacobian();
            let gram =
                jacobian.iter().map(|&column| DMat2::from_cols(column * column.x, column * column.y)).sum::<DMat2>();
            let damped_error = (gram + DMat2::IDENTITY * (damping * length * length)).inverse() * error;
            let deltas = jacobian.iter().map(|column| column.dot(damped_error).to_degrees());
            let step_scale = MAX_STEP_DEGREES / deltas.clone().map(f64::abs).fold(MAX_STEP_DEGREES, f64::max);
            let mut candidate = self.clone();
            candidate.joints.iter_mut().zip(deltas).for_each(|(joint, delta)| joint.degrees += delta * step_scale);
            if candidate.tip().distance(target) < error.length() {
                (error, damping) = (target - candidate.tip(), (damping / 2.0).max(1e-9));
                *self = candidate;
            } else {
                damping *= 4.0;
            }
        }
        error.length()
    }

    /// The Jacobian's columns: for each joint, the tip's world velocity per radian.
    fn jacobian(&self) -> Vec<DVec2> {
        let (mut jacobian, mut point) = (vec![DVec2::ZERO; self.joints.len()], self.tip);
        for (column, joint) in jacobian.iter_mut().zip(&self.joints).rev() {
            *column = point.perp();
            point = joint.matrix().transform_point2(point);
        }
        let mut to_world = DMat2::IDENTITY;
        for (column, joint) in jacobian.iter_mut().zip(&self.joints) {
            to_world *= joint.matrix().matrix2;
            *column = to_world * *column;
        }
        jacobian
    }

    /// The limb's approximate length in world units.
    fn length(&self) -> f64 {
        self.jacobian().into_iter().map(DVec2::length).fold(0.0, f64::max)
    }
}

/// The joint nearest to the body, of the limb that `node` is on.
pub(super) fn root_joint(scene: &Scene, node: usize) -> Option<usize> {
    links(scene, node).filter(|&link| is_joint(scene, link)).last()
}

/// `node` and its ancestors up to the body, which is where another limb branches off.
fn links(scene: &Scene, node: usize) -> impl Iterator<Item = usize> {
    let is_joint = |node: usize| is_joint(scene, node);
    let mut has_joint = false;
    scene.lineage(node).take(MAX_LINKS).take_while(move |&link| {
        let forks = scene.children(Some(link)).filter(|&child| scene.subtree(child).any(is_joint)).nth(1).is_some();
        // A palm forks too, into fingers. Unlike the body, a palm has a joint above it.
        let is_palm = !has_joint && scene.lineage(link).skip(1).take(MAX_LINKS).any(is_joint);
        has_joint |= is_joint(link);
        !forks || is_palm
    })
}

fn is_joint(scene: &Scene, node: usize) -> bool {
    matches!(scene.nodes()[node].transform, Transform::Rotate(_))
}
