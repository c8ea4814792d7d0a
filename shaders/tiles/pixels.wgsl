// Draws a shape on a tile, pixel by pixel.

fn draw(entry: u32, corner: vec2u, tile: ptr<function, Tile>) {
    let shape = place(instance_at(entry >> 8), 0);
    tile[#] = over(tile[#], shade(shape, pixel_of(corner, #)));
}
