// Draws a shape with the rasteriser: an instance becomes quads, and each of their pixels is shaded.

// Whether the target encodes what is written to it as sRGB.
override SRGB_TARGET: bool;

struct Picture {
    @size(16) size: vec2f,
}

@group(0) @binding(0) var<uniform> picture: Picture;

// The points of all polygons, in rows of 2048. A texture, because some adapters have no storage buffers.
@group(0) @binding(1) var points: texture_2d<f32>;

fn chain_point(index: u32) -> vec2f {
    return textureLoad(points, vec2(index & 2047, index >> 11), 0).xy;
}

@vertex
fn vertex(in: Instance, @builtin(vertex_index) vertex: u32) -> Shape {
    return place(in, vertex);
}

@fragment
fn fragment(in: Shape) -> @location(0) vec4f {
    let paint = shade(in, in.position.xyxy + vec4f(-0.5, -0.5, 0.5, 0.5));
    var rgb = paint.colour.rgb;
    if SRGB_TARGET {
        rgb = select(pow((rgb + 0.055) / 1.055, vec3f(2.4)), rgb / 12.92, rgb <= vec3f(0.04045));
    }
    return vec4f(rgb, 1.0) * (paint.colour.a * paint.coverage);
}
