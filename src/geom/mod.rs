//! Plain f64 geometry and colour. Each type is valid by construction, so its users need no checks.

mod angle;
mod colour;
mod polygon;
mod ray;
mod rect;

pub use angle::direction;
pub use colour::Colour;
pub use polygon::{Polygon, PolygonError};
pub use ray::Ray;
pub use rect::Rect;
