struct Instance {
    @location(0) centre: vec2f,
    // The radii, the shear, and whether x and y are swapped.
    @location(1) form: vec4f,
    @location(2) colour: vec4f,
}

struct Fragment {
    @builtin(position) pixel: vec4f,
    @location(0) @interpolate(flat, either) centre: vec2f,
    @location(1) @interpolate(flat, either) form: vec4f,
    @location(2) @interpolate(flat, either) colour: vec4f,
}

fn swap_if(swapped: f32, v: vec2f) -> vec2f {
    return select(v, v.yx, swapped > 0.5);
}

@vertex
fn vertex(in: Instance, @builtin(vertex_index) vertex: u32) -> Fragment {
    let upright = strip_corner(vertex) * (in.form.xy + vec2f(1.0, 0.5));
    let corner = in.centre + swap_if(in.form.w, vec2f(upright.x + in.form.z * upright.y, upright.y));
    let form = vec4f(max(in.form.xy, vec2f(1e-6)), in.form.zw);
    return Fragment(to_clip(corner), in.centre, form, premultiplied(in.colour));
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4f {
    return in.colour * ellipse_coverage(swap_if(in.form.w, in.pixel.xy - in.centre), in.form.xy, in.form.z);
}
