// What every shader shares. Positions are in the picture's pixels, y down. A box is a vec4f of its sides: left, top,
// right and bottom.
//
// A file in geometry/ defines one kind, for both draw paths:
//
//   fn NAME_vertex(Instance, vertex) -> vec2f     a corner of the quads that the rasteriser fills
//   fn NAME_coverage(Instance, Pixel) -> f32      the fraction of any pixel that the shape covers
//
// A file in brushes/ defines one brush:
//
//   fn NAME_colour(Brush, colour, point) -> vec4f  the colour at a point in the brush's coordinates
//
// `gpu::shader` joins these files, and writes `vertex_of`, `coverage_of` and `colour_of`, which choose among the kinds
// that one pipeline holds. `instanced.wgsl` or `tiled.wgsl` calls those, and defines `data`,
// `bitmap_at` and `inside_picture`.
//
// Nothing is interpolated: shading starts from the pixel's own position. Interpolated coordinates would carry the
// rasteriser's rounding of the vertices.

struct Instance {
    // The geometry's fields, in order.
    head: vec4f,
    tail: vec2f,
    // The same words and the next two, for a mask.
    bits: array<vec4u, 2>,
    // sRGB with straight alpha, from 0 to 1.
    colour: vec4f,
    kind: u32,
    brush: u32,
    // The index of its first texel of data.
    data: u32,
}

struct Pixel {
    sides: vec4f,
    // Its column and row in its tile of 8 by 4.
    in_tile: vec2u,
    // An x at or a little past its right side, which all pixels of a tile share.
    limit: f32,
}

struct Brush {
    // The linear map from pixels to the brush's coordinates, and the pixel position of their origin.
    axes: mat2x2f,
    origin: vec2f,
    head: vec2f,
    tail: vec4f,
    // Where the data holds it.
    index: u32,
    // In a tile, a bitmap's pixel.
    pixel: u32,
}

// Whether a brush's axes may be turned. If not, a tile shares the work that depends on one row or one column.
override TURNED_BRUSHES: bool = true;

// How much further than to their centres a slanted quad must reach to hold all the samples of pixels.
override SAMPLE_REACH: f32 = 0.0;

const OUTWARDS = vec4f(-1.0, -1.0, 1.0, 1.0);

fn middle(sides: vec4f) -> vec2f {
    return sides.xy + 0.5;
}

fn brush_at(index: u32) -> Brush {
    let axes = bitcast<vec4f>(data(index));
    let second = bitcast<vec4f>(data(index + 1));
    return Brush(mat2x2f(axes.xy, axes.zw), second.xy, second.zw, bitcast<vec4f>(data(index + 2)), index, 0);
}

fn to_brush(brush: Brush, position: vec2f) -> vec2f {
    let offset = position - brush.origin;
    return select(offset * vec2f(brush.axes[0].x, brush.axes[1].y), brush.axes * offset, TURNED_BRUSHES);
}

// How many pixels a unit of the brush's coordinates spans.
fn brush_scale(brush: Brush) -> f32 {
    return inverseSqrt(abs(determinant(brush.axes)));
}

// The corners of the square -1..1, in the order of a triangle strip.
fn strip_corner(vertex: u32) -> vec2f {
    return vec2f(f32(vertex & 1), f32((vertex >> 1) & 1)) * 2.0 - 1.0;
}

// A corner of the pixels that a box touches.
fn box_corner(sides: vec4f, vertex: u32) -> vec2f {
    return inside_picture(select(floor(sides.xy), ceil(sides.zw), strip_corner(vertex) > vec2f(0.0)));
}

// One of the 16 corners of four disjoint rectangles: the top, bottom, left and right of the border between two boxes.
// If the inner box holds no whole pixel, the bottom rectangle is the entire outer box.
fn border_corner(outer: vec4f, inner: vec4f, vertex: u32) -> vec2f {
    let outer_pixels = vec4f(floor(outer.xy), ceil(outer.zw));
    let inner_pixels = vec4f(ceil(inner.xy), floor(inner.zw));
    let hole = select(outer_pixels.xyxy, inner_pixels, all(inner_pixels.xy < inner_pixels.zw));
    let side = vertex / 4;
    let row = select(vec4f(outer_pixels.xyz, hole.y), vec4f(outer_pixels.x, hole.w, outer_pixels.zw), side == 1);
    let column = select(vec4f(outer_pixels.x, hole.yxw), vec4f(hole.zy, outer_pixels.z, hole.w), side == 3);
    return box_corner(select(row, column, side >= 2), vertex);
}
