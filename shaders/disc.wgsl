struct Instance {
    @location(0) disc: vec3f,
    @location(1) colour: vec4f,
}

struct Fragment {
    @builtin(position) pixel: vec4f,
    // Centre, radius and 1 / radius.
    @location(0) @interpolate(flat, either) disc: vec4f,
    @location(1) @interpolate(flat, either) colour: vec4f,
}

@vertex
fn vertex(in: Instance, @builtin(vertex_index) vertex: u32) -> Fragment {
    let corner = around(in.disc.xy, in.disc.zz, vertex);
    return Fragment(corner, vec4f(in.disc, 1.0 / max(in.disc.z, 1e-6)), premultiplied(in.colour));
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4f {
    return in.colour * disc_coverage(in.pixel.xy - in.disc.xy, in.disc.z, in.disc.w);
}
