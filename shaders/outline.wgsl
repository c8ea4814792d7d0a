// An outline is an outer box less an inner one.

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

@vertex
fn vertex(in: Instance, @builtin(vertex_index) vertex: u32) -> Fragment {
    let spread = vec4f(-0.5, -0.5, 0.5, 0.5) * in.width;
    let outer = in.sides + spread;
    let shrunk = in.sides - spread;
    let inner = vec4f(shrunk.xy, max(shrunk.xy, shrunk.zw));
    return Fragment(frame_corner(outer, inner, vertex), outer, inner, premultiplied(in.colour));
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4f {
    return in.colour * (box_coverage(in.outer, in.pixel.xy) - box_coverage(in.inner, in.pixel.xy));
}
