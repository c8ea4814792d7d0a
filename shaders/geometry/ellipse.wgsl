// An axis-aligned ellipse that is sheared along x: its centre, its radii, the shear, and whether x and y are swapped.

fn unswapped(in: Instance, v: vec2f) -> vec2f {
    return select(v, v.yx, in.tail.y > 0.5);
}

fn ellipse_vertex(in: Instance, vertex: u32) -> vec2f {
    let unsheared = strip_corner(vertex) * (in.head.zw + vec2f(1.0, 0.5) * (1.0 + 2.0 * SAMPLE_REACH));
    return in.head.xy + unswapped(in, vec2f(unsheared.x + in.tail.x * unsheared.y, unsheared.y));
}

// The pixel is sheared with the ellipse, which moves coverage a little along each row and keeps the row's sum.
fn ellipse_coverage(in: Instance, pixel: Pixel) -> f32 {
    let offset = unswapped(in, middle(pixel.sides) - in.head.xy);
    let radii = max(in.head.zw, vec2f(1e-6));
    let inverse = 1.0 / radii;
    let unit = vec2f(offset.x - in.tail.x * offset.y, offset.y) * inverse;
    let exact = unit_disc_overlap(vec4f(unit - 0.5 * inverse, unit + 0.5 * inverse), radii.x * radii.y);
    let slope = unit * inverse;
    let steepness = length(vec2f(slope.x, slope.y - in.tail.x * slope.x)) / length(unit);
    let by_distance = select(0.5 + (1.0 - length(unit)) / steepness, 1.0, dot(unit, unit) < 0.25);
    return saturate(select(exact, by_distance, radii.x >= GENTLE_RADIUS));
}
