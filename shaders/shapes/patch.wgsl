// A patch is 8 rows of 8 pixels. A row is a number of 8 octal digits, which an f32 holds exactly.

struct Instance {
    @location(0) corner: vec2f,
    @location(1) upper: vec4f,
    @location(2) lower: vec4f,
    @location(3) colour: vec4f,
}

struct Shape {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat, either) corner: vec2f,
    @location(1) @interpolate(flat, either) upper: vec4f,
    @location(2) @interpolate(flat, either) lower: vec4f,
    @location(3) @interpolate(flat, either) colour: vec4f,
}

fn place(in: Instance, vertex: u32) -> Shape {
    let position = to_clip(box_corner(in.corner, in.corner + 8.0, vertex));
    return Shape(position, in.corner, in.upper, in.lower, in.colour);
}

fn shade(in: Shape, pixel: vec4f) -> Paint {
    let texel = vec2i(pixel.xy - in.corner);
    let four_rows = select(in.upper, in.lower, (texel.y & 4) != 0);
    let two_rows = select(four_rows.xy, four_rows.zw, (texel.y & 2) != 0);
    let within = (texel >> vec2(3u)) == vec2(0);
    let row = select(0, i32(select(two_rows.x, two_rows.y, (texel.y & 1) != 0)), within.y);
    return Paint(in.colour, f32((row >> u32(3 * texel.x)) & select(0, 7, within.x)) * (1.0 / 7.0));
}
