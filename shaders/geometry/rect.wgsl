// A filled, axis-aligned rectangle: its sides, and the least width and height that it is drawn with.

// With a least size, it is moved to whole pixels along each axis that is shorter than this.
const SNAPPED_SIZE = 4.0;

fn rect_sides(in: Instance) -> vec4f {
    let size = in.head.zwzw - in.head.xyxy;
    let grown = in.head + max(max(in.tail.x, 1.0) - size, vec4f(0.0)) * (0.5 * OUTWARDS);
    // The nudge keeps two sides that both lie on a half from rounding to one line.
    return select(in.head, select(grown, round(grown + OUTWARDS * 1e-3), size < vec4f(SNAPPED_SIZE)), in.tail.x > 0.0);
}

fn rect_vertex(in: Instance, vertex: u32) -> vec2f {
    return box_corner(rect_sides(in), vertex);
}

fn rect_coverage(in: Instance, pixel: Pixel) -> f32 {
    return box_overlap(rect_sides(in), pixel.sides);
}

// In a tile, it is its sides alone.
fn box_coverage(in: Instance, pixel: Pixel) -> f32 {
    return box_overlap(in.head, pixel.sides);
}
