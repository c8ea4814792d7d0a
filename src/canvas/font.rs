//! The built-in font, as polygons that are made when first drawn.

use crate::geom::Polygon;
use glam::{DVec2, dvec2};
use skrifa::instance::{LocationRef, Size};
use skrifa::outline::OutlinePen;
use skrifa::{FontRef, GlyphId, MetadataProvider};
use std::sync::{LazyLock, OnceLock};

/// How far outlines are moved out, in ems. The face is a light one, too faint for small labels as it is.
const EMBOLDEN: f64 = 0.016;

/// How far, in pixels, a chord may stray from a glyph's curve.
const CHORD_TOLERANCE: f64 = 0.1;

/// The height of capitals and figures, in ems.
pub(super) const CAP_HEIGHT: f64 = 0.693;

/// One character, in ems from the start of its baseline, with y up.
#[derive(Clone, Debug)]
pub(super) struct Glyph {
    pub polygon: Option<Polygon>,
    pub advance: f64,
}

/// Glyphs are flattened for 16 pixels to the em, and for this many sizes in all, each four times the last.
const SIZES: usize = 6;

struct Font {
    face: FontRef<'static>,
    /// By character, up to the last that the font has.
    glyph_ids: Vec<u16>,
    /// By glyph id and size.
    glyphs: Vec<[OnceLock<Glyph>; SIZES]>,
}

static FONT: LazyLock<Font> = LazyLock::new(|| {
    let face = FontRef::new(epaint_default_fonts::UBUNTU_LIGHT).expect("the built-in font is sound");
    let mut glyph_ids = Vec::new();
    for (character, id) in face.charmap().mappings() {
        glyph_ids.resize(glyph_ids.len().max(character as usize + 1), 0);
        glyph_ids[character as usize] = id.to_u32() as u16;
    }
    let glyphs = (0..=glyph_ids.iter().copied().max().unwrap_or(0)).map(|_| Default::default()).collect();
    Font { face, glyph_ids, glyphs }
});

/// The function that gives each character's glyph, smooth at `em` pixels to the em. One that the font lacks is a box.
pub(super) fn glyphs(em: f64) -> impl Fn(char) -> &'static Glyph + Copy {
    let (font, size) = (&*FONT, (0..SIZES - 1).filter(|size| em > f64::from(16 << (2 * size))).count());
    move |character| {
        let id = font.glyph_ids.get(character as usize).copied().unwrap_or(0);
        let load = || load(&font.face, id.into(), CHORD_TOLERANCE / f64::from(16 << (2 * size)));
        font.glyphs[usize::from(id)][size].get_or_init(load)
    }
}

fn load(font: &FontRef<'_>, id: GlyphId, tolerance: f64) -> Glyph {
    let (size, location) = (Size::unscaled(), LocationRef::default());
    let em = f64::from(font.metrics(size, location).units_per_em);
    let mut pen = Flattener { rings: Vec::new(), tolerance: tolerance * em };
    let drawn = font.outline_glyphs().get(id).and_then(|outline| outline.draw((size, location), &mut pen).ok());
    let rings = pen.rings.into_iter().map(|ring| ring.into_iter().map(|point| point / em).collect()).collect();
    let polygon = drawn.and_then(|_| Polygon::from_rings(rings).ok());
    Glyph {
        polygon: polygon
            .and_then(|thin| Polygon::from_oriented_rings(thin.rings().iter().map(|r| embolden(r)).collect()).ok()),
        advance: f64::from(font.glyph_metrics(size, location).advance_width(id).unwrap_or(0.0)) / em + EMBOLDEN,
    }
}

/// Moves each edge of a ring to its left, which in a TrueType glyph is away from the ink.
fn embolden(ring: &[DVec2]) -> Vec<DVec2> {
    let corner = |index: usize| {
        let [before, at, after] = [ring.len() - 1, 0, 1].map(|step| ring[(index + step) % ring.len()]);
        let mean = ((at - before).normalize() + (after - at).normalize()).perp() / 2.0;
        at + mean * (EMBOLDEN / mean.length_squared().max(0.25))
    };
    (0..ring.len()).map(corner).collect()
}

/// Turns a glyph's curves into chords.
struct Flattener {
    rings: Vec<Vec<DVec2>>,
    tolerance: f64,
}

impl Flattener {
    fn last(&self) -> DVec2 {
        self.rings.last().and_then(|ring| ring.last()).copied().unwrap_or_default()
    }

    /// Adds a cubic Bézier curve, in as many chords as Wang's bound asks for.
    fn cubic(&mut self, b: DVec2, c: DVec2, d: DVec2) {
        let a = self.last();
        let bend = (a - 2.0 * b + c).length().max((b - 2.0 * c + d).length());
        let chords = (0.75 * bend / self.tolerance).sqrt().ceil().max(1.0);
        let at = |t: f64| a.lerp(b, t).lerp(b.lerp(c, t), t).lerp(b.lerp(c, t).lerp(c.lerp(d, t), t), t);
        if let Some(ring) = self.rings.last_mut() {
            ring.extend((1..chords as u32).map(|step| at(f64::from(step) / chords)).chain([d]));
        }
    }
}

fn point(x: f32, y: f32) -> DVec2 {
    dvec2(x.into(), y.into())
}

impl OutlinePen for Flattener {
    fn move_to(&mut self, x: f32, y: f32) {
        self.rings.push(vec![point(x, y)]);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        if let Some(ring) = self.rings.last_mut() {
            ring.push(point(x, y));
        }
    }

    fn quad_to(&mut self, cx: f32, cy: f32, x: f32, y: f32) {
        let (control, end) = (point(cx, cy), point(x, y));
        self.cubic(self.last().lerp(control, 2.0 / 3.0), end.lerp(control, 2.0 / 3.0), end);
    }

    fn curve_to(&mut self, cx0: f32, cy0: f32, cx1: f32, cy1: f32, x: f32, y: f32) {
        self.cubic(point(cx0, cy0), point(cx1, cy1), point(x, y));
    }

    fn close(&mut self) {}
}
