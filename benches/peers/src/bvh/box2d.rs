//! Box2D v3's dynamic tree (C, built at -O2 by boxdd-sys). It has no bulk load, so a build is one
//! insert per box and a full rebuild; a refit is what its solver does: enlarge, then rebuild.

use super::slab::{Slab, sides};
use boxdd_sys::ffi::*;
use carom::bench::map::{MapWorkload, SpatialIndex};
use carom::geom::{Ray, Rect};
use std::ffi::{c_int, c_void};

pub struct Box2d {
    tree: b2DynamicTree,
    boxes: Vec<[f32; 4]>,
    proxies: Vec<c_int>,
    max_distance: f32,
}

struct Cast<'a> {
    boxes: &'a [[f32; 4]],
    slab: Slab,
    best: Option<(u32, f32)>,
}

fn aabb(b: [f32; 4]) -> b2AABB {
    b2AABB { lowerBound: b2Vec2 { x: b[0], y: b[1] }, upperBound: b2Vec2 { x: b[2], y: b[3] } }
}

impl Box2d {
    fn visit<F: FnMut(u32)>(&self, query: [f32; 4], mut found: F) {
        unsafe extern "C" fn call<F: FnMut(u32)>(_: c_int, id: u64, found: *mut c_void) -> bool {
            // SAFETY: `found` is the closure passed below, alive for the whole query.
            unsafe { (*found.cast::<F>())(id as u32) };
            true
        }
        // SAFETY: the tree is valid and the callback matches its context.
        unsafe { b2DynamicTree_QueryAll(&self.tree, aabb(query), Some(call::<F>), (&raw mut found).cast()) };
    }
}

impl SpatialIndex for Box2d {
    type Item = [f32; 4];
    const RAYS: bool = true;
    const REFIT: bool = true;

    fn item(_: u32, rect: Rect, _: &MapWorkload) -> [f32; 4] {
        sides(rect).map(|v| v as f32)
    }

    fn build(boxes: Vec<[f32; 4]>, workload: &MapWorkload) -> Self {
        // SAFETY: the tree is created here and destroyed only on drop.
        unsafe {
            let mut tree = b2DynamicTree_Create(boxes.len() as c_int);
            let insert = |(id, b): (u64, &[f32; 4])| b2DynamicTree_CreateProxy(&mut tree, aabb(*b), 1, id);
            let proxies = (0..).zip(&boxes).map(insert).collect();
            b2DynamicTree_Rebuild(&mut tree, true);
            Self { tree, boxes, proxies, max_distance: workload.max_distance as f32 }
        }
    }

    /// One query per box, as Box2D's own broad phase does.
    fn pairs(&mut self, mut found: impl FnMut(u32, u32)) {
        for (a, own) in (0..).zip(&self.boxes) {
            self.visit(*own, |b| {
                if a < b {
                    found(a, b)
                }
            });
        }
    }

    fn query(&mut self, rect: Rect, found: impl FnMut(u32)) {
        self.visit(sides(rect).map(|v| v as f32), found);
    }

    fn ray(&mut self, shot: &Ray) -> Option<(u32, f64)> {
        unsafe extern "C" fn leaf(input: *const b2RayCastInput, _: c_int, id: u64, cast: *mut c_void) -> f32 {
            // SAFETY: Box2D passes a valid input, and `cast` is the context passed below.
            let (limit, cast) = unsafe { ((*input).maxFraction, &mut *cast.cast::<Cast>()) };
            let t = cast.slab.cast(cast.boxes[id as usize]);
            if t >= limit {
                return -1.0;
            }
            cast.best = Some((id as u32, t));
            t
        }
        let (o, d) = (shot.origin().to_array().map(|v| v as f32), shot.direction().to_array().map(|v| v as f32));
        let input = b2RayCastInput {
            origin: b2Vec2 { x: o[0], y: o[1] },
            translation: b2Vec2 { x: d[0], y: d[1] },
            maxFraction: self.max_distance,
        };
        let mut cast = Cast { boxes: &self.boxes, slab: Slab::new(o, d), best: None };
        // SAFETY: the tree is valid and the callback matches its context.
        unsafe { b2DynamicTree_RayCast(&self.tree, &input, 1, Some(leaf), (&raw mut cast).cast()) };
        cast.best.map(|(id, t)| (id, t.into()))
    }

    fn refit(&mut self, boxes: &[[f32; 4]]) {
        self.boxes.copy_from_slice(boxes);
        // SAFETY: every proxy came from this tree.
        unsafe {
            for (&proxy, b) in self.proxies.iter().zip(boxes) {
                b2DynamicTree_EnlargeProxy(&mut self.tree, proxy, aabb(*b));
            }
            b2DynamicTree_Rebuild(&mut self.tree, false);
        }
    }
}

impl Drop for Box2d {
    fn drop(&mut self) {
        // SAFETY: created in `build`, destroyed once.
        unsafe { b2DynamicTree_Destroy(&mut self.tree) }
    }
}
