// A bitmap. The brush's unit is one of its pixels, and its parameters are its size and its position in the atlas.

fn bitmap_colour(brush: Brush, colour: vec4f, point: vec2f) -> vec4f {
    let in_atlas = brush.tail.xy + clamp(point, vec2f(0.5), brush.head - 0.5);
    let premultiplied = textureSampleLevel(atlas, bilinear, in_atlas * brush.tail.zw, 0.0);
    return vec4f(premultiplied.rgb * (1.0 / max(premultiplied.a, 1e-6)), premultiplied.a * colour.a);
}
