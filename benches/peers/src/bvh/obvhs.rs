//! obvhs is 3D. Boxes get a depth as large as the scene, which turns its surface-area cost into
//! (nearly) the perimeter, the right cost for 2D rays.

use carom::bench::map::{MapWorkload, SpatialIndex};
use carom::geom::{Ray as Shot, Rect};
use glam::UVec2;
use obvhs::BvhBuildParams;
use obvhs::aabb::Aabb;
use obvhs::bvh2::{Bvh2, builder::build_bvh2, node::Bvh2Node};
use obvhs::cwbvh::{CwBvh, builder::build_cwbvh};
use obvhs::ploc::PlocBuilder;
use obvhs::ray::{Ray, RayHit};
use std::{ops::Range, time::Duration};

fn aabb(r: Rect, depth: f64) -> Aabb {
    let corner = |x: f64, y: f64, z: f64| [x as f32, y as f32, z as f32].into();
    Aabb::new(corner(r.min().x, r.min().y, -depth), corner(r.max().x, r.max().y, depth))
}

fn ray(s: &Shot) -> Ray {
    // Adding 0.0 turns -0.0 into 0.0: `CwBvh` misses with a -0.0 in the direction.
    let vector = |v: [f64; 2]| [v[0] as f32 + 0.0, v[1] as f32 + 0.0, 0.0].into();
    Ray::new_inf(vector(s.origin().to_array()), vector(s.direction().to_array()))
}

/// One of obvhs's trees. A slot is an index in the tree's own order, and every `boxes` argument is in that order.
pub trait Tree {
    const REFIT: bool = false;

    fn build(boxes: &[Aabb]) -> Self;
    /// The number of the box in each slot.
    fn order(&self) -> &[u32];
    /// Each slot with its box, in the order that suits a search for pairs.
    fn slots(&self, boxes: &[Aabb]) -> impl Iterator<Item = (usize, Aabb)>;
    fn visit(&self, boxes: &[Aabb], query: Aabb, found: impl FnMut(usize));
    fn cast(&self, ray: Ray, hit: &mut RayHit, test: impl FnMut(&Ray, usize) -> f32) -> bool;
    /// Copies `moved`, which is in input order, into `boxes`, and refits the tree.
    fn refit(&mut self, _boxes: &mut [Aabb], _moved: &[Aabb]) {}
}

/// A tree, with the boxes in its order as the obvhs examples advise.
pub struct Obvhs<T> {
    tree: T,
    boxes: Vec<Aabb>,
}

impl<T: Tree> Obvhs<T> {
    fn visit(&self, query: Aabb, mut found: impl FnMut(u32)) {
        self.tree.visit(&self.boxes, query, |slot| found(self.tree.order()[slot]));
    }
}

impl<T: Tree> SpatialIndex for Obvhs<T> {
    type Item = Aabb;
    const RAYS: bool = true;
    const REFIT: bool = T::REFIT;

    fn item(_: u32, rect: Rect, workload: &MapWorkload) -> Aabb {
        aabb(rect, workload.max_distance)
    }

    fn build(boxes: Vec<Aabb>, _: &MapWorkload) -> Self {
        let tree = T::build(&boxes);
        Self { boxes: tree.order().iter().map(|&number| boxes[number as usize]).collect(), tree }
    }

    /// There is no self-collision call, so this is one query per box.
    fn pairs(&mut self, mut found: impl FnMut(u32, u32)) {
        self.tree.slots(&self.boxes).for_each(|(slot, own)| {
            let a = self.tree.order()[slot];
            self.visit(own, |b| {
                if a < b {
                    found(a, b)
                }
            });
        });
    }

    fn query(&mut self, rect: Rect, found: impl FnMut(u32)) {
        self.visit(aabb(rect, 1.0), found);
    }

    fn ray(&mut self, shot: &Shot) -> Option<(u32, f64)> {
        let mut hit = RayHit::none();
        let found = self.tree.cast(ray(shot), &mut hit, |ray, slot| self.boxes[slot].intersect_ray(ray).max(0.0));
        found.then(|| (self.tree.order()[hit.primitive_id as usize], hit.t.into()))
    }

