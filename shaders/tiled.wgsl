// Draws with no rasteriser: a thread takes a tile of 8 by 4 pixels, and blends its list of entries in f32.
// `gpu::tiled` says why, and lays out what is read here.
//
// Nothing loops over pixels. Only when every call is written out does the compiler keep them in registers, and share
// the terms that depend on one row, column or corner.

// Whether blue comes first in the target's bytes.
override BGRA: bool;

// Whether the background is opaque, so that every pixel is.
override OPAQUE: bool;

struct Dispatch {
    // The index in `data` of its first tile's header, and how many tiles it has.
    first_tile: u32,
    tiles: u32,
    // How many groups of four pixels a row of `framebuffer` has.
    stride: u32,
    zero: u32,
}

@group(0) @binding(0) var<uniform> dispatch: Dispatch;

// Storage textures in rows of 1024, because a software adapter reads them thirty times faster than buffers.
@group(0) @binding(1) var data_texture: texture_storage_2d<rgba32uint, read>;
@group(0) @binding(2) var entries: texture_storage_2d<rg32uint, read>;

@group(0) @binding(3) var<storage, read_write> framebuffer: array<vec4u>;

// Four premultiplied pixels in a row, as columns.
alias Group = mat4x4f;

// In rows from the top.
alias Tile = array<Group, 8>;

// An entry, ready to shade.
struct Paint {
    instance: Instance,
    brush: Brush,
    // For a bitmap, in place of the brush.
    pixels: array<vec4u, 8>,
    // The tile's top left.
    corner: vec2f,
    // A bit for each pixel that it may change.
    clip: u32,
    // Whether it is the tile's base, for which the kernel holds other kinds than for the rest.
    is_base: bool,
}

fn texel_of(index: u32) -> vec2u {
    return vec2(index & 1023, index >> 10);
}

fn data(index: u32) -> vec4u {
    return textureLoad(data_texture, texel_of(index));
}

// Binning has filtered a bitmap already.
fn bitmap_at(brush: Brush, point: vec2f) -> vec2u {
    return vec2(brush.pixel, brush.pixel >> 8) & vec2(0xff00ffu);
}

// Only the rasteriser's vertex stage needs this.
fn inside_picture(position: vec2f) -> vec2f {
    return position;
}

// A shape that covers the whole tile.
fn full_coverage(in: Instance, pixel: Pixel) -> f32 {
    return 1.0;
}

// An entry that draws nothing. In place of a colour it has the clip of the next entry.
fn clip_coverage(in: Instance, pixel: Pixel) -> f32 {
    return 0.0;
}

// An entry is a colour and a style. The style points to the geometry, and the brush lies before that.
fn paint_of(entry: vec2u, corner: vec2f, clip: u32, is_base: bool) -> Paint {
    let index = entry.y >> 8;
    let bits = array(data(index), data(index + 1));
    let colour = vec4f(vec4i((vec4(entry.x) >> vec4(0u, 8, 16, 24)) & vec4(0xffu))) * (1.0 / 255.0);
    let head = bitcast<vec4f>(bits[0]);
    let instance = Instance(head, bitcast<vec2f>(bits[1].xy), bits, colour, entry.y & 31, (entry.y >> 5) & 7, index);
    let pixels = array(
        data(index - 8), data(index - 7), data(index - 6), data(index - 5),
        data(index - 4), data(index - 3), data(index - 2), data(index - 1),
    );
    return Paint(instance, brush_at(index - 3), pixels, corner, clip, is_base);
}

