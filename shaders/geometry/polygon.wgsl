// A polygon whose edges lie in the square -1..1, under the map from that square to a parallelogram. Its data starts with the
// number of edges, and then has both ends of each. Each pixel sums the exact signed area of every edge.

fn polygon_vertex(in: Instance, vertex: u32) -> vec2f {
    return parallelogram_vertex(in, vertex);
}

fn polygon_coverage(in: Instance, pixel: Pixel) -> f32 {
    let axes = mat2x2f(in.head.zw, in.tail);
    let sides = pixel.sides - in.head.xyxy;
    var areas = vec2f(0.0);
    for (var edge = data(in.data).x; edge > 0; edge--) {
        let ends = bitcast<vec4f>(data(in.data + edge));
        areas += edge_areas(axes * ends.xy, axes * ends.zw, sides, sides.z);
    }
    return chain_coverage(areas);
}
