// Analytic coverage: the fraction of a pixel's square that a shape covers. Over all pixels it adds up to the shape's
// area, so thin and tiny shapes fade and never flicker.
//
// Each formula is split into terms that depend on one side or one corner of the pixel. When a tile is shaded at once,
// the compiler computes each term once for all the pixels that share it.

// From this radius in pixels, an arc is nearly straight within a pixel, so coverage comes from the distance to it.
const GENTLE_RADIUS = 12.0;

// The coverage of an axis-aligned box.
fn box_overlap(sides: vec4f, pixel: vec4f) -> f32 {
    let inside = saturate(sides - pixel.xyxy);
    return (inside.z - inside.x) * (inside.w - inside.y);
}

// The area of the intersection of the unit disc and a box, times `scale`.
//
// Let Q(x, y) be the disc's signed area between the origin and (x, y). Then the answer is Q's second
// difference over the box's corners. For a corner in the disc, Q is xy. For one outside, Q is a
// quarter of the disc less the half-segments beyond x and beyond y.
fn unit_disc_overlap(sides: vec4f, scale: f32) -> f32 {
    let clamped = clamp(sides, vec4f(-1.0), vec4f(1.0));
    // A half-segment of depth d has the area d^1.5 times a smooth function, fitted here.
    let d = 1.0 - abs(clamped);
    let segment_area = d * sqrt(d) * (0.942809 - d * (0.14129603 + d * (0.01338153 + d * (0.00092096 + d * 0.00181235))));
    let signs = select(vec4f(1.0), vec4f(-1.0), sides < vec4f(0.0));
    let axis_term = signs * scale * (0.3926991 - segment_area);
    let x = clamped.xzxz;
    let y = clamped.yyww;
    let q = select(axis_term.xzxz * signs.yyww + signs.xzxz * axis_term.yyww, x * (y * scale), x * x <= 1.0 - y * y);
    return (q.w - q.z) - (q.y - q.x);
}

// A disc about the origin, by exact areas.
fn disc_by_area(pixel: vec4f, radius: f32) -> f32 {
    return unit_disc_overlap(pixel * (1.0 / max(radius, 1e-6)), radius * radius);
}

// Near the edge, (r^2 - d^2) / 2r approximates r - d. It is linear in area, so it also preserves the disc's area.
fn disc_by_distance(pixel: vec4f, radius: f32) -> f32 {
    let squares = middle(pixel) * middle(pixel) * (0.5 / max(radius, 1e-6));
    return saturate((0.5 * radius + 0.5 - squares.y) - squares.x);
}

fn disc_of_any_size(pixel: vec4f, radius: f32) -> f32 {
    return select(disc_by_area(pixel, radius), disc_by_distance(pixel, radius), radius >= GENTLE_RADIUS);
}

// The signed distance to a rounded box about the origin, positive inside.
fn rounded_box_depth(offset: vec2f, half_size: vec2f, rounding: f32) -> f32 {
    let corner = abs(offset) - half_size + rounding;
    return rounding - length(max(corner, vec2f(0.0))) - min(max(corner.x, corner.y), 0.0);
}

// In a pixel's row, the signed areas between the edge from `a` to `b` and the pixel's left and right sides, where the
// edge lies to their right. Over a closed chain of edges, the first sum less the second is the area inside the chain.
// `limit` is an x at or a little past the pixel's right side.
fn edge_areas(a: vec2f, b: vec2f, pixel: vec4f, limit: f32) -> vec2f {
    // Where dx/dy would be infinite, nothing depends on it.
    let step = b - a;
    let slope = select(step.x / step.y, 0.0, abs(step.y) < 1e-12);
    let y = clamp(vec2f(a.y, b.y), pixel.yy, pixel.ww);
    let x = a.x + (y - a.y) * slope;
    let width = max(abs(x.y - x.x), 1e-4);
    // From each side of the pixel to the clamped edge, the area is a triangle and then a rectangle.
    // An edge beyond the limit is moved back to it, which keeps the difference of the two areas exact.
    let far = min(max(x.x, x.y), limit + width) - pixel.xz;
    let slanted = clamp(far, vec2f(0.0), vec2f(width));
    return slanted * ((y.y - y.x) / width) * (far - 0.5 * slanted);
}

// The coverage for the sum of a closed chain's `edge_areas`.
fn chain_coverage(areas: vec2f) -> f32 {
    return min(abs(areas.x - areas.y), 1.0);
}
