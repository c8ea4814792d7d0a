//! Level of detail: where a cell holds many shapes of about a pixel or less, one bitmap stands in for them.
//!
//! Each such speck is blended into the bitmap as its bounding box, thinned to its own area.

use crate::canvas::Recorder;
use crate::canvas::brush::{BrushKind, bitmap::Bitmap};
use crate::canvas::geometry::{Geometry, Kind, polygon::PolygonGeometry, rect::RectGeometry, with_geometry};
use crate::canvas::instance::{Instance, Placement};
use crate::canvas::segment::Segment;
use crate::geom::{Colour, Rect};
use glam::{DVec2, UVec2, UVec4, Vec4, Vec4Swizzles, uvec2};

/// The greatest width and height of a speck, in the cell's pixels.
const SPECK_SIZE: f32 = 1.5;

/// Fewer specks than this are drawn one by one, exactly.
const MIN_SPECKS: usize = 8192;

/// The side of the blocks in which specks are tested against the shapes that lie between them.
const BLOCK: u32 = 4;

/// An instance that looks like `copies` of `instance` within a pixel, and its area. It is more opaque or, if the shape
/// is too small for that, a square of their joint area.
pub fn repeated(mut instance: Instance, segment: &Segment, copies: f32) -> (Instance, f32) {
    let (bounds, area) = (instance.bounds(), instance.area() * filled_fraction(&instance, segment));
    let (alpha, coverage) = (f32::from(instance.colour.a) / 255.0, area.clamp(1e-30, 1.0));
    let opacity = -(copies * (-alpha * coverage).ln_1p()).exp_m1();
    instance.colour.a = (255.0 * opacity / coverage).round() as u8;
    if opacity <= coverage || !is_speck(&instance) {
        return (instance, area);
    }
    let sides = 0.5 * (bounds.xyxy() + bounds.zwzw() + opacity.sqrt() * Vec4::new(-1.0, -1.0, 1.0, 1.0));
    (Instance::new(RectGeometry { sides: sides.into(), min_size: 0.0 }, instance.colour, BrushKind::Solid, 0), opacity)
}

/// How much of its [`Instance::area`] an instance really covers.
#[inline(always)]
fn filled_fraction(instance: &Instance, segment: &Segment) -> f32 {
    match instance.style.kind() {
        Kind::Polygon => PolygonGeometry::filled_fraction(&segment.data[instance.style.data()..]),
        _ => 1.0,
    }
}

#[inline(always)]
fn is_speck(instance: &Instance) -> bool {
    // A rectangle with a least size is judged before it is moved to whole pixels.
    let bounds = match instance.style.kind() {
        Kind::Rect if instance.geometry[4] <= SPECK_SIZE => RectGeometry::from_fields(&instance.geometry).sides.into(),
        _ => instance.bounds(),
    };
    (bounds.zw() - bounds.xy()).max_element() <= SPECK_SIZE
        && instance.style.brush() == BrushKind::Solid
        && instance.style.kind() != Kind::Path
}

/// Replaces the recorder's specks with a bitmap of `area` that suits `zoom`, if they are many. Returns whether it did.
///
/// The bitmap takes the first speck's place in painter's order. A speck stays an instance if that would move it under a
/// shape of another colour.
pub fn merge_specks(recorder: &mut Recorder, area: Rect, zoom: f64, is_one_colour: bool) -> bool {
    if recorder.segment.instances.iter().filter(|it| is_speck(it)).nth(MIN_SPECKS).is_none() {
        return false;
    }
    let (instances, size) = (recorder.segment.split_off(0), (area.size() * zoom).ceil().as_uvec2());
    let place = Placement { zoom, shift: -area.min() * zoom }.on_instances();
    let first = instances.iter().position(is_speck).unwrap_or(0);
    let (mut bitmap, mut colours, mut above) = (Accumulator::new(size), BlockColours::new(size), Vec::new());
    for instance in &instances[first..] {
        let placed = place(instance);
        let (bounds, covered) = with_geometry!(placed, |geometry| (geometry.bounds(), geometry.area()));
        if is_speck(instance) && (is_one_colour || colours.allows(bounds, instance)) {
            bitmap.blend(bounds, covered * filled_fraction(instance, &recorder.segment), instance.colour);
        } else {
            above.push(*instance);
            if !is_one_colour {
                colours.mark(bounds, instance);
            }
        }
    }
    let push = |recorder: &mut Recorder, it: &Instance| recorder.segment.push(*it, it.area());
    instances[..first].iter().for_each(|instance| push(recorder, instance));
    if let Some((corner, bitmap)) = bitmap.finish() {
        recorder.bitmap(bitmap, area.min() + corner / zoom, zoom.recip());
    }
    above.iter().for_each(|instance| push(recorder, instance));
    true
}

