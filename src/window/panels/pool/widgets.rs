//! The tray of potted balls, and the picker for the cue tip's offset.

use crate::geom::Colour;
use crate::pool::{Paint, Shot};
use crate::views::theme;
use crate::window::{drags::drags, style::colour};
use egui::{Align2, Color32, FontId, Rect, Sense, Stroke, Ui, vec2};
use glam::{DVec2, dvec2};

const IVORY: Color32 = Color32::from_rgb(243, 240, 230);

/// The tray has two rows, and shows only the most recently potted balls.
const BALLS_PER_ROW: usize = 8;
const MAX_SHOWN: usize = 2 * BALLS_PER_ROW;

/// Shows the potted balls, in the order in which they were potted.
pub fn tray(ui: &mut Ui, potted: impl Iterator<Item = Paint>) {
    let potted: Vec<Paint> = potted.collect();
    let pitch = (ui.available_width() - 8.0) / BALLS_PER_ROW as f32;
    let (area, _) = ui.allocate_exact_size(vec2(ui.available_width(), 2.0 * pitch + 4.0), Sense::hover());
    let (painter, radius) = (ui.painter(), 0.41 * pitch);
    painter.rect_filled(area, 8.0, colour(theme::BACKGROUND));
    if potted.is_empty() {
        painter.text(
            area.center(),
            Align2::CENTER_CENTER,
            "Potted balls go here",
            FontId::proportional(12.0),
            colour(theme::MUTED),
        );
    }
    for (index, paint) in potted[potted.len().saturating_sub(MAX_SHOWN)..].iter().enumerate() {
        let centre = area.min
            + vec2(4.0, 2.0)
            + (vec2((index % BALLS_PER_ROW) as f32, (index / BALLS_PER_ROW) as f32) + vec2(0.5, 0.5)) * pitch;
        painter.circle(
            centre,
            radius,
            if paint.striped { IVORY } else { colour(paint.colour) },
            Stroke::new(1.0, colour(theme::BORDER)),
        );
        if paint.striped {
            let stripe = Rect::from_center_size(centre, vec2(3.0, 1.2) * radius);
            painter.with_clip_rect(stripe.intersect(painter.clip_rect())).circle_filled(
                centre,
                radius,
                colour(paint.colour),
            );
        }
        if let Some(number) = paint.number {
            painter.circle_filled(centre, 0.55 * radius, IVORY);
            painter.text(centre, Align2::CENTER_CENTER, number, FontId::proportional(0.8 * radius), Color32::BLACK);
        }
    }
}

/// Shows the cue ball from the player's side, with the tip's contact point. Returns a new offset, in radii right and
/// up.
pub fn tip_picker(ui: &mut Ui, tip: DVec2) -> Option<DVec2> {
    let (area, response) = ui.allocate_exact_size(vec2(80.0, 80.0), Sense::CLICK | Sense::DRAG);
    let (painter, centre, radius) = (ui.painter(), area.center(), 0.47 * area.width());
    let line = Stroke::new(1.0, colour(Colour::BLACK.with_alpha(50)));
    painter.circle_filled(centre, radius, IVORY);
    painter.circle_stroke(centre, radius * Shot::MAX_OFFSET as f32, line);
    for arm in [vec2(radius, 0.0), vec2(0.0, radius)] {
        painter.line_segment([centre - arm, centre + arm], line);
    }
    painter.circle_filled(centre + vec2(tip.x as f32, -tip.y as f32) * radius, 6.0, colour(Colour::hex(0x3f76b8)));
    let response = response.on_hover_text("Where the tip strikes: high for follow, low for draw, and aside for side");
    let offset = (drags(&response).last()?.to - centre) / radius;
    // Snap to the centre, which is the most common choice and is hard to hit exactly.
    Some(if offset.length() < 0.08 { DVec2::ZERO } else { dvec2(offset.x.into(), (-offset.y).into()) })
}
