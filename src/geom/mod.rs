//! Plain f64 geometry and colour. Each type is valid by construction, so its users need no checks.
//!
//! ```
//! use carom::geom::{Ray, Rect};
//! use carom::glam::dvec2;
//!
//! let rect = Rect::spanning(dvec2(5.0, 0.0), dvec2(9.0, 40.0));
//! let ray = Ray::new(dvec2(0.0, 23.0), dvec2(1.0, 1.0)).unwrap();
//! assert_eq!(ray.hit_point(&rect), Some(dvec2(5.0, 28.0)));
//! assert_eq!(Rect::new(dvec2(1.0, 0.0), dvec2(0.0, 1.0)), None);
//! ```

mod angle;
#[cfg_attr(not(feature = "gpu"), allow(dead_code, reason = "only the renderer clips edges"))]
pub(crate) mod boundary;
mod colour;
mod crossings;
mod polygon;
mod ray;
mod rect;
pub(crate) mod round;
mod segment;

pub use angle::direction;
pub use colour::Colour;
pub(crate) use polygon::signed_area;
pub use polygon::{Polygon, PolygonError};
pub use ray::Ray;
pub use rect::Rect;
pub use segment::nearest_on_segment;
