//! Measuring a map's hierarchy, and replacing it with the BVH's.

use super::{Map, MapBuilder, overlap::shared_area};
use crate::geom::Rect;
use glam::DVec2;

/// The shape and quality of a map's hierarchy. A container is a box that is not solid.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Stats {
    /// How many containers there are.
    pub containers: usize,
    /// How many boxes have no parent.
    pub roots: usize,
    /// The greatest [`Map::depth`].
    pub depth: usize,
    /// How many children a container has on average; 0 if there is none.
    pub mean_fan_out: f64,
    /// The most children that a container has.
    pub max_fan_out: usize,
    /// The overlap area of all pairs of sibling containers, as a fraction of the area of the solids' bounds.
    pub overlap: f64,
    /// How many boxes a random line across the solids' bounds is tested against, on average: every root, and the
    /// children of each container that it crosses.
    pub ray_cost: f64,
    /// How many containers that line crosses: the cost where all of a container's children are tested at once.
    pub ray_steps: f64,
}

impl Map {
    /// Measures the hierarchy as it stands.
    pub fn stats(&self) -> Stats {
        let world = Rect::enclosing(self.solids().map(|number| self.rects[number])).expect("a map has a solid");
        // Boxes are clipped to the solids' bounds. Dividing before subtracting keeps the sizes finite.
        let unit = world.size().min(DVec2::MAX).map(|length| if length > 0.0 { length } else { 1.0 });
        let scaled =
            |rect: &Rect| rect.intersection(&world).map(|part| Rect::spanning(part.min() / unit, part.max() / unit));
        let size = |rect: &Rect| scaled(rect).map_or(DVec2::ZERO, |part| part.size());
        let weights = unit / unit.max_element();
        let whole_girth = size(&world).dot(weights);

        let overlap_among = |family: &mut dyn Iterator<Item = usize>| {
            let containers = family.filter(|&number| !self.is_solid(number));
            shared_area(&Vec::from_iter(containers.filter_map(|number| scaled(&self.rects[number]))))
        };
        let mut roots = self.roots();
        let mut stats = Stats { roots: roots.clone().count(), overlap: overlap_among(&mut roots), ..Stats::default() };
        stats.ray_cost = stats.roots as f64;
        for number in (0..self.rects.len()).filter(|&number| !self.is_solid(number)) {
            let fan_out = self.children(number).len();
            stats.containers += 1;
            stats.depth = stats.depth.max(self.depth(number) + 1);
            stats.max_fan_out = stats.max_fan_out.max(fan_out);
            stats.overlap += overlap_among(&mut self.children(number));
            // A random line crosses a convex shape with a chance in proportion to its perimeter (Crofton).
            let chance = match whole_girth {
                0.0 => f64::from(self.rects[number].intersects(&world)),
                _ => size(&self.rects[number]).dot(weights) / whole_girth,
            };
            stats.ray_cost += chance * fan_out as f64;
            stats.ray_steps += chance;
        }
        stats.mean_fan_out = self.child_lists.children.len() as f64 / stats.containers.max(1) as f64;
        stats
    }

    /// The solids in their order, then the nodes of [`Self::bvh`] as containers, the root first.
    pub fn rebuilt(&self) -> Self {
        let mut containers: Vec<(Rect, Vec<usize>)> = Vec::new();
        let (mut ancestors, mut boxes) = (Vec::<usize>::new(), self.bvh().order());
        self.bvh().walk(|node| {
            ancestors.truncate(node.depth);
            if let Some(&parent) = ancestors.last() {
                let number = self.solids.len() + containers.len();
                containers[parent].1.push(number);
            }
            ancestors.push(containers.len());
            containers.push((node.bounds, boxes.by_ref().take(if node.is_leaf { node.children } else { 0 }).collect()));
            true
        });
        let mut builder = MapBuilder::default();
        for (rect, children) in self.solids().map(|number| (self.rects[number], Vec::new())).chain(containers) {
            builder.push(rect, children);
        }
        builder.build().expect("a tree has no loop")
    }
}
