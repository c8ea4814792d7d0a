//! parry's `Bvh`. Its SIMD node tests exist in 3D only; the `simd8` feature does not touch it.

macro_rules! adapter {
    ($module:ident, $parry:ident, $float:ty) => {
        #[allow(clippy::unnecessary_cast)]
        pub mod $module {
            use crate::bvh::slab::Slab;
            use carom::bench::map::{MapWorkload, SpatialIndex};
            use carom::geom::{Ray as Shot, Rect};
            use $parry::bounding_volume::Aabb;
            use $parry::math::Vector;
            use $parry::partitioning::{Bvh, BvhBuildStrategy, BvhWorkspace};
            use $parry::query::{Ray, RayCast};

            /// `SLAB` replaces `cast_ray` with `find_best` and our own cheaper box test.
            pub struct Parry<const PLOC: bool, const SLAB: bool> {
                bvh: Bvh,
                boxes: Vec<Aabb>,
                workspace: BvhWorkspace,
            }

            fn vector(x: f64, y: f64) -> Vector {
                Vector::new(x as $float, y as $float)
            }

            fn aabb(r: Rect) -> Aabb {
                Aabb::new(vector(r.min().x, r.min().y), vector(r.max().x, r.max().y))
            }

            impl<const PLOC: bool, const SLAB: bool> SpatialIndex for Parry<PLOC, SLAB> {
                type Item = Aabb;
                const RAYS: bool = true;
                const REFIT: bool = true;

                fn item(_: u32, rect: Rect, _: &MapWorkload) -> Aabb {
                    aabb(rect)
                }

                fn build(boxes: Vec<Aabb>, _: &MapWorkload) -> Self {
                    let strategy = if PLOC { BvhBuildStrategy::Ploc } else { BvhBuildStrategy::Binned };
                    Self { bvh: Bvh::from_leaves(strategy, &boxes), boxes, workspace: Default::default() }
                }

                fn pairs(&mut self, mut found: impl FnMut(u32, u32)) {
                    self.bvh.traverse_bvtt_single_tree::<false>(&mut self.workspace, &mut found);
                }

                fn query(&mut self, rect: Rect, found: impl FnMut(u32)) {
                    self.bvh.intersect_aabb(&aabb(rect)).for_each(found);
                }

                fn ray(&mut self, s: &Shot) -> Option<(u32, f64)> {
                    let hit = if SLAB {
                        let slab = Slab::new(
                            s.origin().to_array().map(|v| v as f32),
                            s.direction().to_array().map(|v| v as f32),
                        );
                        let cast =
                            |b: Aabb| slab.cast([b.mins.x, b.mins.y, b.maxs.x, b.maxs.y].map(|v| v as f32)) as $float;
                        let leaf = |id: u32, _| Some(cast(self.boxes[id as usize]));
                        self.bvh.find_best(f32::MAX as $float, |node, _| cast(node.aabb()), leaf)
                    } else {
                        let ray =
                            Ray::new(vector(s.origin().x, s.origin().y), vector(s.direction().x, s.direction().y));
                        let leaf = |id: u32, best| self.boxes[id as usize].cast_local_ray(&ray, best, true);
                        self.bvh.cast_ray(&ray, <$float>::MAX, leaf)
                    };
                    hit.map(|(id, t)| (id, t as f64))
                }

                /// Leaves `self.boxes` stale: the harness casts no rays after a refit.
                fn refit(&mut self, boxes: &[Aabb]) {
                    for (id, b) in (0..).zip(boxes) {
                        let _ = self.bvh.insert_or_update_partially(*b, id, 0.0);
                    }
                    self.bvh.refit_without_opt();
                }
            }
        }
    };
}

adapter!(single, parry2d, f32);
adapter!(double, parry2d_f64, f64);
