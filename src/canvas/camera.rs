use crate::geom::Rect;
use glam::{DVec2, UVec2};

/// The most and the fewest pixels to a world unit. At the fewest, all of f64 fits in a few pixels.
const SCALE_RANGE: (f64, f64) = (f64::MIN_POSITIVE, 1e300);

/// A rectangle of whole pixels in a picture, measured from its top left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Viewport {
    /// The top left pixel.
    pub origin: UVec2,
    /// Width and height.
    pub size: UVec2,
}

impl Viewport {
    /// The whole of a picture.
    pub fn whole(size: UVec2) -> Self {
        Self { origin: UVec2::ZERO, size }
    }

    /// The same area in floating point.
    pub fn rect(&self) -> Rect {
        Rect::spanning(self.origin.as_dvec2(), self.origin.as_dvec2() + self.size.as_dvec2())
    }
}

/// Which way world y runs in the picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum YAxis {
    /// As in a graph.
    Up,
    /// As in an image.
    Down,
}

/// Which part of the world a [`Viewport`] shows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    viewport: Viewport,
    /// The pixel position that shows `centre`.
    middle: DVec2,
    centre: DVec2,
    /// Pixels to a world unit; negative in y if that runs up.
    stretch: DVec2,
}

impl Camera {
    /// Shows all of `world`, centred, with its aspect kept.
    pub fn fit(world: Rect, y_axis: YAxis, viewport: Viewport) -> Self {
        let half_size = world.half_size();
        let scale = (viewport.size.max(UVec2::ONE).as_dvec2() * 0.5 / half_size).min_element();
        let scale = if half_size == DVec2::ZERO { 1.0 } else { scale.clamp(SCALE_RANGE.0, SCALE_RANGE.1) };
        let stretch = DVec2::new(scale, if y_axis == YAxis::Up { -scale } else { scale });
        Self { viewport, middle: viewport.rect().centre(), centre: world.centre(), stretch }
    }

    /// The camera whose world coordinates are the picture's pixels.
    pub fn pixels(viewport: Viewport) -> Self {
        Self { viewport, middle: DVec2::ZERO, centre: DVec2::ZERO, stretch: DVec2::ONE }
    }

    /// The same centre and scale in another viewport.
    pub fn moved_to(&self, viewport: Viewport) -> Self {
        let middle = self.middle + (viewport.rect().centre() - self.viewport.rect().centre());
        Self { viewport, middle, ..*self }
    }

    /// The viewport that the camera draws in.
    #[inline]
    pub fn viewport(&self) -> Viewport {
        self.viewport
    }

    /// Pixels per world unit.
    #[inline]
    pub fn scale(&self) -> f64 {
        self.stretch.x
    }

    /// The visible part of the world.
    pub fn visible(&self) -> Rect {
        let pixels = self.viewport.rect();
        Rect::spanning(self.to_world(pixels.min()), self.to_world(pixels.max()))
    }

    /// Where a world point lies in the picture. The centre is subtracted first, which keeps distant points exact.
    #[inline]
    pub fn to_pixels(&self, point: DVec2) -> DVec2 {
        (point - self.centre) * self.stretch + self.middle
    }

    /// Converts a world offset to pixels.
    #[inline]
    pub fn offset_to_pixels(&self, offset: DVec2) -> DVec2 {
        offset * self.stretch
    }

    /// The world point at a position in the picture.
    #[inline]
    pub fn to_world(&self, pixel: DVec2) -> DVec2 {
        (pixel - self.middle) / self.stretch + self.centre
    }

    /// Drags the world by an offset in pixels.
    pub fn pan(&mut self, pixels: DVec2) {
        let centre = self.centre - pixels / self.stretch;
        if centre.is_finite() {
            self.centre = centre;
        }
    }

    /// Magnifies by `factor`, keeping the point under `pixel` where it is. Zooming in stops where
    /// f64 can no longer tell one pixel from the next, and zooming out where it can no longer span the viewport.
    pub fn zoom(&mut self, factor: f64, pixel: DVec2) {
        let held = self.to_world(pixel);
        let finest = (1.0 / (16.0 * f64::EPSILON * held.abs().max_element())).max(self.scale());
        let widest = (f64::from(self.viewport.size.max_element()) / f64::MAX).min(self.scale());
        let scale = (self.scale() * factor).min(finest).max(widest).clamp(SCALE_RANGE.0, SCALE_RANGE.1);
        let stretch = self.stretch.signum() * scale;
        let centre = held - (pixel - self.middle) / stretch;
        if factor > 0.0 && centre.is_finite() {
            (self.stretch, self.centre) = (stretch, centre);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::{dvec2, uvec2};

    fn camera(y_axis: YAxis) -> Camera {
        let viewport = Viewport { origin: uvec2(100, 0), size: uvec2(400, 200) };
        Camera::fit(Rect::spanning(dvec2(10.0, 10.0), dvec2(20.0, 20.0)), y_axis, viewport)
    }

    #[test]
    fn fitting_centres_the_world_and_keeps_its_aspect() {
        assert_eq!(camera(YAxis::Down).to_pixels(dvec2(10.0, 10.0)), dvec2(200.0, 0.0));
        assert_eq!(camera(YAxis::Up).to_pixels(dvec2(10.0, 10.0)), dvec2(200.0, 200.0));
        assert_eq!(camera(YAxis::Up).visible(), Rect::spanning(dvec2(5.0, 10.0), dvec2(25.0, 20.0)));
    }

    #[test]
    fn zooming_holds_the_point_under_the_cursor() {
        let (mut camera, cursor) = (camera(YAxis::Up), dvec2(130.0, 170.0));
        let held = camera.to_world(cursor);
        camera.zoom(37.0, cursor);
        assert!(camera.scale() == 740.0 && camera.to_pixels(held).distance(cursor) < 1e-9);
    }

    #[test]
    fn endless_zooming_leaves_pixels_distinct() {
        for factor in [1e10, 1e-10] {
            let mut camera = camera(YAxis::Up);
            (0..100).for_each(|_| camera.zoom(factor, dvec2(130.0, 170.0)));
            let (a, b) = (camera.to_world(dvec2(130.0, 170.0)), camera.to_world(dvec2(131.0, 170.0)));
            assert!(a.is_finite() && a.x < b.x, "{camera:?}");
        }
    }
}
