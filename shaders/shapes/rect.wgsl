// A filled, axis-aligned rectangle.

struct Instance {
    @location(0) sides: vec4f,
    @location(1) colour: vec4f,
}

struct Shape {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat, either) sides: vec4f,
    @location(1) @interpolate(flat, either) colour: vec4f,
}

fn place(in: Instance, vertex: u32) -> Shape {
    return Shape(to_clip(box_corner(in.sides.xy, in.sides.zw, vertex)), in.sides, in.colour);
}

fn shade(in: Shape, pixel: vec4f) -> Paint {
    return Paint(in.colour, box_coverage(in.sides, pixel));
}
