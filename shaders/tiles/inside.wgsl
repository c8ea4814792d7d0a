// Draws an opaque shape on a tile that lies wholly inside it. Its coverage is never worked out.

fn draw(entry: u32, corner: vec2u, tile: ptr<function, Tile>) {
    let shape = place(instance_at(entry >> 8), 0);
    tile[#] = over(0, Paint(vec4f(shade(shape, pixel_of(corner, #)).colour.rgb, 1.0), 1.0));
}
