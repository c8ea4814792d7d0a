// A rectangle with round corners: its centre, its half size, the corners' radius, and how far in its hole starts.

fn rounded_rect_hole(in: Instance) -> vec4f {
    return OUTWARDS * max(in.head.zw - in.tail.y, vec2f(0.0)).xyxy;
}

fn rounded_rect_vertex(in: Instance, vertex: u32) -> vec2f {
    return border_corner(in.head.xyxy + OUTWARDS * in.head.zwzw, in.head.xyxy + rounded_rect_hole(in), vertex);
}

fn rounded_rect_coverage(in: Instance, pixel: Pixel) -> f32 {
    let sides = pixel.sides - in.head.xyxy;
    return saturate(rounded_box_overlap(sides, in.head.zw, in.tail.x) - box_overlap(rounded_rect_hole(in), sides));
}

// A rounded box is four quarter discs, with a cross of two rectangles between them.
fn rounded_box_overlap(pixel: vec4f, half_size: vec2f, rounding: f32) -> f32 {
    let core = half_size - rounding;
    let clamped_to_box = clamp(pixel, -half_size.xyxy, half_size.xyxy);
    let clamped_to_core = clamp(pixel, -core.xyxy, core.xyxy);
    let in_box = clamped_to_box.zw - clamped_to_box.xy;
    let in_core = clamped_to_core.zw - clamped_to_core.xy;
    let in_cross = in_core.x * in_box.y + (in_box.x - in_core.x) * in_core.y;
    let in_disc = unit_disc_overlap((clamped_to_box - clamped_to_core) / max(rounding, 1e-6), rounding * rounding);
    let by_distance = rounded_box_depth(middle(pixel), half_size, rounding) + 0.5;
    return saturate(select(in_cross + in_disc, by_distance, rounding >= GENTLE_RADIUS));
}
