// Draws shapes with no rasteriser: a thread takes a run of one kind in a tile of 8 by 4 pixels, and
// blends it in registers. `gpu::tiled` says why, and lays out what is read here.
//
// A line that holds a hash sign is written out once for each pixel, with its number. One with a dollar
// sign is written out for each group of four. `draw` comes from a file in tiles/, and the `instance_at`
// that it calls is made from the kind's fields.

// Whether blue comes first in the target's bytes.
override BGRA: bool;

// Whether every run starts on plain ground and may change its whole tile.
override PLAIN: bool;

struct Picture {
    size: vec2f,
    // Where this dispatch's runs lie in `records`, and how many there are.
    first_run: u32,
    runs: u32,
}

@group(0) @binding(0) var<uniform> picture: Picture;

// Storage textures, because a software adapter reads them thirty times faster than buffers.
// The polygons' points, each with the one after it, then the instances, then the runs.
@group(0) @binding(1) var records: texture_storage_2d<rgba32uint, read>;
// For each run, where its instances lie in `records`, above a byte that only polygons use.
@group(0) @binding(2) var entries: texture_storage_2d<r32uint, read>;
// What earlier runs have drawn, four pixels to a texel.
@group(0) @binding(3) var below: texture_storage_2d<rgba32uint, read>;

@group(0) @binding(4) var<storage, read_write> drawn: array<vec4u>;

// Premultiplied pixels in the target's bytes, in rows from the top.
alias Tile = array<u32, 32>;

struct Run {
    corner: vec2u,
    // Whether it goes on what is `below`, and not on the plain pixel `ground`.
    continues: bool,
    ground: u32,
    first_entry: u32,
    entries: u32,
    // A bit for each pixel that it may change.
    clip: u32,
}

fn texel_of(index: u32) -> vec2u {
    return vec2(index & 8191, index >> 13);
}

fn record(index: u32) -> vec4u {
    return textureLoad(records, texel_of(index));
}

fn chain_point(index: u32) -> vec2f {
    return bitcast<vec2f>(record(index).xy);
}

fn run_at(index: u32) -> Run {
    let words = record(picture.first_run + index);
    let corner = vec2(words.x & 0xffff, words.x >> 16) * vec2(8u, 4u);
    // The clip is a bit for each column, and then one for each row, which is spread to a byte.
    let clip = ((words.z >> 16) & 0xff) * ((((words.z >> 24) & 0xf) * 0x204081) & 0x1010101);
    let continues = select((words.z >> 31) != 0, false, PLAIN);
    return Run(corner, continues, words.w, words.y, words.z & 0xffff, select(clip, 0xffffffffu, PLAIN));
}

// The sides of a tile's nth pixel. Neighbours get the side that they share from the same sum.
fn pixel_of(corner: vec2u, n: u32) -> vec4f {
    return vec2f(corner).xyxy + vec4f(vec2(n % 8, n / 8).xyxy + vec4(0, 0, 1, 1));
}

// Rounds numbers from 0 to 256 by pushing their fractions out of an f32, which is quicker than a conversion.
fn rounded(value: vec4f) -> vec4u {
    return bitcast<vec4u>(value + 8388608.0) & vec4(0x1ffu);
}

// Blends as bytes, as the rasteriser does, and two channels at a time.
fn over(pixel: u32, paint: Paint) -> u32 {
    let rgb = select(paint.colour.rgb, paint.colour.bgr, BGRA);
    let value = rounded(vec4f(rgb * 255.0, paint.coverage * (paint.colour.a * 256.0)));
    let to = vec2(value.x | value.z << 16, value.y | 0xff0000);
    let start = vec2(pixel, pixel >> 8) & vec2(0xff00ffu);
    let pairs = ((((to - start) * value.w + 0x800080) >> vec2(8u)) + start) & vec2(0xff00ffu);
    return pairs.x | pairs.y << 8;
}

// Where a tile's nth group of four pixels lies.
fn group_of(corner: vec2u, n: u32) -> vec2u {
    return vec2(corner.x / 4 + n % 2, corner.y + n / 2);
}

// Rows start 256 bytes apart, as a copy to a texture demands.
fn store(group: vec2u, pixels: vec4u) {
    drawn[group.y * ((u32(picture.size.x) + 63) / 64 * 16) + group.x] = pixels;
}

@compute @workgroup_size(256)
fn draw_runs(@builtin(global_invocation_id) thread: vec3u) {
    if thread.x >= picture.runs {
        return;
    }
    let run = run_at(thread.x);
    // A run with nothing below reads the first tile, which stays in the cache.
    let source = select(vec2(0u), run.corner, run.continues);
    var before: array<vec4u, 8>;
    before[$] = select(vec4(run.ground), textureLoad(below, group_of(source, $)), run.continues);
    var tile: Tile;
    tile[#] = before[# / 4][# % 4];
    for (var index = 0u; index < run.entries; index++) {
        draw(textureLoad(entries, texel_of(run.first_entry + index)).x, run.corner, &tile);
    }
    before[# / 4][# % 4] = select(before[# / 4][# % 4], tile[#], (run.clip & (1u << #)) != 0);
    store(group_of(run.corner, $), before[$]);
}

// For tiles of one colour.
@compute @workgroup_size(256)
fn fill_runs(@builtin(global_invocation_id) thread: vec3u) {
    if thread.x < picture.runs {
        let run = run_at(thread.x);
        store(group_of(run.corner, $), vec4(run.ground));
    }
}
