//! The player's input: aiming, pulling the cue back, striking, placing the cue ball, and asking for a hint.

use super::aim::{Preview, paint_ghost, paint_ring, power_of, speed_of};
use super::hint::HintSearch;
use super::{Activity, Mode, PoolView, cue};
use crate::canvas::{Camera, Canvas};
use crate::geom::Colour;
use crate::physics::Ball;
use crate::pool::{Advice, Shot};
use crate::views::{Pointer, theme};
use glam::DVec2;
use std::sync::Arc;
use std::task::Poll;

/// The pull that gives full power, as a fraction of the view's shorter side.
const FULL_PULL: f64 = 0.36;

/// A pull with less power than this counts as a click, and does not strike.
const MIN_POWER: f64 = 0.03;

/// The power that a new shot starts with.
const DEFAULT_POWER: f64 = 0.45;

impl PoolView {
    /// The shot that is lined up.
    pub fn shot(&self) -> Shot {
        self.shot
    }

    /// The shot's power, from 0 to 1.
    pub fn power(&self) -> f64 {
        power_of(self.shot.speed(), self.game().world())
    }

    /// Lines up a shot at `angle` degrees.
    pub fn set_angle(&mut self, angle: f64) {
        self.adjust_shot(angle.rem_euclid(360.0), self.shot.speed(), self.shot.tip());
    }

    /// Sets the power, from 0 to 1.
    pub fn set_power(&mut self, power: f64) {
        self.adjust_shot(self.shot.angle(), speed_of(power, self.game().world()), self.shot.tip());
    }

    /// Moves the tip on the ball, in radii right and up, as far as it can go without a miscue.
    pub fn set_tip(&mut self, tip: DVec2) {
        self.adjust_shot(self.shot.angle(), self.shot.speed(), tip.clamp_length_max(Shot::MAX_OFFSET));
    }

    /// Aims at the middle of the next ball, clockwise, that may be hit.
    pub fn aim_at_next_ball(&mut self) {
        let Some(cue) = self.cue_ball() else { return };
        let bearings = self.game().targets().map(|ball| bearing(&cue, self.game().world().ball(ball).position));
        let turn = |angle: &f64| (angle - self.shot.angle() - 1e-6).rem_euclid(360.0);
        if let Some(angle) = bearings.min_by(|a, b| turn(a).total_cmp(&turn(b))) {
            self.set_angle(angle);
        }
    }

    /// A preview of the start of the shot that is lined up.
    pub fn preview(&mut self) -> Option<&Preview> {
        self.preview.get_or_insert_with(|| Preview::new(&self.state.table.game, self.shot)).as_ref()
    }

    /// Plays the shot that is lined up, if one may be played.
    pub fn strike(&mut self) {
        let mut next = self.state.clone();
        if self.activity() == Activity::Aiming && self.shot.speed() > 0.0 && next.table.strike(self.shot).is_ok() {
            next.last_shot = Some(Arc::new(next.table.clone()));
            self.push_state(next);
        }
    }

    /// Takes the cue ball up again, if the rules allow.
    pub fn pick_up_cue_ball(&mut self) {
        if let Some(ball) =
            self.cue_ball().filter(|_| self.activity() == Activity::Aiming && self.game().has_ball_in_hand())
        {
            (self.mode, self.hint_search, self.advice) = (Mode::Place { at: ball.position }, None, None);
        }
    }

    /// Moves the cue ball in hand by `offset` of its radii.
    pub fn nudge_cue_ball(&mut self, offset: DVec2) {
        let (radius, size) = (self.cue_ball().map_or(0.0, |ball| ball.radius), self.game().world().table().size());
        if let Mode::Place { at } = self.mode {
            self.move_ball_in_hand((at + offset * radius).clamp(DVec2::ZERO, size));
        }
    }

    /// Puts the cue ball in hand down, on the last free spot that it was held over.
    pub fn put_down_cue_ball(&mut self) {
        if let Mode::Place { .. } = self.mode {
            self.mode = Mode::Play;
            self.aim_at_nearest_ball();
        }
    }

    /// Starts the search for a hint.
    pub fn ask_for_hint(&mut self) {
        self.put_down_cue_ball();
        if self.activity() == Activity::Aiming && self.hint_search.is_none() {
            (self.hint_search, self.advice) = (Some(HintSearch::start(self.game(), self.seed())), None);
        }
    }

    /// `Pending` during a search. After it, the hint that the cue is lined up on, if one was found.
    pub fn hint(&self) -> Option<Poll<Option<&Advice>>> {
        self.hint_search
            .as_ref()
            .map(|_| Poll::Pending)
            .or(self.advice.as_ref().map(|advice| Poll::Ready(advice.as_ref())))
    }

    /// Cancels a pull, a locked aim, a hint, a replay or autoplay.
    pub fn cancel(&mut self) {
        match self.mode {
            Mode::Pull { speed, .. } => {
                self.mode = Mode::Play;
                self.set_shot(Shot::new(self.shot.angle(), speed, self.shot.tip()).ok());
            }
            Mode::Replay(_) => self.set_replaying(false),
            _ if self.autoplay.is_some() => self.set_autoplay(false),
            _ => (self.hint_search, self.advice, self.holds_aim) = (None, None, false),
        }
    }

