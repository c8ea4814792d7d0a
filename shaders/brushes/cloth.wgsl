// Cloth under a lamp. The brush's unit is the spacing of the threads, and its parameters are the cloth's half size.

fn cloth_colour(brush: Brush, colour: vec4f, point: vec2f) -> vec4f {
    let grain = brush_scale(brush);
    let spread = point / brush.head;
    let vignette = 1.06 - dot(spread * spread, vec2f(0.2, 0.13));
    let weave = 0.014 * resolved(3.0 * grain) * noise(point / 3.0) + 0.035 * resolved(grain) * noise(point);
    return brightened(colour, vignette * (1.0 + weave));
}
