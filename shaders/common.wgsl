// What every shader shares. Positions are in the picture's pixels, y down. A box, and so a pixel,
// is its sides: left, top, right and bottom.
//
// A file in shapes/ defines one kind, for both ways of drawing:
//
//   struct Instance             what the canvas wrote
//   struct Shape                the same, made ready for shading, with a vertex of its cover
//   fn place(Instance, vertex)  from one to the other
//   fn shade(Shape, pixel)      its `Paint` on any pixel
//
// A shape's values are flat, and are measured from the pixel's own position. Interpolated
// coordinates would carry the rasteriser's rounding of the vertices.

// An sRGB colour with straight alpha, and the share of the pixel that it covers: all from 0 to 1.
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

// A corner of a strip over the pixels that a box touches, cut to the picture.
fn box_corner(low: vec2f, high: vec2f, vertex: u32) -> vec2f {
    return clamp(select(floor(low), ceil(high), strip_corner(vertex) > vec2f(0.0)), vec2f(0.0), picture.size);
}

// The same for a box that reaches so far each way from its centre, in clip space.
fn around(centre: vec2f, reach: vec2f, vertex: u32) -> vec4f {
    return to_clip(box_corner(centre - reach, centre + reach, vertex));
}

// One of 24 vertices, in clip space, of four rectangles that share no pixel: the top, bottom, left
// and right of the frame between two boxes. If the inner box holds no whole pixel, the bottom is all of it.
fn frame_corner(outer: vec4f, inner: vec4f, vertex: u32) -> vec4f {
    let frame = vec4f(floor(outer.xy), ceil(outer.zw));
    let clear = vec4f(ceil(inner.xy), floor(inner.zw));
    let hole = select(frame.xyxy, clear, all(clear.xy < clear.zw));
    let side = vertex / 6;
    let row = select(vec4f(frame.xyz, hole.y), vec4f(frame.x, hole.w, frame.zw), side == 1);
    let column = select(vec4f(frame.x, hole.yxw), vec4f(hole.zy, frame.z, hole.w), side == 3);
    let pixels = select(row, column, side >= 2);
    // A side's vertices are the strip corners 0, 1, 2 and 2, 1, 3: the digits of this number.
    return to_clip(box_corner(pixels.xy, pixels.zw, (0x312210u >> (vertex % 6 * 4)) & 3));
}
