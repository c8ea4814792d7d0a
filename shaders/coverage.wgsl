// The share of a pixel's square that a shape covers. Over all pixels it adds up to the shape's
// area, so thin and tiny shapes fade and never flicker.

// From this radius in pixels, an arc is as good as straight within a pixel.
const GENTLE_RADIUS = 12.0;

// A box with the sides (left, top, right, bottom), in the pixel centred on `pixel`.
fn box_coverage(sides: vec4f, pixel: vec2f) -> f32 {
    let inside = saturate(sides - (pixel - 0.5).xyxy);
    return (inside.z - inside.x) * (inside.w - inside.y);
}

// The area that the unit disc shares with the box `centre` +- `half`.
//
// Let Q(x, y) be the disc's area between the origin and (x, y). Then the answer is Q's second
// difference over the box's corners. For a corner in the disc, Q is xy. For one outside, Q is a
// quarter of the disc less the half-segments beyond x and beyond y.
fn unit_disc_overlap(centre: vec2f, half: vec2f) -> f32 {
    let sides = vec4f(abs(centre) - half, abs(centre) + half);
    let reach = min(abs(sides), vec4f(1.0));
    // A half-segment of depth d has the area d^1.5 times a smooth function, fitted here.
    let d = 1.0 - reach;
    let beyond = d * sqrt(d) * (0.942809 - d * (0.14129603 + d * (0.01338153 + d * (0.00092096 + d * 0.00181235))));
    let x = reach.xzxz;
    let y = reach.yyww;
    let q = select(0.7853982 - beyond.xzxz - beyond.yyww, x * y, x * x + y * y <= vec4f(1.0));
    let flip = select(vec2f(1.0), vec2f(-1.0), sides.xy < vec2f(0.0));
    return q.w - q.z * flip.x - (q.y - q.x * flip.x) * flip.y;
}

// A disc, in the pixel whose centre lies `offset` from its own. `inverse` is 1 / radius.
fn disc_coverage(offset: vec2f, radius: f32, inverse: f32) -> f32 {
    let exact = unit_disc_overlap(offset * inverse, vec2f(0.5 * inverse)) * radius * radius;
    return saturate(select(exact, radius + 0.5 - length(offset), radius >= GENTLE_RADIUS));
}

// How far a point lies inside the edge of a box about the origin whose corners are rounded.
fn rounded_box_depth(offset: vec2f, half_size: vec2f, rounding: f32) -> f32 {
    let corner = abs(offset) - half_size + rounding;
    return rounding - length(max(corner, vec2f(0.0))) - min(max(corner.x, corner.y), 0.0);
}

// That box is a disc, cut in four and moved apart by a cross.
fn rounded_box_coverage(offset: vec2f, half_size: vec2f, rounding: f32) -> f32 {
    let core = half_size - rounding;
    let pixel = vec4f(offset - 0.5, offset + 0.5);
    let whole = clamp(pixel, -half_size.xyxy, half_size.xyxy);
    let straight = clamp(pixel, -core.xyxy, core.xyxy);
    let in_whole = whole.zw - whole.xy;
    let in_straight = straight.zw - straight.xy;
    let in_cross = in_straight.x * in_whole.y + (in_whole.x - in_straight.x) * in_straight.y;
    let curved = (whole - straight) / max(rounding, 1e-6);
    let in_disc = unit_disc_overlap(0.5 * (curved.xy + curved.zw), 0.5 * (curved.zw - curved.xy)) * rounding * rounding;
    return saturate(select(in_cross + in_disc, rounded_box_depth(offset, half_size, rounding) + 0.5, rounding >= GENTLE_RADIUS));
}

// An upright ellipse with `radii`, sheared along x. The pixel is sheared with it, which moves
// coverage a little along each row and keeps the row's sum.
fn ellipse_coverage(offset: vec2f, radii: vec2f, shear: f32) -> f32 {
    let unit = vec2f(offset.x - shear * offset.y, offset.y) / radii;
    let exact = unit_disc_overlap(unit, 0.5 / radii) * radii.x * radii.y;
    let slope = unit / radii;
    let steepness = length(vec2f(slope.x, slope.y - shear * slope.x)) / length(unit);
    let gentle = select(0.5 + (1.0 - length(unit)) / steepness, 1.0, dot(unit, unit) < 0.25);
    return saturate(select(exact, gentle, radii.x >= GENTLE_RADIUS));
}

// The signed area of the pixel 0..1 that lies left of the edge from `a` to `b`. Over a closed
// chain of edges, these add up to the area inside it.
fn edge_area(a: vec2f, b: vec2f) -> f32 {
    // dx/dy and dy/dx. Where one would be infinite, nothing depends on it.
    let step = b - a;
    let slopes = select(step / step.yx, vec2f(0.0), abs(step.yx) < vec2f(1e-12));
    // Pressed into the pixel, the edge runs down x.x, across to x.y, and down that.
    let y = saturate(vec2f(a.y, b.y));
    let x = saturate(a.x + (y - a.y) * slopes.x);
    let across = saturate(a.y + (0.5 * (x.x + x.y) - a.x) * slopes.y);
    return x.x * (across - y.x) + x.y * (y.y - across);
}
