//! Draws the table: cloth, rails, cushions, pockets and sights.

use crate::canvas::{Canvas, FilledPolygon, Finish, Layer, Slab};
use crate::geom::{Colour, Polygon, Rect};
use crate::physics::{Cushion, Pocket, Table};
use glam::{DMat3, DVec2, dvec2};
use std::f64::consts::TAU;

const WOOD: Colour = Colour::hex(0x6b3d22);
const LEATHER: Colour = Colour::hex(0x1d1714);
const PEARL: Colour = Colour::hex(0xe9e1cc);

/// The width of the wooden rail, as a multiple of the cushion depth.
const RAIL_WIDTH: f64 = 1.9;

/// The number of line segments in a full circle of a pocket's rim.
const RIM_SEGMENTS: u32 = 256;

/// The table's shapes, built once.
#[derive(Clone, Debug)]
pub struct TableGeometry {
    bounds: Rect,
    layer: Layer,
}

/// The shapes while they are gathered. The polygons go over the slabs.
#[derive(Default)]
struct Shapes {
    slabs: Vec<Slab>,
    polygons: Vec<FilledPolygon>,
}

impl TableGeometry {
    pub fn new(table: &Table, cloth: Colour) -> Self {
        let (surface, depth) = (Rect::spanning(DVec2::ZERO, table.size()), table.cushion_depth());
        let (bed, rail) = (surface.grown(depth), RAIL_WIDTH * depth);
        let (bounds, mut shapes) = (bed.grown(rail), Shapes::default());
        let weave = table.size().max_element() / 900.0;
        shapes.add_slab(bed.grown(rail / 8.0), 0.0, Finish::Cloth { weave }, cloth);
        table.cushions().iter().for_each(|cushion| shapes.add_cushion(cushion, depth, cloth));
        shapes.add_slab(bounds, 0.9 * rail, Finish::Wood { rail }, WOOD);
        shapes.add_sights(surface, depth + 0.45 * rail, 0.11 * rail, table.pockets());
        for pocket in table.pockets() {
            shapes.add_pocket(pocket, table.has_jaws().then_some(bed));
        }
        let mut layer = Layer::from_iter(shapes.slabs);
        layer.push(shapes.polygons);
        Self { bounds, layer }
    }

    /// The outside of the rails.
    pub fn bounds(&self) -> Rect {
        self.bounds
    }

    pub fn paint(&self, canvas: &mut Canvas) {
        canvas.layer(&self.layer);
    }
}

impl Shapes {
    fn add_slab(&mut self, rect: Rect, rounding: f64, finish: Finish, colour: Colour) {
        self.slabs.push(Slab { rect, rounding, finish, colour });
    }

    fn add_polygon(&mut self, outline: impl IntoIterator<Item = DVec2>, colour: Colour) {
        self.polygons.extend(Polygon::new(outline).map(|polygon| FilledPolygon {
            polygon,
            world_from_polygon: DMat3::IDENTITY,
            colour,
        }));
    }

    fn add_cushion(&mut self, &Cushion { outline }: &Cushion, depth: f64, cloth: Colour) {
        let [back, start, end, far_back] = outline;
        let shadow = Rect::spanning(start, end).grown(0.08 * depth);
        self.add_slab(shadow, 0.0, Finish::Soft { blur: 0.4 * depth }, Colour::BLACK.with_alpha(130));
        // The outline with its jaws and nose moved in by a fraction of its depth, or out by a negative one.
        let along = (end - start).normalize() * depth;
        let inset = |fraction: f64| {
            let [first, second] = [start - back, end - far_back].map(|jaw| along * (jaw.length() / depth * fraction));
            [back + first, start.lerp(back, fraction) + first, end.lerp(far_back, fraction) - second, far_back - second]
        };
        for fraction in [-0.14, -0.07] {
            self.add_polygon(inset(fraction), Colour::BLACK.with_alpha(38));
        }
        self.add_polygon(outline, cloth.mix(Colour::WHITE.with_alpha(cloth.a), 0.07));
        self.add_polygon(inset(0.1), cloth.mix(Colour::BLACK.with_alpha(cloth.a), 0.1));
        self.add_polygon(
            [back, back.lerp(start, 0.12), far_back.lerp(end, 0.12), far_back],
            Colour::BLACK.with_alpha(64),
        );
    }

    /// The sights: diamonds that divide the long rails into eight and the short rails into four.
    fn add_sights(&mut self, surface: Rect, distance: f64, size: f64, pockets: &[Pocket]) {
        let corners = surface.corners();
        for (from, to) in (0..4).map(|side| (corners[side], corners[(side + 1) % 4])) {
            let (along, parts) =
                ((to - from).normalize(), if from.distance(to) < surface.size().max_element() { 4 } else { 8 });
            for part in 1..parts {
                let at = from.lerp(to, f64::from(part) / f64::from(parts)) - along.perp() * distance;
                if pockets.iter().all(|pocket| pocket.centre.distance(at) > 1.2 * pocket.radius + size) {
                    let tips = [dvec2(0.7, 0.0), dvec2(0.0, 1.2), dvec2(-0.7, 0.0), dvec2(0.0, -1.2)];
                    self.add_polygon(tips.map(|tip| at + along.rotate(tip) * size), PEARL);
                }
            }
        }
    }

    /// Adds a pocket. A pocket with jaws has a leather rim where it cuts the rail, which starts at the edge of `bed`.
    fn add_pocket(&mut self, &Pocket { centre, radius }: &Pocket, bed: Option<Rect>) {
        let circle = |fraction: f64| Rect::around(centre, DVec2::splat(radius * fraction));
        self.add_slab(circle(1.02), radius * 1.02, Finish::Soft { blur: 0.12 * radius }, Colour::BLACK.with_alpha(110));
        self.add_slab(circle(1.0), radius, Finish::Flat, Colour::hex(0x15161a));
        self.add_slab(circle(0.72), radius, Finish::Soft { blur: 0.28 * radius }, Colour::hex(0x020203));
        let Some(bed) = bed else {
            // A pocket without jaws does not cut the cushions, so it is drawn over them.
            let corner =
                |segment| centre + DVec2::from_angle(f64::from(segment) * TAU / f64::from(RIM_SEGMENTS)) * radius;
            return self.add_polygon((0..RIM_SEGMENTS).map(corner), Colour::hex(0x020203).with_alpha(225));
        };
        // Each arc starts on the side that faces the table, so what lies outside the bed is contiguous.
        let inwards = (bed.centre() - centre).normalize_or(DVec2::X);
        let arc = |fraction: f64| {
            let turned =
                move |segment| DVec2::from_angle(f64::from(segment) * TAU / f64::from(RIM_SEGMENTS)).rotate(inwards);
            (0..RIM_SEGMENTS)
                .map(move |segment| centre + turned(segment) * radius * fraction)
                .filter(|&at| !bed.contains_point(at))
        };
        self.add_polygon(arc(0.99).chain(arc(1.17).rev()), LEATHER);
        self.add_polygon(arc(1.08).chain(arc(1.12).rev()), LEATHER.mix(Colour::WHITE, 0.095));
    }
}
