// Draws a polygon on a tile, edge by edge, so that each point is read once for all the pixels.
//
// Its edges are in up to eight groups, and its entry has a bit for each that takes any area of the tile.

fn draw(entry: u32, corner: vec2u, tile: ptr<function, Tile>) {
    let shape = place(instance_at(entry >> 8), 0);
    let chain = chain_of(shape);
    let groups = (entry & 0xff) | 0x100;
    let shift = max(firstLeadingBit(chain.y - 1), 2) - 2;
    let limit = pixel_of(corner, 31).z - shape.centre.x;
    var areas: array<f32, 32>;
    var index = countTrailingZeros(groups) << shift;
    loop {
        let next = index + 1;
        let start = point(chain.x + index, shape.axes);
        let end = point(chain.x + select(next, 0, next == chain.y), shape.axes);
        areas[#] += edge_area(start, end, pixel_of(corner, #) - shape.centre.xyxy, limit);
        let group = next >> shift;
        index = max(next, (group + countTrailingZeros(groups >> group)) << shift);
        continuing {
            break if index >= chain.y;
        }
    }
    tile[#] = over(tile[#], filled(shape, areas[#]));
}
