// An outer disc less an inner one: their centre, their mean radius, and half the width between them.

fn ring_radii(in: Instance) -> vec2f {
    return vec2f(in.head.z + in.head.w, max(in.head.z - in.head.w, 0.0));
}

fn ring_vertex(in: Instance, vertex: u32) -> vec2f {
    // The largest square in the hole needs no drawing.
    let radii = ring_radii(in);
    return border_corner(in.head.xyxy + OUTWARDS * radii.x, in.head.xyxy + OUTWARDS * 0.707 * radii.y, vertex);
}

fn ring_coverage(in: Instance, pixel: Pixel) -> f32 {
    let sides = pixel.sides - in.head.xyxy;
    let radii = ring_radii(in);
    return max(disc_of_any_size(sides, radii.x) - disc_of_any_size(sides, radii.y), 0.0);
}
