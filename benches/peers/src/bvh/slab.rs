//! Box conversion and a ray-box test for the adapters.

use carom::geom::Rect;

/// `[xmin, ymin, xmax, ymax]`.
pub fn sides(rect: Rect) -> [f64; 4] {
    [rect.min().x, rect.min().y, rect.max().x, rect.max().y]
}

/// A branch-free f32 slab test, for peers that leave the ray-box test to their caller.
pub struct Slab {
    origin: [f32; 2],
    inverse: [f32; 2],
}

impl Slab {
    pub fn new(origin: [f32; 2], dir: [f32; 2]) -> Self {
        Self { origin, inverse: dir.map(|d| (1.0 / d).clamp(-1e30, 1e30)) }
    }

    /// The distance to the box, or `f32::MAX` for a miss.
    #[inline(always)]
    pub fn cast(&self, b: [f32; 4]) -> f32 {
        let min = |a: f32, b: f32| if a < b { a } else { b };
        let max = |a: f32, b: f32| if a > b { a } else { b };
        let t: [f32; 4] = std::array::from_fn(|k| (b[k] - self.origin[k % 2]) * self.inverse[k % 2]);
        let enter = max(max(min(t[0], t[2]), min(t[1], t[3])), 0.0);
        let exit = min(max(t[0], t[2]), max(t[1], t[3]));
        if enter <= exit { enter } else { f32::MAX }
    }
}
