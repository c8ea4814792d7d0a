use crate::geom::Rect;
use glam::{DAffine2, DMat2, DMat3, DVec2, UVec2};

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

    /// The pixels that lie in both. If there are none, it is an empty viewport that starts no earlier than either.
    pub fn intersection(self, other: Self) -> Self {
        let origin = self.origin.max(other.origin);
        let end = self.origin.saturating_add(self.size).min(other.origin.saturating_add(other.size));
        Self { origin, size: end.saturating_sub(origin) }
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

/// Which part of the world a [`Viewport`] shows. It may be turned, and its axes may have different scales.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    viewport: Viewport,
    /// The pixel position that shows `centre`.
    middle: DVec2,
    centre: DVec2,
    /// The pixel offsets of a world unit along x and along y.
    axes: DMat2,
    // These follow from `axes`, and every shape reads them.
    scale: f64,
    is_upright: bool,
    is_conformal: bool,
}

impl Camera {
    /// Shows all of `world`, centred, with its aspect kept.
    pub fn fit(world: Rect, y_axis: YAxis, viewport: Viewport) -> Self {
        let scale = (viewport.size.max(UVec2::ONE).as_dvec2() * 0.5 / world.half_size()).min_element();
        Self::centred(world, DVec2::splat(if world.half_size() == DVec2::ZERO { 1.0 } else { scale }), y_axis, viewport)
    }

    /// Fills the viewport with `world`, scaling each axis by itself, as a plot does.
    pub fn stretch(world: Rect, y_axis: YAxis, viewport: Viewport) -> Self {
        let scales = viewport.size.max(UVec2::ONE).as_dvec2() * 0.5 / world.half_size();
        Self::centred(world, DVec2::select(world.half_size().cmpeq(DVec2::ZERO), DVec2::ONE, scales), y_axis, viewport)
    }

    /// The camera whose world coordinates are the picture's pixels.
    pub fn pixels(viewport: Viewport) -> Self {
        let (middle, centre, axes) = (DVec2::ZERO, DVec2::ZERO, DMat2::IDENTITY);
        Self { viewport, middle, centre, axes, scale: 1.0, is_upright: true, is_conformal: true }
    }

    fn centred(world: Rect, scales: DVec2, y_axis: YAxis, viewport: Viewport) -> Self {
        let signs = DVec2::new(1.0, if y_axis == YAxis::Up { -1.0 } else { 1.0 });
        let axes = DMat2::from_diagonal(scales.map(|scale| scale.clamp(SCALE_RANGE.0, SCALE_RANGE.1)) * signs);
        Self::new(viewport, viewport.rect().centre(), world.centre(), axes)
    }

    /// The camera that shows the world point `centre` at the pixel `middle`.
    pub(super) fn new(viewport: Viewport, middle: DVec2, centre: DVec2, axes: DMat2) -> Self {
        // Dividing by the largest entry keeps products in range.
        let largest = largest_entry(axes);
        let unit = DMat2::from_cols(axes.x_axis / largest, axes.y_axis / largest);
        let [a, b, c, d] = unit.to_cols_array();
        let is_conformal = ((a - d).abs() + (b + c).abs()).min((a + d).abs() + (b - c).abs()) < 1e-14;
        let scale = largest * unit.determinant().abs().sqrt();
        Self { viewport, middle, centre, axes, scale, is_upright: b == 0.0 && c == 0.0, is_conformal }
    }

    /// The same centre and scale in another viewport.
    pub fn moved_to(&self, viewport: Viewport) -> Self {
        let middle = self.middle + (viewport.rect().centre() - self.viewport.rect().centre());
        Self { viewport, middle, ..*self }
    }

    /// The camera that shows local coordinates where this one shows their image under an affine matrix. `None` if the
    /// matrix has no inverse.
    pub fn under(&self, world_from_local: DMat3) -> Option<Self> {
        let matrix = DAffine2::from_mat3(world_from_local);
        let centre = solve(matrix.matrix2, self.centre - matrix.translation);
        let middle = self.to_pixels(matrix.transform_point2(centre));
        let camera = Self::new(self.viewport, middle, centre, self.axes * matrix.matrix2);
        (middle.is_finite() && camera.scale > 0.0).then_some(camera)
    }

    /// The viewport that the camera draws in.
    #[inline]
    pub fn viewport(&self) -> Viewport {
        self.viewport
    }

    /// Pixels per world unit. If the axes have different scales, this is their geometric mean.
    #[inline]
    pub fn scale(&self) -> f64 {
        self.scale
    }

    /// The pixel offsets of a world unit along x and along y.
    #[inline]
    pub fn axes(&self) -> DMat2 {
        self.axes
    }

    /// Whether the world's axes run along the picture's.
    #[inline]
    pub fn is_upright(&self) -> bool {
        self.is_upright
    }

    /// Whether circles look round.
    #[inline]
    pub fn is_conformal(&self) -> bool {
        self.is_conformal
    }

    /// The visible part of the world or, if the camera is turned, a box round it.
    pub fn visible(&self) -> Rect {
        self.world_bounds(self.viewport.rect())
    }

