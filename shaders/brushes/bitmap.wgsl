// A bitmap, filtered bilinearly. The brush's unit is one of its pixels, and its parameters are its size.
//
// Its pixels follow the brush in the data. They are not in a texture of their own, because wgpu binds only one rightly
// on some OpenGL 3.3 drivers.

// A pixel's red and blue in one word, and its green and alpha in another, with room to multiply them.
fn bitmap_pixel(brush: Brush, index: u32) -> vec2u {
    let texel = data(brush.index + 3 + index / 4);
    let pair = select(texel.xy, texel.zw, (index & 2) != 0);
    let word = select(pair.x, pair.y, (index & 1) != 0);
    return vec2(word, word >> 8) & vec2(0xff00ffu);
}

// `weight` runs from 0 to 256.
fn mix_pixels(a: vec2u, b: vec2u, weight: u32) -> vec2u {
    return ((a * (256 - weight) + b * weight + 0x800080) >> vec2(8u)) & vec2(0xff00ffu);
}

fn bitmap_filtered(brush: Brush, point: vec2f) -> vec2u {
    let size = vec2i(brush.head);
    let position = clamp(vec2i(point * 256.0 - 127.5), vec2(0), (size - 1) * 256);
    let weights = vec2u(position & vec2(255));
    let first = vec2u(position >> vec2(8u));
    let next = min(first + 1, vec2u(size - 1));
    let rows = vec2(first.y, next.y) * u32(size.x);
    let upper = mix_pixels(bitmap_pixel(brush, rows.x + first.x), bitmap_pixel(brush, rows.x + next.x), weights.x);
    let lower = mix_pixels(bitmap_pixel(brush, rows.y + first.x), bitmap_pixel(brush, rows.y + next.x), weights.x);
    return mix_pixels(upper, lower, weights.y);
}

fn bitmap_colour(brush: Brush, colour: vec4f, point: vec2f) -> vec4f {
    let pairs = bitmap_at(brush, point);
    let premultiplied = vec4f(vec4i(vec4(pairs & vec2(0xffu), pairs >> vec2(16u))));
    return vec4f(premultiplied.rgb * (1.0 / max(premultiplied.a, 1.0)), premultiplied.a * (colour.a / 255.0));
}
