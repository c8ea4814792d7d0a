// Value noise, for the brushes that need no image.

// Hashes four lattice coordinates to odd pseudo-random integers.
fn scatter(lines: vec4f) -> vec4i {
    var bits = bitcast<vec4u>(vec4i(lines)) * vec4u(0x9e3779b1, 0x85ebca6b, 0x9e3779b1, 0x85ebca6b) + 0x632be5ab;
    bits = (bits ^ (bits >> vec4u(15))) * 0x2c1b3c6du;
    return bitcast<vec4i>(bits ^ (bits >> vec4u(12))) | vec4(1);
}

// Value noise in -1..1 with features one unit apart. A lattice point's value is the wrapping product of its row's and
// its column's hashes, so a tile hashes each row and column only once.
fn noise(at: vec2f) -> f32 {
    let cell = floor(at);
    let lines = scatter(vec4f(cell, cell + 1.0));
    let values = vec4f(lines.xxzz * lines.ywyw);
    let weight = smoothstep(vec2f(0.0), vec2f(1.0), at - cell);
    let column = values.xy + (values.zw - values.xy) * weight.x;
    return (column.x + (column.y - column.x) * weight.y) / 2147483648.0;
}

// How much of a pattern to keep when its features are `size` pixels apart.
fn resolved(size: f32) -> f32 {
    return saturate(size - 0.6);
}

// A colour, made lighter or darker.
fn brightened(colour: vec4f, brightness: f32) -> vec4f {
    return vec4f(saturate(colour.rgb * brightness), colour.a);
}
