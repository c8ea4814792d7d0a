//! The tray of potted balls, and the picker for the tip's point.

use crate::geom::Colour;
use crate::pool::{Paint, Shot};
use crate::views::theme;
use crate::window::{drags::drags, style::colour};
use egui::{Align2, Color32, FontId, Rect, Sense, Stroke, Ui, vec2};
use glam::{DVec2, dvec2};

const IVORY: Color32 = Color32::from_rgb(243, 240, 230);

/// The tray's balls to a row, and the most that it shows: the latest.
const ROW: usize = 8;
const MOST_SHOWN: usize = 2 * ROW;

/// The balls that are down, in the order in which they fell.
pub fn tray(ui: &mut Ui, potted: impl Iterator<Item = Paint>) {
    let potted: Vec<Paint> = potted.collect();
    let pitch = (ui.available_width() - 8.0) / ROW as f32;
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
    for (place, paint) in potted[potted.len().saturating_sub(MOST_SHOWN)..].iter().enumerate() {
        let centre =
            area.min + vec2(4.0, 2.0) + (vec2((place % ROW) as f32, (place / ROW) as f32) + vec2(0.5, 0.5)) * pitch;
        painter.circle(
            centre,
            radius,
            if paint.striped { IVORY } else { colour(paint.colour) },
            Stroke::new(1.0, colour(theme::BORDER)),
        );
        if paint.striped {
            let band = Rect::from_center_size(centre, vec2(3.0, 1.2) * radius);
            painter.with_clip_rect(band.intersect(painter.clip_rect())).circle_filled(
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

/// The cue ball as the player sees it, with the tip's point. Returns a new point, in radii right and up.
pub fn tip(ui: &mut Ui, tip: DVec2) -> Option<DVec2> {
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
    // The very centre is what is wanted most, and is hard to hit.
    Some(if offset.length() < 0.08 { DVec2::ZERO } else { dvec2(offset.x.into(), (-offset.y).into()) })
}
