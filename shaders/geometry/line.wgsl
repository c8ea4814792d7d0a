// A straight line with flat ends: its two ends, and half its width.

fn line_as_parallelogram(in: Instance) -> Instance {
    let along = 0.5 * (in.head.zw - in.head.xy);
    var out = in;
    out.head = vec4f(in.head.xy + along, along);
    out.tail = vec2f(-along.y, along.x) * (in.tail.x / max(length(along), 1e-12));
    return out;
}

fn line_vertex(in: Instance, vertex: u32) -> vec2f {
    return parallelogram_vertex(line_as_parallelogram(in), vertex);
}

fn line_coverage(in: Instance, pixel: Pixel) -> f32 {
    return parallelogram_coverage(line_as_parallelogram(in), pixel);
}
