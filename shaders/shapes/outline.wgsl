// An outline is an outer box minus an inner one.

struct Instance {
    @location(0) sides: vec4f,
    @location(1) width: f32,
    @location(2) colour: vec4f,
}

struct Shape {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat, either) outer: vec4f,
    @location(1) @interpolate(flat, either) inner: vec4f,
    @location(2) @interpolate(flat, either) colour: vec4f,
}

fn place(in: Instance, vertex: u32) -> Shape {
    let spread = vec4f(-0.5, -0.5, 0.5, 0.5) * in.width;
    let outer = in.sides + spread;
    let shrunk = in.sides - spread;
    let inner = vec4f(shrunk.xy, max(shrunk.xy, shrunk.zw));
    return Shape(frame_corner(outer, inner, vertex), outer, inner, in.colour);
}

fn shade(in: Shape, pixel: vec4f) -> Paint {
    return Paint(in.colour, box_coverage(in.outer, pixel) - box_coverage(in.inner, pixel));
}
