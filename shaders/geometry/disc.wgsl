// A filled circle: its centre, and two lengths whose sum is its radius.

fn disc_vertex(in: Instance, vertex: u32) -> vec2f {
    return box_corner(in.head.xyxy + OUTWARDS * (in.head.z + in.head.w), vertex);
}

fn disc_coverage(in: Instance, pixel: Pixel) -> f32 {
    return disc_of_any_size(pixel.sides - in.head.xyxy, in.head.z + in.head.w);
}

// In a tile, it is its centre and its radius, and the kind says which formula suits it.

fn small_disc_coverage(in: Instance, pixel: Pixel) -> f32 {
    return disc_by_area(pixel.sides - in.head.xyxy, in.head.z);
}

fn large_disc_coverage(in: Instance, pixel: Pixel) -> f32 {
    return disc_by_distance(pixel.sides - in.head.xyxy, in.head.z);
}