    /// Lines up the hint once the search has ended. Returns whether the search is still running.
    pub(super) fn poll_hint(&mut self, wait: bool) -> bool {
        if let Some(advice) = self.hint_search.as_mut().and_then(|hint_search| hint_search.take_result(wait)) {
            self.set_shot(advice.as_ref().map(|advice| advice.shot));
            self.holds_aim = true;
            (self.hint_search, self.advice) = (None, Some(advice));
        }
        self.hint_search.is_some()
    }

    pub(super) fn cue_ball(&self) -> Option<Ball> {
        self.game().config().cue_ball().map(|ball| self.game().world().ball(ball))
    }

    /// Lines up a plain shot at the nearest ball that may be hit.
    pub(super) fn aim_at_nearest_ball(&mut self) {
        let Some(cue) = self.cue_ball().filter(|_| self.game().is_ready()) else { return };
        let targets = self.game().targets().map(|ball| self.game().world().ball(ball).position);
        let nearest = targets.min_by(|a, b| a.distance(cue.position).total_cmp(&b.distance(cue.position)));
        let angle = nearest.map_or(0.0, |target| bearing(&cue, target));
        self.adjust_shot(angle, speed_of(DEFAULT_POWER, self.game().world()), DVec2::ZERO);
    }

    /// Changes the shot on the player's input, which discards any hint.
    fn adjust_shot(&mut self, angle: f64, speed: f64, tip: DVec2) {
        self.advice = None;
        self.set_shot(Shot::new(angle, speed, tip).ok());
    }

    fn set_shot(&mut self, shot: Option<Shot>) {
        (self.shot, self.preview) = (shot.unwrap_or(self.shot), None);
    }

    /// Moves the ball in hand to `at` if that spot is free, and returns whether it was.
    fn move_ball_in_hand(&mut self, at: DVec2) -> bool {
        self.mode = Mode::Place { at };
        self.state.table.game.place_cue_ball(at)
    }

    pub(super) fn handle_play_pointer(&mut self, pointer: Pointer, camera: &Camera) {
        let Some(cue) = self.cue_ball() else { return };
        let is_aiming = self.activity() == Activity::Aiming;
        let follows_mouse = is_aiming && self.autoplay.is_none() && !self.holds_aim;
        match (pointer, &self.mode) {
            (Pointer::Press(_), _) if self.autoplay.is_some() => self.set_autoplay(false),
            (Pointer::Hover(at) | Pointer::Drag(at), Mode::Place { .. }) => _ = self.move_ball_in_hand(at),
            (Pointer::Release(at), Mode::Place { .. }) => {
                _ = self.move_ball_in_hand(at).then(|| self.put_down_cue_ball())
            }
            (Pointer::Hover(at), Mode::Play) if follows_mouse && at.distance(cue.position) > cue.radius => {
                self.set_angle(bearing(&cue, at));
            }
            (Pointer::Press(from), Mode::Play) if is_aiming => {
                (self.mode, self.hint_search) = (Mode::Pull { from, speed: self.shot.speed() }, None);
            }
            (Pointer::Drag(at) | Pointer::Release(at), &Mode::Pull { from, .. }) => {
                let full = FULL_PULL * f64::from(camera.viewport().size.min_element()) / camera.scale();
                self.set_power((from - at).dot(self.shot.direction()) / full);
                match pointer {
                    Pointer::Release(_) if self.power() >= MIN_POWER => self.strike(),
                    Pointer::Release(_) => {
                        self.cancel();
                        // Too short a pull is a click, which locks or unlocks the aim.
                        self.holds_aim = !self.holds_aim;
                    }
                    _ => {}
                }
            }
            (Pointer::Cancel, Mode::Pull { .. }) => self.cancel(),
            _ => {}
        }
    }

    /// Rings the ball that must be hit first, if the rules leave no choice: its number may be facing away.
    fn mark_only_target(&self, canvas: &mut Canvas) {
        let mut targets = self.game().targets().map(|ball| self.game().world().ball(ball));
        if let (Some(ball), None, 2..) = (targets.next(), targets.next(), self.game().left().len()) {
            paint_ring(canvas, ball.position, 1.5 * ball.radius, theme::ACCENT);
        }
    }

    pub(super) fn paint_aiming_aids(&mut self, canvas: &mut Canvas) {
        let Some(ball) = self.cue_ball() else { return };
        if matches!(self.activity(), Activity::Aiming | Activity::Placing) {
            self.mark_only_target(canvas);
        }
        match self.mode {
            Mode::Place { at } if at == ball.position => paint_ring(canvas, at, 1.7 * ball.radius, Colour::WHITE),
            Mode::Place { at } => paint_ghost(canvas, at, ball.radius, theme::ALARM),
            _ if self.activity() == Activity::Aiming => {
                let is_pulled = matches!(self.mode, Mode::Pull { .. });
                if self.shows_preview || self.advice.is_some() {
                    self.preview().inspect(|preview| preview.paint(canvas));
                }
                cue::paint(canvas, &ball, self.shot, self.power() * if is_pulled { 1.0 } else { 0.2 });
            }
            _ => {}
        }
    }
}

/// The angle in degrees from the cue ball to `point`.
fn bearing(cue: &Ball, point: DVec2) -> f64 {
    (point - cue.position).to_angle().to_degrees().rem_euclid(360.0)
}
