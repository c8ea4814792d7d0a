// A ring is an outer disc minus an inner one.

struct Instance {
    // Centre, and the outer and inner radius.
    @location(0) ring: vec4f,
    @location(1) colour: vec4f,
}

struct Shape {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat, either) ring: vec4f,
    @location(1) @interpolate(flat, either) colour: vec4f,
}

fn place(in: Instance, vertex: u32) -> Shape {
    // The largest square in the hole needs no drawing.
    let square = vec4f(-1.0, -1.0, 1.0, 1.0);
    let corner = frame_corner(in.ring.xyxy + square * in.ring.z, in.ring.xyxy + square * 0.707 * in.ring.w, vertex);
    return Shape(corner, in.ring, in.colour);
}

fn shade(in: Shape, pixel: vec4f) -> Paint {
    let offset = pixel - in.ring.xyxy;
    let inverse = 1.0 / max(in.ring.zw, vec2f(1e-6));
    return Paint(in.colour, max(disc_coverage(offset, in.ring.z, inverse.x) - disc_coverage(offset, in.ring.w, inverse.y), 0.0));
}
