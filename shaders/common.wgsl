// What every shader shares. Positions are in the picture's pixels, y down.
//
// Shapes reach the fragment stage as flat values, and are measured from the pixel's own position.
// Interpolated coordinates would carry the rasteriser's rounding of the vertices.

// Whether the target encodes what is written to it as sRGB.
override SRGB_TARGET: bool;

// Whether a polygon may have more points than its shader holds at once.
override LONG_CHAINS: bool;

// The picture's size, in xy.
@group(0) @binding(0) var<uniform> picture: vec4f;

fn to_clip(pixel: vec2f) -> vec4f {
    return vec4f(pixel * (vec2f(2.0, -2.0) / picture.xy) + vec2f(-1.0, 1.0), 0.0, 1.0);
}

// The corners of the square -1..1, in the order of a triangle strip.
fn strip_corner(vertex: u32) -> vec2f {
    return vec2f(f32(vertex & 1), f32(vertex >> 1)) * 2.0 - 1.0;
}

// A corner of a strip over the pixels that a box touches, cut to the picture.
fn box_corner(low: vec2f, high: vec2f, vertex: u32) -> vec2f {
    return clamp(select(floor(low), ceil(high), strip_corner(vertex) > vec2f(0.0)), vec2f(0.0), picture.xy);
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

// An sRGB colour with straight alpha, as the target blends it.
fn premultiplied(colour: vec4f) -> vec4f {
    var rgb = colour.rgb;
    if SRGB_TARGET {
        rgb = select(pow((rgb + 0.055) / 1.055, vec3f(2.4)), rgb / 12.92, rgb <= vec3f(0.04045));
    }
    return vec4f(rgb * colour.a, colour.a);
}
