// Draws with the rasteriser: an instance becomes quads, and each of their pixels is shaded.

// Whether blending is in linear light, as it is on an sRGB target.
override LINEAR_LIGHT: bool;

// Whether an instance is a list of four quads, and not a strip of one.
override FOUR_QUADS: bool;

// The picture's size, and the zoom and the shift that place the instances in it.
struct View {
    size: vec2f,
    shift: vec2f,
    @size(16) zoom: f32,
}

@group(0) @binding(0) var<uniform> view: View;

// In rows of 2048. A texture, because some adapters have no storage buffers.
@group(1) @binding(0) var data_texture: texture_2d<u32>;

fn data(index: u32) -> vec4u {
    return textureLoad(data_texture, vec2(index & 2047, index >> 11), 0);
}

fn bitmap_at(brush: Brush, point: vec2f) -> vec2u {
    return bitmap_filtered(brush, point);
}

fn inside_picture(position: vec2f) -> vec2f {
    return clamp(position, vec2f(0.0), view.size);
}

// A geometry's field under the view. Its unit is an x, a y, a length, or fixed.
fn placed(field: f32, unit: u32) -> f32 {
    let shift = select(select(0.0, view.shift.y, unit == 1), view.shift.x, unit == 0);
    return select(field * view.zoom + shift, field, unit == 3);
}

fn instance_of(in: Varyings) -> Instance {
    let style = vec2u(in.tail.zw);
    return Instance(in.head, in.tail.xy, array<vec4u, 2>(), in.colour, style.x & 31, style.x >> 5, style.y);
}

@vertex
fn vertex(
    @location(0) head: vec4f,
    @location(1) tail: vec2f,
    @location(2) colour: vec4f,
    @location(3) style: u32,
    @builtin(vertex_index) index: u32,
) -> Varyings {
    let units = units_of(style & 31);
    var out: Varyings;
    out.head = vec4f(
        placed(head.x, units & 3), placed(head.y, (units >> 2) & 3),
        placed(head.z, (units >> 4) & 3), placed(head.w, (units >> 6) & 3),
    );
    out.tail = vec4f(placed(tail.x, (units >> 8) & 3), placed(tail.y, units >> 10), f32(style & 0xff), f32(style >> 8));
    out.colour = colour;
    // A quad's two triangles have the strip corners 0, 1, 2 and 2, 1, 3: the digits of this number.
    let corner = select(index, index / 6 * 4 + ((0x312210u >> (index % 6 * 4)) & 3), FOUR_QUADS);
    let position = vertex_of(instance_of(out), corner);
    out.position = vec4f(position * (vec2f(2.0, -2.0) / view.size) + vec2f(-1.0, 1.0), 0.0, 1.0);
    return out;
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let instance = instance_of(in);
    let corner = floor(in.position.xy);
    let pixel = Pixel(corner.xyxy + vec4f(0.0, 0.0, 1.0, 1.0), vec2u(corner) % vec2(8u, 4u), corner.x + 1.0);
    var brush = brush_at(instance.data);
    brush.axes *= 1.0 / view.zoom;
    brush.origin = brush.origin * view.zoom + view.shift;
    let colour = colour_of(instance, brush, to_brush(brush, corner + 0.5));
    var rgb = colour.rgb;
    if LINEAR_LIGHT {
        rgb = select(pow((rgb + 0.055) / 1.055, vec3f(2.4)), rgb / 12.92, rgb <= vec3f(0.04045));
    }
    return vec4f(rgb, 1.0) * (colour.a * coverage_of(instance, pixel));
}