/// The first pixel that a box touches in a picture of `size`, and the one past the last.
#[inline(always)]
fn pixels_of(bounds: Vec4, size: UVec2) -> UVec4 {
    (bounds + Vec4::new(0.0, 0.0, 0.999, 0.999)).as_uvec4().min(UVec4::from((size, size)))
}

/// A bitmap in f32, premultiplied.
struct Accumulator {
    size: UVec2,
    pixels: Vec<[f32; 4]>,
    /// The box of the pixels that were touched.
    touched: [UVec2; 2],
}

impl Accumulator {
    fn new(size: UVec2) -> Self {
        Self { size, pixels: vec![[0.0; 4]; size.element_product() as usize], touched: [size, UVec2::ZERO] }
    }

    #[inline(always)]
    fn blend(&mut self, bounds: Vec4, area: f32, Colour { r, g, b, a }: Colour) {
        let (pixels, colour) = (pixels_of(bounds, self.size), UVec4::new(r.into(), g.into(), b.into(), 255).as_vec4());
        let opacity = f32::from(a) / 255.0 * (area / (bounds.zw() - bounds.xy()).element_product().max(1e-12)).min(1.0);
        self.touched = [self.touched[0].min(pixels.xy()), self.touched[1].max(pixels.zw())];
        for y in pixels.y..pixels.w {
            let height = (bounds.w.min(y as f32 + 1.0) - bounds.y.max(y as f32)) * opacity;
            for x in pixels.x..pixels.z {
                let width = bounds.z.min(x as f32 + 1.0) - bounds.x.max(x as f32);
                let pixel = &mut self.pixels[(y * self.size.x + x) as usize];
                *pixel = Vec4::from(*pixel).lerp(colour, width * height).into();
            }
        }
    }

    /// The touched pixels in bytes, with a clear border to fade into, and their top left corner.
    fn finish(self) -> Option<(DVec2, Bitmap)> {
        let (min, max) = (self.touched[0].saturating_sub(UVec2::ONE), (self.touched[1] + 1).min(self.size));
        let mut pixels = Vec::with_capacity(max.saturating_sub(min).element_product() as usize);
        for row in self.pixels.chunks(self.size.x as usize).take(max.y as usize).skip(min.y as usize) {
            let bytes = |pixel: &[f32; 4]| pixel.map(|channel| (channel + 8_388_608.0).to_bits() as u8);
            pixels.extend(row.get(min.x as usize..max.x as usize)?.iter().map(bytes));
        }
        (!pixels.is_empty()).then(|| (min.as_dvec2(), Bitmap { size: max - min, pixels }))
    }
}

/// The colours of the instances that lie over the bitmap, in each block.
struct BlockColours {
    size: UVec2,
    blocks: Vec<BlockColour>,
}

#[derive(Clone, Copy, PartialEq)]
enum BlockColour {
    Empty,
    One(Colour),
    Mixed,
}

impl BlockColours {
    fn new(pixels: UVec2) -> Self {
        let size = uvec2(pixels.x.div_ceil(BLOCK), pixels.y.div_ceil(BLOCK));
        Self { size, blocks: vec![BlockColour::Empty; size.element_product() as usize] }
    }

    #[inline(always)]
    fn indices(&self, bounds: Vec4) -> impl Iterator<Item = usize> + use<> {
        let (blocks, width) = (pixels_of(bounds / BLOCK as f32, self.size), self.size.x);
        (blocks.y..blocks.w).flat_map(move |y| (blocks.x..blocks.z).map(move |x| (y * width + x) as usize))
    }

    #[inline(always)]
    fn block_of(instance: &Instance) -> BlockColour {
        if instance.style.brush() == BrushKind::Solid {
            BlockColour::One(instance.colour.with_alpha(0))
        } else {
            BlockColour::Mixed
        }
    }

    #[inline(always)]
    fn allows(&self, bounds: Vec4, speck: &Instance) -> bool {
        self.indices(bounds).all(|index| [BlockColour::Empty, Self::block_of(speck)].contains(&self.blocks[index]))
    }

    fn mark(&mut self, bounds: Vec4, instance: &Instance) {
        let own = Self::block_of(instance);
        for index in self.indices(bounds) {
            self.blocks[index] =
                if [BlockColour::Empty, own].contains(&self.blocks[index]) { own } else { BlockColour::Mixed };
        }
    }
}
