// Draws a polygon on a tile, edge by edge, so that each point is read once for all the pixels.
//
// An edge takes none of a pixel to its right, and its own height of one to its left. The heights in a row cancel, so
// the edges on either one side of a tile can be left out: here, those on the side of the polygon's centre.
// They are in up to eight groups, and the entry has a bit for each that remains.

fn draw(entry: u32, corner: vec2u, tile: ptr<function, Tile>) {
    let shape = place(instance_at(entry >> 8), 0);
    let chain = chain_of(shape);
    let groups = (entry & 0xff) | 0x100;
    let shift = max(firstLeadingBit(chain.y - 1), 2) - 2;
    let limit = pixel_of(corner, 31).z - shape.centre.x;
    let first = chain_point(chain.x);
    var areas: array<f32, 32>;
    var heights = vec4f(0.0);
    var index = countTrailingZeros(groups) << shift;
    loop {
        let next = index + 1;
        let ends = bitcast<vec4f>(record(chain.x + index));
        let start = under(shape.axes, ends.xy);
        let end = under(shape.axes, select(ends.zw, first, next == chain.y));
        areas[#] += edge_area(start, end, pixel_of(corner, #) - shape.centre.xyxy, limit);
        heights += vec4f(
            height(start, end, pixel_of(corner, 0) - shape.centre.xyxy),
            height(start, end, pixel_of(corner, 8) - shape.centre.xyxy),
            height(start, end, pixel_of(corner, 16) - shape.centre.xyxy),
            height(start, end, pixel_of(corner, 24) - shape.centre.xyxy),
        );
        let group = next >> shift;
        index = max(next, (group + countTrailingZeros(groups >> group)) << shift);
        continuing {
            break if index >= chain.y;
        }
    }
    let left_out = select(vec4f(0.0), -heights, f32(corner.x + 4) < shape.centre.x);
    tile[#] = over(tile[#], filled(shape, areas[#] + left_out[# / 8]));
}

// The signed height of an edge in a pixel's row.
fn height(a: vec2f, b: vec2f, pixel: vec4f) -> f32 {
    let y = ends_in_row(a, b, pixel);
    return y.y - y.x;
}
