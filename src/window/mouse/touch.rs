//! Fingers on a touch screen. One acts as the main button, and two or more pan and zoom.

use egui::{TouchDeviceId, TouchId, TouchPhase};
use glam::DVec2;

/// What tells one finger from another.
pub type Finger = (TouchDeviceId, TouchId);

/// What a finger's move asks of the view. Places are in pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Gesture {
    /// The only finger has gone from where it landed to here. `ends` is set if it was lifted, as in a tap.
    Drag { start: DVec2, at: DVec2, ends: bool },
    /// The drag is called off, if there is one.
    Cancel,
    /// The fingers' centre has moved from one place to another, and their spread has grown by `factor`.
    Pinch { start: DVec2, from: DVec2, to: DVec2, factor: f64 },
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum State {
    /// One finger has landed. The view is not told yet, since a press may edit and a second finger may follow.
    #[default]
    Landed,
    Dragging,
    /// It lasts until every finger is lifted, so that the last one cannot press.
    Pinching,
}

/// The fingers that are down on the view.
#[derive(Debug, Default)]
pub struct Touches {
    fingers: Vec<(Finger, DVec2)>,
    /// Where the first of them landed.
    start: DVec2,
    state: State,
}

impl Touches {
    /// Whether a finger is down.
    pub fn is_active(&self) -> bool {
        !self.fingers.is_empty()
    }

    /// Keeps the fingers that are down from pressing.
    pub fn cancel_drag(&mut self) {
        self.state = State::Pinching;
    }

    /// Follows one event. A finger must go `slop` pixels before it drags.
    pub fn update(&mut self, finger: Finger, phase: TouchPhase, at: DVec2, slop: f64) -> Option<Gesture> {
        if phase == TouchPhase::Start {
            self.fingers.retain(|it| it.0 != finger);
            (self.start, self.state) =
                if self.is_active() { (self.start, State::Pinching) } else { (at, State::Landed) };
            self.fingers.push((finger, at));
            return Some(Gesture::Cancel);
        }
        let (index, start) = (self.fingers.iter().position(|it| it.0 == finger)?, self.start);
        let (from, old_spread) = self.centre_and_spread();
        match phase {
            TouchPhase::Move => self.fingers[index].1 = at,
            _ => _ = self.fingers.remove(index),
        }
        match (phase, self.state) {
            (TouchPhase::Move, State::Pinching) => {
                let (to, spread) = self.centre_and_spread();
                let factor = if spread > 0.0 && old_spread > 0.0 { spread / old_spread } else { 1.0 };
                Some(Gesture::Pinch { start, from, to, factor })
            }
            (TouchPhase::Cancel, _) | (_, State::Pinching) => Some(Gesture::Cancel),
            (TouchPhase::Move, State::Landed) if at.distance(start) < slop => None,
            // A tap is a click where the finger landed, however it rolled.
            (TouchPhase::End, State::Landed) if at.distance(start) < slop => {
                Some(Gesture::Drag { start, at: start, ends: true })
            }
            _ => {
                self.state = State::Dragging;
                Some(Gesture::Drag { start, at, ends: phase == TouchPhase::End })
            }
        }
    }

    /// The fingers' mean position, and their mean distance from it.
    fn centre_and_spread(&self) -> (DVec2, f64) {
        let (places, count) = (self.fingers.iter().map(|it| it.1), self.fingers.len() as f64);
        let centre = places.clone().sum::<DVec2>() / count;
        (centre, places.map(|place| place.distance(centre)).sum::<f64>() / count)
    }
}
