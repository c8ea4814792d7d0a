// A filled circle.

struct Instance {
    @location(0) disc: vec3f,
    @location(1) colour: vec4f,
}

struct Shape {
    @builtin(position) position: vec4f,
    // Centre, radius and 1 / radius.
    @location(0) @interpolate(flat, either) disc: vec4f,
    @location(1) @interpolate(flat, either) colour: vec4f,
}

fn place(in: Instance, vertex: u32) -> Shape {
    let corner = around(in.disc.xy, in.disc.zz, vertex);
    return Shape(corner, vec4f(in.disc, 1.0 / max(in.disc.z, 1e-6)), in.colour);
}

fn shade(in: Shape, pixel: vec4f) -> Paint {
    return Paint(in.colour, disc_coverage(pixel - in.disc.xyxy, in.disc.z, in.disc.w));
}
