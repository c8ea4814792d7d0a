// Draws an ellipse or a polygon. Only a polygon's entry has anything in its low byte.

fn draw(entry: u32, corner: vec2u, tile: ptr<function, Tile>) {
    if (entry & 0xff) == 0 {
        drawEllipse(entry, corner, tile);
    } else {
        drawPolygon(entry, corner, tile);
    }
}
