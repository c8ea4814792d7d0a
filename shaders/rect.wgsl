struct Instance {
    @location(0) sides: vec4f,
    @location(1) colour: vec4f,
}

struct Fragment {
    @builtin(position) pixel: vec4f,
    @location(0) @interpolate(flat, either) sides: vec4f,
    @location(1) @interpolate(flat, either) colour: vec4f,
}

@vertex
fn vertex(in: Instance, @builtin(vertex_index) vertex: u32) -> Fragment {
    return Fragment(to_clip(box_corner(in.sides.xy, in.sides.zw, vertex)), in.sides, premultiplied(in.colour));
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4f {
    return in.colour * box_coverage(in.sides, in.pixel.xy);
}
