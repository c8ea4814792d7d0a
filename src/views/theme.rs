//! The colours that the views and the panel share.

use crate::geom::Colour;
pub use crate::overlay::depth_colour as depth;

/// Behind everything.
pub const BACKGROUND: Colour = Colour::hex(0x12151a);
/// A surface just above the background: the panel, the floor of the box.
pub const SURFACE: Colour = Colour::hex(0x1b1f27);
/// Borders.
pub const BORDER: Colour = Colour::hex(0x303744);
/// Text.
pub const TEXT: Colour = Colour::hex(0xdde2ea);
/// Text that matters less.
pub const MUTED: Colour = Colour::hex(0x8d97a7);
/// The one colour that asks for attention.
pub const ACCENT: Colour = Colour::hex(0xf2b84b);
/// Errors and warnings.
pub const ALARM: Colour = Colour::hex(0xff7a66);

/// The colour for lines and labels on `background`: light on a dark one, and dark on a light one.
pub fn foreground_on(background: Colour) -> Colour {
    let lightness = 2 * u32::from(background.r) + 5 * u32::from(background.g) + u32::from(background.b);
    if lightness > 8 * 140 { Colour::hex(0x414a58) } else { MUTED }
}
