// One colour.

fn solid_colour(brush: Brush, colour: vec4f, point: vec2f) -> vec4f {
    return colour;
}
