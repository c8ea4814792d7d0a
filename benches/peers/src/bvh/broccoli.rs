//! broccoli: a k-d tree with sweep and prune in each node. It is rebuilt rather than refitted.

use broccoli::Tree;
use broccoli::aabb::pin::AabbPin;
use broccoli::axgeom::{self, CastResult};
use broccoli::queries::raycast::AabbRaycast;
use carom::bench::map::{MapWorkload, SpatialIndex};
use carom::geom::{Ray, Rect};
use std::mem::ManuallyDrop;

type Item = (axgeom::Rect<f32>, u32);

/// The tree borrows its items, so they are leaked for its lifetime and freed on drop.
pub struct Broccoli {
    tree: ManuallyDrop<Tree<'static, Item>>,
    items: *mut [Item],
}

fn rect(r: Rect) -> axgeom::Rect<f32> {
    broccoli::rect(r.min().x as f32, r.max().x as f32, r.min().y as f32, r.max().y as f32)
}

impl SpatialIndex for Broccoli {
    type Item = Item;
    const RAYS: bool = true;

    fn item(id: u32, r: Rect, _: &MapWorkload) -> Item {
        (rect(r), id)
    }

    fn build(items: Vec<Item>, _: &MapWorkload) -> Self {
        let items = Box::into_raw(items.into_boxed_slice());
        // SAFETY: the tree is the only user of `items` until drop.
        Self { tree: ManuallyDrop::new(Tree::new(unsafe { &mut *items })), items }
    }

    fn pairs(&mut self, mut found: impl FnMut(u32, u32)) {
        self.tree.find_colliding_pairs(|a, b| found(a.1, b.1));
    }

    fn query(&mut self, r: Rect, mut found: impl FnMut(u32)) {
        self.tree.find_all_intersect_rect(AabbPin::new(&mut rect(r)), |_, b| found(b.1));
    }

    fn ray(&mut self, shot: &Ray) -> Option<(u32, f64)> {
        let vector = |v: [f64; 2]| axgeom::vec2(v[0] as f32, v[1] as f32);
        match self.tree.cast_ray(
            axgeom::Ray { point: vector(shot.origin().to_array()), dir: vector(shot.direction().to_array()) },
            AabbRaycast,
        ) {
            CastResult::Hit(hit) => Some((hit.elems[0].1, hit.mag.into())),
            CastResult::NoHit => None,
        }
    }
}

impl Drop for Broccoli {
    fn drop(&mut self) {
        // SAFETY: the tree goes first, then the allocation made in `build`.
        unsafe {
            ManuallyDrop::drop(&mut self.tree);
            drop(Box::from_raw(self.items));
        }
    }
}
