// A glossy sphere, seen from above. Directions have x to the right, y down and z into the picture.

// The values of `Markings`.
const DOTS = 1.0;
const SPOT = 2.0;
const STRIPE = 3.0;
const STRIPE_AND_SPOT = 4.0;

const IVORY = vec3f(0.97, 0.96, 0.92);
const DOT_RED = vec3f(0.78, 0.13, 0.15);

// Towards the lamp, and halfway between that and the viewer.
const LAMP = vec3f(-0.36, -0.48, -0.8);
const GLINT = vec3f(-0.2939, -0.3918, -0.8718);

struct Instance {
    // Centre, radius and markings.
    @location(0) ball: vec4f,
    @location(1) orientation: vec4f,
    @location(2) colour: vec4f,
}

struct Fragment {
    @builtin(position) pixel: vec4f,
    @location(0) @interpolate(flat, either) ball: vec4f,
    @location(1) @interpolate(flat, either) orientation: vec4f,
    @location(2) @interpolate(flat, either) colour: vec4f,
}

@vertex
fn vertex(in: Instance, @builtin(vertex_index) vertex: u32) -> Fragment {
    return Fragment(around(in.ball.xy, in.ball.zz, vertex), in.ball, in.orientation, in.colour);
}

// `v` turned by the inverse of the quaternion `q`.
fn turn_back(q: vec4f, v: vec3f) -> vec3f {
    return v + 2.0 * cross(q.xyz, cross(q.xyz, v) - q.w * v);
}

// The ball's colour at `point`, on its own unit sphere. `blur` is how far each coordinate moves across a pixel.
fn paint(colour: vec3f, markings: f32, point: vec3f, blur: vec3f) -> vec3f {
    let height = abs(point);
    let caps = saturate((height.y - 0.6) / blur.y + 0.5) * f32(markings >= STRIPE);
    let spots = saturate((height.z - 0.872) / blur.z + 0.5) * f32(markings == SPOT || markings == STRIPE_AND_SPOT);
    let dots = saturate((height - 0.99) / blur + 0.5) * f32(markings == DOTS);
    return mix(mix(colour, IVORY, max(caps, spots)), DOT_RED, max(dots.x, max(dots.y, dots.z)));
}

fn light(albedo: vec3f, normal: vec3f) -> vec3f {
    // Wrapped round the side and capped, so that much of the ball shows its own colour.
    let lamp = min(0.42 + 0.68 * saturate(dot(normal, LAMP) * 0.9 + 0.1), 1.0);
    let rim = 1.0 + normal.z;
    let bounce = 0.16 * rim * rim * saturate(-dot(normal.xy, LAMP.xy) * 1.7);
    // Squared distance from the glint's direction: a small hot spot in a wide sheen.
    let off = 2.0 - 2.0 * dot(normal, GLINT);
    let sheen = saturate(1.0 - off * 3.2);
    let glint = 0.85 * smoothstep(0.0, 1.0, 1.35 - off * 62.0) + 0.16 * sheen * sheen * sheen;
    return mix(albedo * lamp + bounce * (0.5 * albedo + 0.4), vec3f(1.0), glint);
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4f {
    let offset = in.pixel.xy - in.ball.xy;
    // A ball under a pixel wide is shaded as if by its middle, not its dark rim.
    let across = offset / max(in.ball.z, 1.5);
    let normal = normalize(vec3f(across, -sqrt(max(1.0 - dot(across, across), 0.0))));
    let point = turn_back(in.orientation, normal);
    let albedo = paint(in.colour.rgb, in.ball.w, point, fwidth(point) + 1e-6);
    let coverage = disc_coverage(offset, in.ball.z, 1.0 / max(in.ball.z, 1e-6));
    return premultiplied(vec4f(light(albedo, normal), in.colour.a * coverage));
}
