// A patch is 8 rows of 8 pixels. A row is a number of 8 octal digits, which an f32 holds exactly.

struct Instance {
    @location(0) corner: vec2f,
    @location(1) upper: vec4f,
    @location(2) lower: vec4f,
    @location(3) colour: vec4f,
}

struct Fragment {
    @builtin(position) pixel: vec4f,
    @location(0) @interpolate(flat, either) corner: vec2f,
    @location(1) @interpolate(flat, either) upper: vec4f,
    @location(2) @interpolate(flat, either) lower: vec4f,
    @location(3) @interpolate(flat, either) colour: vec4f,
}

@vertex
fn vertex(in: Instance, @builtin(vertex_index) vertex: u32) -> Fragment {
    let pixel = to_clip(box_corner(in.corner, in.corner + 8.0, vertex));
    return Fragment(pixel, in.corner, in.upper, in.lower, premultiplied(in.colour));
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4f {
    let at = vec2i(in.pixel.xy - in.corner);
    let four = select(in.upper, in.lower, (at.y & 4) != 0);
    let two = select(four.xy, four.zw, (at.y & 2) != 0);
    let row = i32(select(two.x, two.y, (at.y & 1) != 0));
    return in.colour * (f32((row >> u32(3 * at.x)) & 7) / 7.0);
}
