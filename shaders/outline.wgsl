// An outline is an outer box less an inner one. Only the frame of pixels between the two is drawn,
// as four rectangles that share no pixel.

struct Instance {
    @location(0) sides: vec4f,
    @location(1) width: f32,
    @location(2) colour: vec4f,
}

struct Fragment {
    @builtin(position) pixel: vec4f,
    @location(0) @interpolate(flat, either) outer: vec4f,
    @location(1) @interpolate(flat, either) inner: vec4f,
    @location(2) @interpolate(flat, either) colour: vec4f,
}

// The pixels of the frame's top, bottom, left or right side. With no hole, the bottom has them all.
fn frame_side(outer: vec4f, inner: vec4f, side: u32) -> vec4f {
    let frame = vec4f(floor(outer.xy), ceil(outer.zw));
    let clear = vec4f(ceil(inner.xy), floor(inner.zw));
    let hole = select(frame.xyxy, clear, all(clear.xy < clear.zw));
    let row = select(vec4f(frame.xyz, hole.y), vec4f(frame.x, hole.w, frame.zw), side == 1);
    let column = select(vec4f(frame.x, hole.yxw), vec4f(hole.zy, frame.z, hole.w), side == 3);
    return select(row, column, side >= 2);
}

@vertex
fn vertex(in: Instance, @builtin(vertex_index) vertex: u32) -> Fragment {
    let spread = vec4f(-0.5, -0.5, 0.5, 0.5) * in.width;
    let outer = in.sides + spread;
    let shrunk = in.sides - spread;
    let inner = vec4f(shrunk.xy, max(shrunk.xy, shrunk.zw));
    // A side's six vertices are the strip corners 0, 1, 2 and 2, 1, 3: the digits of this number.
    let corner = (0x312210u >> (vertex % 6 * 4)) & 3;
    let pixels = frame_side(outer, inner, vertex / 6);
    return Fragment(to_clip(box_corner(pixels.xy, pixels.zw, corner)), outer, inner, premultiplied(in.colour));
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4f {
    return in.colour * (box_coverage(in.outer, in.pixel.xy) - box_coverage(in.inner, in.pixel.xy));
}
