// A rounded box that fades out across its edge. The brush's unit is the blur, and its parameters are the half size and
// the corners' radius.

fn shadow_colour(brush: Brush, colour: vec4f, point: vec2f) -> vec4f {
    return vec4f(colour.rgb, colour.a * smoothstep(-1.0, 1.0, rounded_box_depth(point, brush.head, brush.tail.x)));
}
