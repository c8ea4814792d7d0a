//! A bounding volume hierarchy over f64 rectangles.
