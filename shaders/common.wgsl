// Code that every shader shares. Positions are in the picture's pixels, y down. A box, including a pixel, is a vec4f of
// its sides: left, top, right and bottom.
//
// A file in shapes/ defines one kind, for both draw paths:
//
//   struct Instance             the instance data that the canvas wrote
//   struct Shape                that data prepared for shading, with one vertex of its bounding quads
//   fn place(Instance, vertex)  the vertex stage, from the first struct to the second
//   fn shade(Shape, pixel)      the fragment stage, which returns the `Paint` of any pixel
//
// A shape's values are not interpolated, and shading starts from the pixel's own position. Interpolated coordinates
// would carry the rasteriser's rounding of the vertices.

// An sRGB colour with straight alpha, and the fraction of the pixel that it covers: all from 0 to 1.
struct Paint {
    colour: vec4f,
    coverage: f32,
}

fn middle(pixel: vec4f) -> vec2f {
    return pixel.xy + 0.5;
}

fn to_clip(pixel: vec2f) -> vec4f {
    return vec4f(pixel * (vec2f(2.0, -2.0) / picture.size) + vec2f(-1.0, 1.0), 0.0, 1.0);
}

// The corners of the square -1..1, in the order of a triangle strip.
fn strip_corner(vertex: u32) -> vec2f {
    return vec2f(f32(vertex & 1), f32(vertex >> 1)) * 2.0 - 1.0;
}

// A corner of a strip over the pixels that a box touches, clamped to the picture.
fn box_corner(low: vec2f, high: vec2f, vertex: u32) -> vec2f {
    return clamp(select(floor(low), ceil(high), strip_corner(vertex) > vec2f(0.0)), vec2f(0.0), picture.size);
}

// `box_corner` for a box given by its centre and half size, in clip space.
fn around(centre: vec2f, half_size: vec2f, vertex: u32) -> vec4f {
    return to_clip(box_corner(centre - half_size, centre + half_size, vertex));
}

// One of the 24 clip-space vertices of four disjoint rectangles: the top, bottom, left and right of the border between
// two boxes. If the inner box holds no whole pixel, the bottom rectangle is the entire outer box.
fn frame_corner(outer: vec4f, inner: vec4f, vertex: u32) -> vec4f {
    let outer_pixels = vec4f(floor(outer.xy), ceil(outer.zw));
    let inner_pixels = vec4f(ceil(inner.xy), floor(inner.zw));
    let hole = select(outer_pixels.xyxy, inner_pixels, all(inner_pixels.xy < inner_pixels.zw));
    let side = vertex / 6;
    let row = select(vec4f(outer_pixels.xyz, hole.y), vec4f(outer_pixels.x, hole.w, outer_pixels.zw), side == 1);
    let column = select(vec4f(outer_pixels.x, hole.yxw), vec4f(hole.zy, outer_pixels.z, hole.w), side == 3);
    let pixels = select(row, column, side >= 2);
    // A side's vertices are the strip corners 0, 1, 2 and 2, 1, 3: the digits of this number.
    return to_clip(box_corner(pixels.xy, pixels.zw, (0x312210u >> (vertex % 6 * 4)) & 3));
}
