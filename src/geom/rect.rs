use glam::DVec2;

/// A closed, axis-aligned rectangle: finite, with `min <= max`. It may have no area.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(try_from = "RectFields"))]
pub struct Rect {
    min: DVec2,
    max: DVec2,
}

/// The serialised form of a [`Rect`], which is validated on deserialisation.
#[cfg(feature = "serde")]
#[derive(serde::Deserialize)]
struct RectFields {
    min: DVec2,
    max: DVec2,
}

#[cfg(feature = "serde")]
impl TryFrom<RectFields> for Rect {
    type Error = &'static str;

    fn try_from(RectFields { min, max }: RectFields) -> Result<Self, Self::Error> {
        Self::new(min, max).ok_or("a rectangle needs finite corners, with no minimum above its maximum")
    }
}

impl Rect {
    /// The point at the origin.
    pub const ZERO: Self = Self { min: DVec2::ZERO, max: DVec2::ZERO };

    /// The rectangle from `min` to `max`, or `None` if a coordinate is not finite or they are out of order.
    #[inline]
    pub fn new(min: DVec2, max: DVec2) -> Option<Self> {
        (min.is_finite() && max.is_finite() && min.cmple(max).all()).then_some(Self { min, max })
    }

    /// For corners that were taken from rectangles, in loops too hot to check them again.
    #[inline]
    pub(crate) fn from_valid(min: DVec2, max: DVec2) -> Self {
        debug_assert!(Self::new(min, max).is_some());
        Self { min, max }
    }

    /// The rectangle between two opposite corners. It cannot fail: like an `as` cast, it clamps
    /// infinities to the finite range, and NaN goes to the low end of that.
    #[inline]
    pub fn spanning(a: DVec2, b: DVec2) -> Self {
        let finite = |p: DVec2| p.map(|v| if v >= f64::MIN { v.min(f64::MAX) } else { f64::MIN });
        let (a, b) = (finite(a), finite(b));
        Self { min: a.min(b), max: a.max(b) }
    }

    /// The rectangle that extends `half_size` each way from `centre`, clamped as by [`Self::spanning`].
    #[inline]
    pub fn around(centre: DVec2, half_size: DVec2) -> Self {
        Self::spanning(centre - half_size, centre + half_size)
    }

    /// The smallest rectangle that holds all of `rects`, if there are any.
    #[inline]
    pub fn enclosing(rects: impl IntoIterator<Item = Self>) -> Option<Self> {
        rects.into_iter().reduce(|all, rect| all.union(&rect))
    }

    /// The corner with the minimum coordinates.
    #[inline]
    pub fn min(&self) -> DVec2 {
        self.min
    }

    /// The corner with the maximum coordinates.
    #[inline]
    pub fn max(&self) -> DVec2 {
        self.max
    }

    /// Width and height.
    #[inline]
    pub fn size(&self) -> DVec2 {
        self.max - self.min
    }

    /// Half the width and height. Unlike [`Self::size`], it never overflows.
    #[inline]
    pub fn half_size(&self) -> DVec2 {
        self.max * 0.5 - self.min * 0.5
    }

    /// The centre point.
    #[inline]
    pub fn centre(&self) -> DVec2 {
        self.min * 0.5 + self.max * 0.5
    }

    /// The four corners in order round the outline, from `min`.
    #[inline]
    pub fn corners(&self) -> [DVec2; 4] {
        [self.min, DVec2::new(self.max.x, self.min.y), self.max, DVec2::new(self.min.x, self.max.y)]
    }

    /// The smallest rectangle that holds both.
    #[inline]
    pub fn union(&self, other: &Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// The part that both share, if they touch.
    #[inline]
    pub fn intersection(&self, other: &Self) -> Option<Self> {
        self.intersects(other).then(|| Self { min: self.min.max(other.min), max: self.max.min(other.max) })
    }

    /// The rectangle with each side moved out by `margin`.
    #[inline]
    pub fn grown(&self, margin: f64) -> Self {
        Self::spanning(self.min - margin, self.max + margin)
    }

    /// Whether the two share a point. Touching counts.
    #[inline]
    pub fn intersects(&self, other: &Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }

    /// Whether `other` lies inside. Flush edges count.
    #[inline]
    pub fn contains(&self, other: &Self) -> bool {
        self.min.cmple(other.min).all() && other.max.cmple(self.max).all()
    }

    /// Whether `point` lies inside or on the edge.
    #[inline]
    pub fn contains_point(&self, point: DVec2) -> bool {
        self.min.cmple(point).all() && point.cmple(self.max).all()
    }

    /// How far `point` is from the rectangle: 0 inside or on the edge.
    #[inline]
    pub fn distance_to(&self, point: DVec2) -> f64 {
        let gap = (self.min - point).max(point - self.max).max(DVec2::ZERO);
        // Unlike `hypot`, this is monotonic in each gap, which pruning in a nearest search relies on.
        // Scaling by a power of two keeps the squares in range and changes no digit.
        const TWO_TO_600: f64 = f64::from_bits((1023 + 600) << 52);
        match gap.max_element() {
            1e100.. => (gap / TWO_TO_600).length() * TWO_TO_600,
            ..1e-100 => (gap * TWO_TO_600).length() / TWO_TO_600,
            _ => gap.length(),
        }
    }
}
