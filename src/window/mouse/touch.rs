//! Touch gesture recognition. One finger acts as the primary button, and two or more pan and zoom.

use egui::{TouchDeviceId, TouchId, TouchPhase};
use glam::DVec2;

/// Identifies one finger across events.
pub type FingerId = (TouchDeviceId, TouchId);

/// A recognised gesture. Positions are in pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Gesture {
    /// A single finger has moved from `start` to `at`. `ends` is set if it was lifted, as in a tap.
    Drag { start: DVec2, at: DVec2, ends: bool },
    /// Cancels the current drag, if there is one.
    Cancel,
    /// The fingers' centre has moved from `from` to `to`, and their spread has scaled by `factor`.
    Pinch { start: DVec2, from: DVec2, to: DVec2, factor: f64 },
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum State {
    /// One finger is down. No press is sent yet, because a press may edit and a second finger may follow.
    #[default]
    Pending,
    Dragging,
    /// Lasts until every finger is lifted, so that the last finger down cannot start a drag.
    Pinching,
}

/// The fingers that are down on the view.
#[derive(Debug, Default)]
pub struct Touches {
    fingers: Vec<(FingerId, DVec2)>,
    /// Where the first finger touched.
    start: DVec2,
    state: State,
}

impl Touches {
    /// Whether a finger is down.
    pub fn is_active(&self) -> bool {
        !self.fingers.is_empty()
    }

    /// Stops the fingers now down from tapping or dragging.
    pub fn cancel_drag(&mut self) {
        self.state = State::Pinching;
    }

    /// Handles one touch event. A finger must move `slop` pixels before it drags.
    pub fn update(&mut self, finger: FingerId, phase: TouchPhase, at: DVec2, slop: f64) -> Option<Gesture> {
        if phase == TouchPhase::Start {
            self.fingers.retain(|it| it.0 != finger);
            (self.start, self.state) =
                if self.is_active() { (self.start, State::Pinching) } else { (at, State::Pending) };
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
            (TouchPhase::Move, State::Pending) if at.distance(start) < slop => None,
            // A tap clicks where the finger first touched, even if it moved a little.
            (TouchPhase::End, State::Pending) if at.distance(start) < slop => {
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
        let (positions, count) = (self.fingers.iter().map(|it| it.1), self.fingers.len() as f64);
        let centre = positions.clone().sum::<DVec2>() / count;
        (centre, positions.map(|position| position.distance(centre)).sum::<f64>() / count)
    }
}
