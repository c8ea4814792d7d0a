// A varnished border whose grain runs along each side. The brush's unit is the border's width, and its parameters are
// the half size and the corners' radius.

fn wood_colour(brush: Brush, colour: vec4f, point: vec2f) -> vec4f {
    let width = brush_scale(brush);
    let inset = brush.head - abs(point);
    let along_rail = select(point, point.yx, inset.x < inset.y);
    let coarse = noise(along_rail * vec2f(0.22, 3.0));
    let fine = noise(along_rail * vec2f(0.5, 22.0) + vec2f(0.0, 2.4 * coarse));

    // The rail is rounded over at its outer edge, with a line of light along the curve.
    let across = rounded_box_depth(point, brush.head, brush.tail.x);
    let shoulder = saturate(1.0 - abs(across - 0.16) * 8.0);
    let bevel = 0.6 + 0.4 * smoothstep(0.0, 0.16, across) + 0.2 * shoulder * shoulder;
    let grain = 0.1 * coarse * resolved(width / 3.0) + 0.11 * fine * resolved(width / 22.0);
    return brightened(colour, bevel * (1.0 + grain));
}
