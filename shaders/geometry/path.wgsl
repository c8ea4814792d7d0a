// A path reaches the shader as masks that `gpu::raster` made. A mask is a tile's coverage in two texels, for its left
// half and its right, with a word for each row and a byte for each pixel.

fn mask_byte(rows: vec4u, in_tile: vec2u) -> f32 {
    return f32(i32((rows[in_tile.y] >> (8 * (in_tile.x % 4))) & 0xff)) * (1.0 / 255.0);
}

// From vertex buffers, it is a strip of tiles: its top left, the width of its masks, its whole width, and the index of
// its first mask. Past the masks it is solid.

fn path_vertex(in: Instance, vertex: u32) -> vec2f {
    return box_corner(in.head.xyxy + vec4f(0.0, 0.0, in.head.w, 4.0), vertex);
}

fn path_coverage(in: Instance, pixel: Pixel) -> f32 {
    let x = pixel.sides.x - in.head.x;
    let rows = data(u32(in.tail.x) + u32(min(x, in.head.z) / 4.0));
    return select(1.0, mask_byte(rows, pixel.in_tile), x < in.head.z);
}

// In a tile, it is one mask.
fn mask_coverage(in: Instance, pixel: Pixel) -> f32 {
    return mask_byte(select(in.bits[0], in.bits[1], pixel.in_tile.x >= 4), pixel.in_tile);
}
