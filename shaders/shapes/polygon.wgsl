// A polygon: a closed chain of points under an affine map. Each pixel sums the exact signed area of every edge.
//
// The vertex stage passes on the first points already transformed, and many polygons have no more. Loading them for
// each pixel is several times slower on a software adapter.

const HELD_POINTS = 8u;

// Whether a polygon may have more points than that.
override LONG_CHAINS: bool = true;

struct Instance {
    @location(0) axes: vec4f,
    @location(1) centre: vec2f,
    // The index of the first point, and how many there are.
    @location(2) chain: vec2u,
    @location(3) colour: vec4f,
}

struct Shape {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat, either) colour: vec4f,
    // The first `HELD_POINTS` points, two to a vector, as offsets from the centre. A short chain repeats its last
    // point.
    @location(1) @interpolate(flat, either) held0: vec4f,
    @location(2) @interpolate(flat, either) held1: vec4f,
    @location(3) @interpolate(flat, either) held2: vec4f,
    @location(4) @interpolate(flat, either) held3: vec4f,
    @location(5) @interpolate(flat, either) centre: vec2f,
    @location(6) @interpolate(flat, either) axes: vec4f,
    // The chain's first index and length, each split into 16-bit halves so that f32 holds them exactly.
    @location(7) @interpolate(flat, either) chain: vec4f,
}

// A point's offset in pixels from the polygon's centre.
fn under(axes: vec4f, unit: vec2f) -> vec2f {
    return axes.xy * unit.x + axes.zw * unit.y;
}

fn point(index: u32, axes: vec4f) -> vec2f {
    return under(axes, chain_point(index));
}

fn held_pair(in: Instance, first: u32) -> vec4f {
    let indices = in.chain.x + min(vec2(first, first + 1), vec2(in.chain.y - 1));
    return vec4f(point(indices.x, in.axes), point(indices.y, in.axes));
}

// A corner of a bounding quad of the polygon. The quad is the axis-aligned box from `low` to `high`, or an oriented box
// if the polygon is long and slanted, like a line.
fn bounding_corner(in: Instance, low: vec2f, high: vec2f, vertex: u32) -> vec2f {
    let along = normalize(select(in.axes.zw, in.axes.xy, dot(in.axes.xy, in.axes.xy) > dot(in.axes.zw, in.axes.zw)));
    let rotation = mat2x2f(along, vec2f(-along.y, along.x));
    let half_size = abs(in.axes.xy * rotation) + abs(in.axes.zw * rotation) + 0.5 * (abs(along.x) + abs(along.y));
    let oriented = in.centre + rotation * (strip_corner(vertex) * half_size);
    let axis_aligned = box_corner(in.centre + low, in.centre + high, vertex);
    return select(axis_aligned, oriented, 8.0 * half_size.x * half_size.y < (high.x - low.x) * (high.y - low.y));
}

fn place(in: Instance, vertex: u32) -> Shape {
    let a = held_pair(in, 0u);
    let b = held_pair(in, 2u);
    let c = held_pair(in, 4u);
    let d = held_pair(in, 6u);
    let lows = min(min(a, b), min(c, d));
    let highs = max(max(a, b), max(c, d));
    let half_size = abs(in.axes.xy) + abs(in.axes.zw);
    let bounds = select(vec4f(-half_size, half_size), vec4f(min(lows.xy, lows.zw), max(highs.xy, highs.zw)), in.chain.y <= HELD_POINTS);
    let corner = to_clip(bounding_corner(in, bounds.xy, bounds.zw, vertex));
    let chain = vec4f(vec4(in.chain >> vec2(16u), in.chain & vec2(0xffffu)));
    return Shape(corner, in.colour, a, b, c, d, in.centre, in.axes, chain);
}

// The index of the first point, and how many there are.
fn chain_of(in: Shape) -> vec2u {
    return (vec2u(in.chain.xy) << vec2(16u)) + vec2u(in.chain.zw);
}

// The paint for a pixel whose edges' signed areas add up to `area`.
fn filled(in: Shape, area: f32) -> Paint {
    return Paint(in.colour, min(abs(area), 1.0));
}

// Adds the edge that ends at `to`. `walk` holds the current point (xy) and the area so far (z).
fn follow(walk: vec3f, to: vec2f, pixel: vec4f) -> vec3f {
    return vec3f(to, walk.z + edge_area(walk.xy, to, pixel, pixel.z));
}

fn follow_pair(walk: vec3f, pair: vec4f, pixel: vec4f) -> vec3f {
    return follow(follow(walk, pair.xy, pixel), pair.zw, pixel);
}

fn shade(in: Shape, pixel: vec4f) -> Paint {
    let sides = pixel - in.centre.xyxy;
    var walk = follow(vec3f(in.held0.xy, 0.0), in.held0.zw, sides);
    walk = follow_pair(follow_pair(follow_pair(walk, in.held1, sides), in.held2, sides), in.held3, sides);
    // A software adapter pays for this loop even when it is empty, so it is compiled only where needed.
    if LONG_CHAINS {
        let chain = chain_of(in);
        for (var index = HELD_POINTS; index < chain.y; index++) {
            walk = follow(walk, point(chain.x + index, in.axes), sides);
        }
    }
    return filled(in, follow(walk, in.held0.xy, sides).z);
}
