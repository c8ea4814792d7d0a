// A glossy sphere, seen from above. Directions have x to the right, y down and z into the picture. The brush's
// unit is the radius, and its parameters are the markings and then, in the tail, the orientation.

// The values of `Markings`.
const DOTS = 1.0;
const SPOT = 2.0;
const STRIPE = 3.0;
const STRIPE_AND_SPOT = 4.0;

const IVORY = vec3f(0.97, 0.96, 0.92);
const DOT_RED = vec3f(0.78, 0.13, 0.15);

// The direction to the light, and the half vector between that and the direction to the viewer.
const LAMP = vec3f(-0.36, -0.48, -0.8);
const GLINT = vec3f(-0.2939, -0.3918, -0.8718);

// `v` rotated by the inverse of the quaternion `q`.
fn turn_back(q: vec4f, v: vec3f) -> vec3f {
    return v + 2.0 * cross(q.xyz, cross(q.xyz, v) - q.w * v);
}

// The ball's colour at `point`, on its own unit sphere. `blur` is how far each coordinate moves across a pixel.
fn ball_albedo(colour: vec3f, markings: f32, point: vec3f, blur: vec3f) -> vec3f {
    let height = abs(point);
    let caps = saturate((height.y - 0.6) / blur.y + 0.5) * f32(markings >= STRIPE);
    let spots = saturate((height.z - 0.872) / blur.z + 0.5) * f32(markings == SPOT || markings == STRIPE_AND_SPOT);
    let dots = saturate((height - 0.99) / blur + 0.5) * f32(markings == DOTS);
    return mix(mix(colour, IVORY, max(caps, spots)), DOT_RED, max(dots.x, max(dots.y, dots.z)));
}

fn ball_lit(albedo: vec3f, normal: vec3f) -> vec3f {
    // Wrapped diffuse lighting, capped so that much of the ball shows its own colour.
    let diffuse = min(0.42 + 0.68 * saturate(dot(normal, LAMP) * 0.9 + 0.1), 1.0);
    let rim = 1.0 + normal.z;
    let bounce = 0.16 * rim * rim * saturate(-dot(normal.xy, LAMP.xy) * 1.7);
    // The squared distance from the half vector, for a small specular highlight inside a wide sheen.
    let glint_distance = 2.0 - 2.0 * dot(normal, GLINT);
    let sheen = saturate(1.0 - glint_distance * 3.2);
    let glint = 0.85 * smoothstep(0.0, 1.0, 1.35 - glint_distance * 62.0) + 0.16 * sheen * sheen * sheen;
    return mix(albedo * diffuse + bounce * (0.5 * albedo + 0.4), vec3f(1.0), glint);
}

fn ball_colour(brush: Brush, colour: vec4f, offset: vec2f) -> vec4f {
    // The picture's axes, in the ball's local space.
    let right = turn_back(brush.tail, vec3f(1.0, 0.0, 0.0));
    let down = turn_back(brush.tail, vec3f(0.0, 1.0, 0.0));
    let away = cross(right, down);
    let step = 1.0 / brush_scale(brush);
    let normal = normalize(vec3f(offset, -sqrt(max(1.0 - dot(offset, offset), 0.0))));
    // The slope is infinite at the rim, so it is limited to its value over the last pixel.
    let slope = normal.xy / max(-normal.z, sqrt(step));
    let blur = (abs(right + away * slope.x) + abs(down + away * slope.y)) * step + 1e-6;
    let albedo = ball_albedo(colour.rgb, brush.head.x, mat3x3f(right, down, away) * normal, blur);
    return vec4f(saturate(ball_lit(albedo, normal)), colour.a);
}
