//! Builds a BVH over 10,000 squares, and asks it each kind of question. It needs no features.

use carom::bvh::Bvh;
use carom::geom::{Ray, Rect};
use carom::glam::{DVec2, dvec2};

/// Squares along a sunflower's spiral.
fn squares(turn: f64) -> Vec<Rect> {
    let seed = |k: f64| DVec2::from_angle(k * turn) * k.sqrt();
    (0..10_000).map(|k| Rect::around(seed(k.into()), DVec2::splat(0.7))).collect()
}

fn main() {
    // A box is known by its index in the slice.
    let mut bvh = Bvh::new(&squares(2.39996));

    let mut pairs = 0;
    bvh.pairs(|_, _| pairs += 1);
    println!("{pairs} pairs of squares overlap");

    let mut found = Vec::new();
    bvh.overlapping(&Rect::spanning(dvec2(10.0, 10.0), dvec2(12.0, 12.0)), |index| found.push(index));
    println!("The box from 10,10 to 12,12 meets {found:?}");

    let ray = Ray::new(dvec2(-200.0, 3.0), DVec2::X).expect("it has a direction");
    if let Some(hit) = bvh.nearest_hit(&ray) {
        println!("The ray first hits square {} at {:.2}", hit.index, ray.at(hit.t));
    }
    if let Some(nearest) = bvh.nearest(dvec2(150.0, 0.0)) {
        println!("Square {} is the nearest to 150,0, at {:.2}", nearest.index, nearest.distance);
    }

    // When the boxes move, building again reuses the memory. Batches run on all threads.
    bvh.rebuild(&squares(2.4));
    println!("With another turn, {} pairs overlap", bvh.pairs_batch().len());
}
