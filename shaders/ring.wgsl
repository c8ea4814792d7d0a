// A ring is an outer disc less an inner one.

struct Instance {
    // Centre, and the outer and inner radius.
    @location(0) ring: vec4f,
    @location(1) colour: vec4f,
}

struct Fragment {
    @builtin(position) pixel: vec4f,
    @location(0) @interpolate(flat, either) ring: vec4f,
    @location(1) @interpolate(flat, either) colour: vec4f,
}

@vertex
fn vertex(in: Instance, @builtin(vertex_index) vertex: u32) -> Fragment {
    // The largest square in the hole needs no drawing.
    let square = vec4f(-1.0, -1.0, 1.0, 1.0);
    let corner = frame_corner(in.ring.xyxy + square * in.ring.z, in.ring.xyxy + square * 0.707 * in.ring.w, vertex);
    return Fragment(corner, in.ring, premultiplied(in.colour));
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4f {
    let offset = in.pixel.xy - in.ring.xy;
    let inverse = 1.0 / max(in.ring.zw, vec2f(1e-6));
    return in.colour * saturate(disc_coverage(offset, in.ring.z, inverse.x) - disc_coverage(offset, in.ring.w, inverse.y));
}
