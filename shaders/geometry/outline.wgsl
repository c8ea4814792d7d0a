// An outer box less an inner one: the sides between them, and half the stroke's width.

fn outline_hole(in: Instance) -> vec4f {
    let shrunk = in.head - OUTWARDS * in.tail.x;
    return vec4f(shrunk.xy, max(shrunk.xy, shrunk.zw));
}

fn outline_vertex(in: Instance, vertex: u32) -> vec2f {
    return border_corner(in.head + OUTWARDS * in.tail.x, outline_hole(in), vertex);
}

fn outline_coverage(in: Instance, pixel: Pixel) -> f32 {
    return box_overlap(in.head + OUTWARDS * in.tail.x, pixel.sides) - box_overlap(outline_hole(in), pixel.sides);
}