    /// The box of the world round an area of the picture.
    pub(super) fn world_bounds(&self, pixels: Rect) -> Rect {
        let [a, b, c, d] = pixels.corners().map(|corner| self.to_world(corner));
        Rect::spanning(a, c).union(&Rect::spanning(b, d))
    }

    /// Where a world point lies in the picture. The centre is subtracted first, which keeps distant points exact.
    #[inline]
    pub fn to_pixels(&self, point: DVec2) -> DVec2 {
        self.offset_to_pixels(point - self.centre) + self.middle
    }

    /// Converts a world offset to pixels.
    #[inline]
    pub fn offset_to_pixels(&self, offset: DVec2) -> DVec2 {
        // The full product would turn an overflow in one coordinate into a NaN in the other.
        if self.is_upright { offset * DVec2::new(self.axes.x_axis.x, self.axes.y_axis.y) } else { self.axes * offset }
    }

    /// The map to pixels from a shape's own coordinates, given their affine map to the world.
    #[inline]
    pub(super) fn pixel_from(&self, world_from_shape: DMat3) -> DAffine2 {
        let DAffine2 { matrix2: DMat2 { x_axis, y_axis }, translation } = DAffine2::from_mat3(world_from_shape);
        DAffine2::from_cols(self.offset_to_pixels(x_axis), self.offset_to_pixels(y_axis), self.to_pixels(translation))
    }

    /// The world point at a position in the picture.
    #[inline]
    pub fn to_world(&self, pixel: DVec2) -> DVec2 {
        solve(self.axes, pixel - self.middle) + self.centre
    }

    /// Drags the world by an offset in pixels.
    pub fn pan(&mut self, pixels: DVec2) {
        let centre = self.centre - solve(self.axes, pixels);
        if centre.is_finite() {
            self.centre = centre;
        }
    }

    /// Magnifies by `factor`, keeping the point under `pixel` where it is. Zooming in stops where
    /// f64 can no longer tell one pixel from the next, and zooming out where it can no longer span the viewport.
    pub fn zoom(&mut self, factor: f64, pixel: DVec2) {
        self.zoom_axes(DVec2::splat(factor), pixel);
    }

    /// Like [`Self::zoom`], with a factor for each of the world's axes.
    pub fn zoom_axes(&mut self, factors: DVec2, pixel: DVec2) {
        let scales = DVec2::from([self.axes.x_axis, self.axes.y_axis].map(|axis| axis.x.hypot(axis.y)));
        let finest = (16.0 * f64::EPSILON * self.to_world(pixel).abs()).recip().min(DVec2::splat(SCALE_RANGE.1));
        let widest = (f64::from(self.viewport.size.max_element()) / f64::MAX).max(SCALE_RANGE.0);
        let mut allowed = factors.min((finest / scales).max(DVec2::ONE)).max((widest / scales).min(DVec2::ONE));
        if factors.x == factors.y {
            // Both axes stop when one does, which keeps the aspect.
            allowed = DVec2::splat(if factors.x > 1.0 { allowed.min_element() } else { allowed.max_element() });
        }
        if factors.cmpgt(DVec2::ZERO).all() {
            self.set_axes(DMat2::from_cols(self.axes.x_axis * allowed.x, self.axes.y_axis * allowed.y), pixel);
        }
    }

    /// Turns the picture clockwise by `angle` radians about `pixel`.
    pub fn turn(&mut self, angle: f64, pixel: DVec2) {
        self.set_axes(DMat2::from_angle(angle) * self.axes, pixel);
    }

    /// Changes the axes, and keeps the point under `pixel` where it is.
    fn set_axes(&mut self, axes: DMat2, pixel: DVec2) {
        let centre = self.to_world(pixel) - solve(axes, pixel - self.middle);
        if centre.is_finite() {
            *self = Self::new(self.viewport, self.middle, centre, axes);
        }
    }
}

fn largest_entry(matrix: DMat2) -> f64 {
    matrix.x_axis.abs().max(matrix.y_axis.abs()).max_element()
}

/// The vector that `matrix` maps to `image`. The determinant alone could overflow or vanish.
#[inline]
pub(super) fn solve(matrix: DMat2, image: DVec2) -> DVec2 {
    let DMat2 { x_axis: x, y_axis: y } = matrix;
    if x.y == 0.0 && y.x == 0.0 {
        return image / DVec2::new(x.x, y.y);
    }
    let largest = largest_entry(matrix);
    let (x, y) = (x / largest, y / largest);
    DVec2::new(image.perp_dot(y), x.perp_dot(image)) / x.perp_dot(y) / largest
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
    fn turning_and_stretching_hold_the_point_under_the_cursor() {
        let (mut camera, cursor) = (camera(YAxis::Down), dvec2(130.0, 170.0));
        let held = camera.to_world(cursor);
        camera.turn(std::f64::consts::FRAC_PI_2, cursor);
        assert!(camera.is_conformal() && !camera.is_upright());
        camera.zoom_axes(dvec2(3.0, 0.5), cursor);
        assert!(camera.to_pixels(held + dvec2(1.0, 1.0)).distance(cursor + dvec2(-10.0, 60.0)) < 1e-9);
        assert!(!camera.is_conformal() && camera.visible().contains_point(camera.to_world(dvec2(499.0, 1.0))));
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
