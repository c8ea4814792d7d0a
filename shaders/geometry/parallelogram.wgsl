// A parallelogram: its centre, and the offsets from there to the middles of two adjacent sides.

// Its quad is its bounding box, or an oriented box if it is long and slanted, like a line.
fn parallelogram_vertex(in: Instance, vertex: u32) -> vec2f {
    let a = in.head.zw;
    let b = in.tail;
    let along = normalize(select(b, a, dot(a, a) > dot(b, b)));
    let rotation = mat2x2f(along, vec2f(-along.y, along.x));
    let half_size = abs(a * rotation) + abs(b * rotation) + (0.5 + SAMPLE_REACH) * (abs(along.x) + abs(along.y));
    let reach = abs(a) + abs(b);
    let oriented = in.head.xy + rotation * (strip_corner(vertex) * half_size);
    let upright = box_corner(in.head.xyxy + OUTWARDS * reach.xyxy, vertex);
    return select(upright, oriented, 2.0 * half_size.x * half_size.y < reach.x * reach.y);
}

fn parallelogram_coverage(in: Instance, pixel: Pixel) -> f32 {
    let sides = pixel.sides - in.head.xyxy;
    let limit = pixel.limit - in.head.x;
    let p = in.head.zw + in.tail;
    let q = in.head.zw - in.tail;
    let areas = edge_areas(p, q, sides, limit) + edge_areas(q, -p, sides, limit) + edge_areas(-p, -q, sides, limit)
        + edge_areas(-q, p, sides, limit);
    return chain_coverage(areas);
}
