// A filled ellipse, stored as an axis-aligned one with a shear.

struct Instance {
    @location(0) centre: vec2f,
    // The radii, the shear, and whether x and y are swapped.
    @location(1) form: vec4f,
    @location(2) colour: vec4f,
}

struct Shape {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat, either) centre: vec2f,
    @location(1) @interpolate(flat, either) form: vec4f,
    @location(2) @interpolate(flat, either) colour: vec4f,
}

fn swap_if(swapped: f32, v: vec2f) -> vec2f {
    return select(v, v.yx, swapped > 0.5);
}

fn place(in: Instance, vertex: u32) -> Shape {
    let unsheared = strip_corner(vertex) * (in.form.xy + vec2f(1.0, 0.5));
    let corner = in.centre + swap_if(in.form.w, vec2f(unsheared.x + in.form.z * unsheared.y, unsheared.y));
    let form = vec4f(max(in.form.xy, vec2f(1e-6)), in.form.zw);
    return Shape(to_clip(corner), in.centre, form, in.colour);
}

fn shade(in: Shape, pixel: vec4f) -> Paint {
    return Paint(in.colour, ellipse_coverage(swap_if(in.form.w, middle(pixel) - in.centre), in.form.xy, in.form.z));
}
