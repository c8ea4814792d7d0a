// An outer rectangle less an inner one, both turned: their centre, the offset from there to the middle of a side
// between them, the distance to the next side, and half the stroke's width.

// The rectangle with its sides moved out by `margin`, as a parallelogram.
fn turned_outline_grown(in: Instance, margin: f32) -> Instance {
    let along = normalize(in.head.zw);
    let half_size = max(vec2f(length(in.head.zw), in.tail.x) + margin, vec2f(0.0));
    var out = in;
    out.head = vec4f(in.head.xy, along * half_size.x);
    out.tail = vec2f(-along.y, along.x) * half_size.y;
    return out;
}

// Each side is a trapezoid. Neighbours share their corners, so the rasteriser gives each pixel to one of them.
fn turned_outline_vertex(in: Instance, vertex: u32) -> vec2f {
    let margin = in.tail.y + 0.75 + 2.0 * SAMPLE_REACH;
    let rectangle = turned_outline_grown(in, select(margin, -margin, (vertex & 2) != 0));
    let corner = (vertex / 4 + (vertex & 1)) % 4;
    let signs = strip_corner(corner ^ (corner >> 1));
    return in.head.xy + rectangle.head.zw * signs.x + rectangle.tail * signs.y;
}

fn turned_outline_coverage(in: Instance, pixel: Pixel) -> f32 {
    let outer = parallelogram_coverage(turned_outline_grown(in, in.tail.y), pixel);
    return max(outer - parallelogram_coverage(turned_outline_grown(in, -in.tail.y), pixel), 0.0);
}