    fn refit(&mut self, moved: &[Aabb]) {
        self.tree.refit(&mut self.boxes, moved);
    }
}

/// `MEDIUM` is the `medium_build` preset; otherwise bare PLOC with the `fastest_build` settings.
pub struct Binary<const MEDIUM: bool>(Bvh2);

fn slots_of(leaf: &Bvh2Node) -> Range<usize> {
    leaf.first_index as usize..(leaf.first_index + leaf.prim_count) as usize
}

impl<const MEDIUM: bool> Tree for Binary<MEDIUM> {
    const REFIT: bool = true;

    fn build(boxes: &[Aabb]) -> Self {
        if MEDIUM {
            return Self(build_bvh2(boxes, BvhBuildParams::medium_build(), &mut Duration::default()));
        }
        let (p, ids) = (BvhBuildParams::fastest_build(), (0..boxes.len() as u32).collect());
        let mut builder = PlocBuilder::with_capacity(boxes.len());
        Self(builder.build(p.ploc_search_distance, boxes, ids, p.sort_precision, p.search_depth_threshold))
    }

    fn order(&self) -> &[u32] {
        &self.0.primitive_indices
    }

    fn slots(&self, boxes: &[Aabb]) -> impl Iterator<Item = (usize, Aabb)> {
        let leaves = self.0.nodes.iter().filter(|node| node.is_leaf());
        leaves.flat_map(|leaf| slots_of(leaf).map(|slot| (slot, if MEDIUM { boxes[slot] } else { *leaf.aabb() })))
    }

    fn visit(&self, boxes: &[Aabb], query: Aabb, mut found: impl FnMut(usize)) {
        self.0.aabb_traverse(query, |bvh, leaf| {
            let leaf = &bvh.nodes[leaf as usize];
            slots_of(leaf)
                .filter(|&slot| leaf.prim_count == 1 || boxes[slot].intersect_aabb(&query))
                .for_each(&mut found);
            true
        });
    }

    fn cast(&self, ray: Ray, hit: &mut RayHit, test: impl FnMut(&Ray, usize) -> f32) -> bool {
        self.0.ray_traverse(ray, hit, test)
    }

    fn refit(&mut self, boxes: &mut [Aabb], moved: &[Aabb]) {
        for leaf in self.0.nodes.iter_mut().filter(|node| node.is_leaf()) {
            let mut bounds = Aabb::empty();
            for slot in slots_of(leaf) {
                boxes[slot] = moved[self.0.primitive_indices[slot] as usize];
                bounds = bounds.union(&boxes[slot]);
            }
            leaf.set_aabb(bounds);
        }
        self.0.refit_all();
    }
}

/// The compressed 8-wide tree, with the `fast_build` preset.
pub struct Wide(CwBvh);

impl Tree for Wide {
    fn build(boxes: &[Aabb]) -> Self {
        Self(build_cwbvh(boxes, BvhBuildParams::fast_build(), &mut Duration::default()))
    }

    fn order(&self) -> &[u32] {
        &self.0.primitive_indices
    }

    fn slots(&self, boxes: &[Aabb]) -> impl Iterator<Item = (usize, Aabb)> {
        boxes.iter().copied().enumerate()
    }

    fn visit(&self, boxes: &[Aabb], query: Aabb, mut found: impl FnMut(usize)) {
        let mut state = self.0.new_traversal([0.0; 3].into());
        let mut node;
        obvhs::traverse!(self.0, node, state, node.intersect_aabb(&query, state.oct_inv4), {
            let slot = state.primitive_id as usize;
            if boxes[slot].intersect_aabb(&query) {
                found(slot);
            }
        });
    }

    fn cast(&self, ray: Ray, hit: &mut RayHit, test: impl FnMut(&Ray, usize) -> f32) -> bool {
        self.0.ray_traverse(ray, hit, test)
    }
}
