//! A bounding volume hierarchy drawn over a picture, coloured by depth: carom's own, or any that is a [`Tree`].
//!
//! [`paint_bvh`] draws on a canvas. With the `gpu` feature, `Overlay` draws into a render pass of your own, as
//! `examples/overlay.rs` shows.
//!
//! ```
//! use carom::glam::{dvec2, uvec2};
//! use carom::{bvh::Bvh, canvas::Canvas, geom::{Colour, Rect}, overlay::paint_bvh};
//!
//! let boxes: Vec<_> = (0..100).map(|k| Rect::around(dvec2(k.into(), 10.0) * 5.0, dvec2(2.0, 2.0))).collect();
//! let mut canvas = Canvas::new(uvec2(500, 100), Colour::BLACK);
//! assert!(paint_bvh(&mut canvas, &Bvh::new(&boxes)) > 1);
//! ```

#[cfg(feature = "gpu")]
mod pass;

#[cfg(feature = "gpu")]
pub use pass::Overlay;

use crate::bvh::Bvh;
use crate::canvas::{Canvas, Stroke};
use crate::geom::{Colour, Rect};

/// A node is expanded only if it is at least this many pixels across: its children would be too small to see.
pub(crate) const MIN_EXPANDED_PIXELS: f64 = 36.0;

/// A hierarchy of boxes.
pub trait Tree {
    /// Calls `visit` with the bounds and depth of each root, at depth 0, and of the children of each node for which
    /// it returns `true`.
    fn walk(&self, visit: &mut dyn FnMut(Rect, usize) -> bool);
}

impl Tree for Bvh {
    fn walk(&self, visit: &mut dyn FnMut(Rect, usize) -> bool) {
        Bvh::walk(self, |node| visit(node.bounds, node.depth));
    }
}

/// The colour of a level in a hierarchy: Okabe and Ito's colour-blind-safe set, lightened for a dark background.
pub fn depth_colour(level: usize) -> Colour {
    const SCALE: [u32; 6] = [0xf0e442, 0x56b4e9, 0xf08a3c, 0x2fc79b, 0xdd8fbb, 0x7d8cf5];
    Colour::hex(SCALE[level % SCALE.len()])
}

/// Outlines the nodes of `tree` that show, coloured by depth, and returns how many levels it drew.
/// It goes no deeper than can be seen, so its cost follows the picture and not the tree.
pub fn paint_bvh(canvas: &mut Canvas, tree: &dyn Tree) -> usize {
    let (visible, scale, mut levels) = (canvas.camera().visible(), canvas.camera().scale(), 0);
    tree.walk(&mut |bounds, depth| {
        if !bounds.intersects(&visible) {
            return false;
        }
        // A parent shares edges with its children. Its wider stroke keeps it in sight under theirs.
        canvas.outline(bounds, Stroke::new((3.0 - depth as f64).max(1.0), depth_colour(depth).with_alpha(220)));
        levels = levels.max(depth + 1);
        bounds.size().max_element() * scale > MIN_EXPANDED_PIXELS
    });
    levels
}
