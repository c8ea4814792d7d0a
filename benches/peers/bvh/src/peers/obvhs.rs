//! obvhs is 3D. Boxes get a depth as large as the scene, which turns its surface-area cost into
//! (nearly) the perimeter, the right cost for 2D rays.

use carom::bench::map::{Index, Workload};
use carom::geom::{Ray as Shot, Rect};
use glam::UVec2;
use obvhs::BvhBuildParams;
use obvhs::aabb::Aabb;
use obvhs::bvh2::{Bvh2, builder::build_bvh2};
use obvhs::cwbvh::{CwBvh, builder::build_cwbvh};
use obvhs::ploc::PlocBuilder;
use obvhs::ray::{Ray, RayHit};
use std::time::Duration;

fn aabb(r: Rect, depth: f64) -> Aabb {
    let corner = |x: f64, y: f64, z: f64| [x as f32, y as f32, z as f32].into();
    Aabb::new(corner(r.min().x, r.min().y, -depth), corner(r.max().x, r.max().y, depth))
}

fn ray(s: &Shot) -> Ray {
    // Adding 0.0 turns -0.0 into 0.0: `CwBvh` misses with a -0.0 in the direction.
    let vector = |v: [f64; 2]| [v[0] as f32 + 0.0, v[1] as f32 + 0.0, 0.0].into();
    Ray::new_inf(vector(s.origin().to_array()), vector(s.direction().to_array()))
}

/// The boxes in the tree's own order, as the obvhs examples advise.
fn reorder(boxes: &[Aabb], order: &[u32]) -> Vec<Aabb> {
    order.iter().map(|&i| boxes[i as usize]).collect()
}

/// `MEDIUM` is the `medium_build` preset; otherwise bare PLOC with the `fastest_build` settings.
pub struct Binary<const MEDIUM: bool> {
    bvh: Bvh2,
    boxes: Vec<Aabb>,
}

impl<const MEDIUM: bool> Binary<MEDIUM> {
    fn visit(&self, query: Aabb, mut found: impl FnMut(u32)) {
        self.bvh.aabb_traverse(query, |bvh, node| {
            let node = &bvh.nodes[node as usize];
            for slot in node.first_index..node.first_index + node.prim_count {
                if node.prim_count == 1 || self.boxes[slot as usize].intersect_aabb(&query) {
                    found(bvh.primitive_indices[slot as usize]);
                }
            }
            true
        });
    }
}

impl<const MEDIUM: bool> Index for Binary<MEDIUM> {
    type Item = Aabb;
    const RAYS: bool = true;
    const REFIT: bool = true;

    fn item(_: u32, rect: Rect, workload: &Workload) -> Aabb {
        aabb(rect, workload.reach)
    }

    fn build(boxes: Vec<Aabb>, _: &Workload) -> Self {
        if MEDIUM {
            let bvh = build_bvh2(&boxes, BvhBuildParams::medium_build(), &mut Duration::default());
            return Self { boxes: reorder(&boxes, &bvh.primitive_indices), bvh };
        }
        let p = BvhBuildParams::fastest_build();
        let ids = (0..boxes.len() as u32).collect();
        let mut builder = PlocBuilder::with_capacity(boxes.len());
        let bvh = builder.build(p.ploc_search_distance, &boxes, ids, p.sort_precision, p.search_depth_threshold);
        Self { boxes: reorder(&boxes, &bvh.primitive_indices), bvh }
    }

    /// There is no self-collision call, so this is one query per leaf, in node order.
    fn pairs(&mut self, mut found: impl FnMut(u32, u32)) {
        for leaf in self.bvh.nodes.iter().filter(|n| n.is_leaf()) {
            for slot in leaf.first_index as usize..(leaf.first_index + leaf.prim_count) as usize {
                let a = self.bvh.primitive_indices[slot];
                let own = if MEDIUM { self.boxes[slot] } else { *leaf.aabb() };
                self.visit(own, |b| {
                    if a < b {
                        found(a, b)
                    }
                });
            }
        }
    }

    fn query(&mut self, rect: Rect, found: impl FnMut(u32)) {
        self.visit(aabb(rect, 1.0), found);
    }

    fn ray(&mut self, shot: &Shot) -> Option<(u32, f64)> {
        let mut hit = RayHit::none();
        let test = |ray: &Ray, slot: usize| self.boxes[slot].intersect_ray(ray).max(0.0);
        let found = self.bvh.ray_traverse(ray(shot), &mut hit, test);
        found.then(|| (self.bvh.primitive_indices[hit.primitive_id as usize], hit.t.into()))
    }

    fn refit(&mut self, boxes: &[Aabb]) {
        for leaf in self.bvh.nodes.iter_mut().filter(|n| n.is_leaf()) {
            let mut bounds = Aabb::empty();
            for slot in leaf.first_index as usize..(leaf.first_index + leaf.prim_count) as usize {
                self.boxes[slot] = boxes[self.bvh.primitive_indices[slot] as usize];
                bounds = bounds.union(&self.boxes[slot]);
            }
            leaf.set_aabb(bounds);
        }
        self.bvh.refit_all();
    }
}

/// The compressed 8-wide tree, with the `fast_build` preset.
pub struct Wide {
    bvh: CwBvh,
    boxes: Vec<Aabb>,
}

impl Wide {
    fn visit(&self, query: Aabb, mut found: impl FnMut(u32)) {
        let mut state = self.bvh.new_traversal([0.0; 3].into());
        let mut node;
        obvhs::traverse!(self.bvh, node, state, node.intersect_aabb(&query, state.oct_inv4), {
            let slot = state.primitive_id as usize;
            if self.boxes[slot].intersect_aabb(&query) {
                found(self.bvh.primitive_indices[slot]);
            }
        });
    }
}

impl Index for Wide {
    type Item = Aabb;
    const RAYS: bool = true;

    fn item(_: u32, rect: Rect, workload: &Workload) -> Aabb {
        aabb(rect, workload.reach)
    }

    fn build(boxes: Vec<Aabb>, _: &Workload) -> Self {
        let bvh = build_cwbvh(&boxes, BvhBuildParams::fast_build(), &mut Duration::default());
        Self { boxes: reorder(&boxes, &bvh.primitive_indices), bvh }
    }

    fn pairs(&mut self, mut found: impl FnMut(u32, u32)) {
        for (own, &a) in self.boxes.iter().zip(&self.bvh.primitive_indices) {
            self.visit(*own, |b| {
                if a < b {
                    found(a, b)
                }
            });
        }
    }

    fn query(&mut self, rect: Rect, found: impl FnMut(u32)) {
        self.visit(aabb(rect, 1.0), found);
    }

    fn ray(&mut self, shot: &Shot) -> Option<(u32, f64)> {
        let mut hit = RayHit::none();
        let test = |ray: &Ray, slot: usize| self.boxes[slot].intersect_ray(ray).max(0.0);
        let found = self.bvh.ray_traverse(ray(shot), &mut hit, test);
        found.then(|| (self.bvh.primitive_indices[hit.primitive_id as usize], hit.t.into()))
    }
}