fn blend_pixel(below: vec4f, paint: Paint, x: u32, y: u32) -> vec4f {
    // Neighbours get the side that they share from the same sum.
    let pixel = Pixel(paint.corner.xyxy + vec4f(vec4(x, y, x + 1, y + 1)), vec2(x, y), paint.corner.x + 8.0);
    let is_clipped = HAS_CLIP && (paint.clip & (1u << (8 * y + x))) == 0;
    var brush = paint.brush;
    brush.pixel = paint.pixels[2 * y + x / 4][x % 4];
    let point = to_brush(brush, middle(pixel.sides));
    let in = paint.instance;
    let colour = select(colour_of(in, brush, point), base_colour_of(in, brush, point), paint.is_base);
    let covered = select(coverage_of(in, pixel), base_coverage_of(in, pixel), paint.is_base);
    let coverage = select(covered, 0.0, is_clipped);
    let blended = below + (vec4f(colour.rgb, 1.0) - below) * (coverage * colour.a);
    return vec4f(blended.rgb, select(blended.a, 1.0, OPAQUE));
}

fn blend_group(below: Group, paint: Paint, x: u32, y: u32) -> Group {
    return Group(
        blend_pixel(below[0], paint, x, y), blend_pixel(below[1], paint, x + 1, y),
        blend_pixel(below[2], paint, x + 2, y), blend_pixel(below[3], paint, x + 3, y),
    );
}

fn blend_tile(below: Tile, paint: Paint) -> Tile {
    return Tile(
        blend_group(below[0], paint, 0, 0), blend_group(below[1], paint, 4, 0),
        blend_group(below[2], paint, 0, 1), blend_group(below[3], paint, 4, 1),
        blend_group(below[4], paint, 0, 2), blend_group(below[5], paint, 4, 2),
        blend_group(below[6], paint, 0, 3), blend_group(below[7], paint, 4, 3),
    );
}

// Rounds by pushing the fractions out of each f32, which is quicker than a conversion.
fn to_bytes(pixel: vec4f) -> u32 {
    let bytes = bitcast<vec4u>(select(pixel, pixel.bgra, BGRA) * 255.0 + 8388608.0);
    let word = (bytes.x & 0xff) | bytes.y << 8 | bytes.z << 16 | select(bytes.w, 255, OPAQUE) << 24;
    // Mesa stores lane by lane, and without this its compiler moves all the packing into that loop.
    return max(word, dispatch.zero);
}

fn store(index: u32, group: Group) {
    framebuffer[index] = vec4(to_bytes(group[0]), to_bytes(group[1]), to_bytes(group[2]), to_bytes(group[3]));
}

@compute @workgroup_size(64)
fn draw_tiles(@builtin(global_invocation_id) thread: vec3u) {
    if thread.x >= dispatch.tiles {
        return;
    }
    // The tile's column and row, its first entry, how many it has, and the colour behind them.
    let header = data(dispatch.first_tile + thread.x);
    let tile = vec2(header.x & 0xffff, header.x >> 16);
    let backdrop = unpack4x8unorm(header.w);
    let plain = Group(backdrop, backdrop, backdrop, backdrop);
    let corner = vec2f(tile * vec2(8u, 4u));
    var groups = Tile(plain, plain, plain, plain, plain, plain, plain, plain);
    var index = header.y;
    var clip = 0xffffffffu;
    if HAS_BASE {
        groups = blend_tile(groups, paint_of(textureLoad(entries, texel_of(index)).xy, corner, clip, true));
        index++;
    }
    if HAS_REST {
        loop {
            let entry = textureLoad(entries, texel_of(index)).xy;
            let paint = paint_of(entry, corner, clip, false);
            groups = blend_tile(groups, paint);
            clip = select(0xffffffffu, entry.x, paint.instance.kind == CLIP_KIND);
            index++;
            continuing {
                break if index >= header.y + header.z;
            }
        }
    }
    let first = 4 * tile.y * dispatch.stride + 2 * tile.x;
    store(first, groups[0]);
    store(first + 1, groups[1]);
    store(first + dispatch.stride, groups[2]);
    store(first + dispatch.stride + 1, groups[3]);
    store(first + 2 * dispatch.stride, groups[4]);
    store(first + 2 * dispatch.stride + 1, groups[5]);
    store(first + 3 * dispatch.stride, groups[6]);
    store(first + 3 * dispatch.stride + 1, groups[7]);
}
