// A rounded rectangle with a finish. Patterns are measured in the slab's `grain`, so they zoom with
// it, and each fades out before it gets finer than a pixel.

// The values of `Finish`.
const SOFT = 1.0;
const CLOTH = 2.0;
const WOOD = 3.0;

// The only finish that this pipeline draws, so that the code for the others is compiled out. Negative for all finishes.
override ONLY_FINISH: f32 = -1.0;

struct Instance {
    // Centre and half size.
    @location(0) box: vec4f,
    // Rounding, finish and grain.
    @location(1) style: vec3f,
    @location(2) colour: vec4f,
}

struct Shape {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat, either) box: vec4f,
    @location(1) @interpolate(flat, either) style: vec3f,
    @location(2) @interpolate(flat, either) colour: vec4f,
}

// The opening in a wooden frame, from the centre. Other slabs have none.
fn opening(half_size: vec2f, finish: f32, grain: f32) -> vec4f {
    let extent = select(vec2f(0.0), max(half_size - grain, vec2f(0.0)), finish == WOOD);
    return vec4f(-extent, extent);
}

fn place(in: Instance, vertex: u32) -> Shape {
    let extent = in.box.zw + select(0.0, in.style.z, in.style.y == SOFT);
    let inner = in.box.xyxy + opening(in.box.zw, in.style.y, in.style.z);
    return Shape(frame_corner(in.box.xyxy + vec4f(-extent, extent), inner, vertex), in.box, in.style, in.colour);
}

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

// Cloth and wood each need one coarse noise and one fine. They share the two calls, because a
// software adapter runs both sides of every branch.
fn brightness(offset: vec2f, half_size: vec2f, depth: f32, finish: f32, grain: f32) -> f32 {
    let is_wood = finish == WOOD;
    let inset = half_size - abs(offset);
    let along_rail = select(offset, offset.yx, inset.x < inset.y) / grain;
    let coarse = noise(select(offset / (3.0 * grain), along_rail * vec2f(0.22, 3.0), is_wood));
    let fibre = along_rail * vec2f(0.5, 22.0) + vec2f(0.0, 2.4 * coarse);
    let fine = noise(select(offset / grain, fibre, is_wood));

    let spread = offset / half_size;
    let vignette = 1.06 - dot(spread * spread, vec2f(0.2, 0.13));
    let cloth = vignette * (1.0 + 0.014 * coarse * resolved(3.0 * grain) + 0.035 * fine * resolved(grain));

    // The rail is rounded over at its outer edge, with a line of light along the curve.
    let across = depth / grain;
    let shoulder = saturate(1.0 - abs(across - 0.16) * 8.0);
    let bevel = 0.6 + 0.4 * smoothstep(0.0, 0.16, across) + 0.2 * shoulder * shoulder;
    let wood = bevel * (1.0 + 0.1 * coarse * resolved(grain / 3.0) + 0.11 * fine * resolved(grain / 22.0));
    return select(select(1.0, cloth, finish == CLOTH), wood, is_wood);
}

fn shade(in: Shape, pixel: vec4f) -> Paint {
    let sides = pixel - in.box.xyxy;
    let offset = middle(sides);
    let rounding = in.style.x;
    let finish = select(ONLY_FINISH, in.style.y, ONLY_FINISH < 0.0);
    let grain = max(in.style.z, 1e-3);

    let depth = rounded_box_depth(offset, in.box.zw, rounding);
    let sharp = saturate(rounded_box_coverage(sides, in.box.zw, rounding) - box_coverage(opening(in.box.zw, finish, grain), sides));
    let coverage = select(sharp, smoothstep(-1.0, 1.0, depth / max(grain, 0.5)), finish == SOFT);

    let colour = saturate(in.colour.rgb * brightness(offset, in.box.zw, depth, finish, grain));
    return Paint(vec4f(colour, in.colour.a), coverage);
}
