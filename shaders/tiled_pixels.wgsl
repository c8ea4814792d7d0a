// Draws a shape on a tile, pixel by pixel.

fn draw(shape: Shape, groups: u32, corner: vec2u, tile: ptr<function, Tile>) {
    tile[#] = over(tile[#], shade(shape, pixel_of(corner, #)));
}
