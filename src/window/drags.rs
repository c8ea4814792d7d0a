//! Clicks and drags on a widget, read from the raw events.
//!
//! egui's `Response` misses a drag that begins and ends within one frame, as most clicks do on a slow adapter.

use egui::{Event, PointerButton, Pos2, Response};

/// A drag with the primary button, finished or in progress. A click is a drag of zero length.
#[derive(Clone, Copy, Debug)]
pub struct Drag {
    pub from: Pos2,
    pub to: Pos2,
    pub is_released: bool,
}

/// The drags on a widget that were under way at any moment since the last frame, in order.
pub fn drags(response: &Response) -> Vec<Drag> {
    let (context, id) = (&response.ctx, response.id);
    let is_over = |at| response.interact_rect.contains(at) && context.layer_id_at(at) == Some(response.layer_id);
    let (mut held, mut ended) = (context.data(|data| data.get_temp::<Option<Drag>>(id)).flatten(), Vec::new());
    for event in context.input(|input| input.events.clone()) {
        match event {
            Event::PointerMoved(to) => held = held.map(|drag| Drag { to, ..drag }),
            Event::PointerButton { button: PointerButton::Primary, pos, pressed: true, .. } => {
                held = (response.enabled() && is_over(pos)).then_some(Drag { from: pos, to: pos, is_released: false });
            }
            Event::PointerButton { button: PointerButton::Primary, pos, .. } => {
                ended.extend(held.take().map(|drag| Drag { to: pos, is_released: true, ..drag }));
            }
            _ => {}
        }
    }
    // The release is missed if the widget was hidden at the time.
    held.take_if(|_| !context.input(|input| input.pointer.primary_down()));
    context.data_mut(|data| data.insert_temp(id, held));
    ended.extend(held);
    ended
}
