//! Set-up mode: moving, adding, painting and removing balls. Each edit makes the current position the starting layout.

use super::aim::paint_ring;
use super::{Activity, Layout, Mode, PoolView, State};
use crate::canvas::Canvas;
use crate::physics::{Ball, World};
use crate::pool::{Game, Paint};
use crate::views::{Pointer, theme};
use glam::DVec2;
use std::sync::Arc;

/// The selected ball in set-up mode, and the drag in progress.
#[derive(Clone, Copy, Debug, Default)]
pub struct Selection {
    ball: Option<usize>,
    /// During a drag, the offset from the pointer to the ball's centre.
    grab_offset: Option<DVec2>,
    /// Whether the current gesture has already recorded its undo step.
    has_undo_step: bool,
}

impl Selection {
    /// Deselects the ball if it is not on the table of `world`.
    pub fn drop_if_off_table(&mut self, world: &World) {
        self.ball.take_if(|&mut ball| ball >= world.balls().len() || world.ball(ball).pocketed);
    }
}

impl PoolView {
    /// Enters or leaves set-up mode. Balls that still move stop where they are.
    pub fn set_setting_up(&mut self, on: bool) {
        (self.mode, self.autoplay) = (if on { Mode::SetUp(Selection::default()) } else { Mode::Play }, None);
        self.sync_with_table();
    }

    /// The ball that is selected, and its paint.
    pub fn selected(&self) -> Option<(usize, Paint)> {
        let Mode::SetUp(Selection { ball: Some(ball), .. }) = self.mode else { return None };
        Some((ball, self.game().config().paints()[ball]))
    }

    /// Paints the selected ball. Calls up to the next [`Self::end_gesture`] are one step to undo.
    pub fn paint_selected(&mut self, paint: Paint) {
        self.edit(|balls, ball| balls[ball].1 = paint);
    }

    /// Removes the selected ball, unless it is the cue ball.
    pub fn remove_selected(&mut self) {
        if self.selected().is_some_and(|(ball, _)| Some(ball) != self.game().config().cue_ball()) {
            self.edit(|balls, ball| _ = balls.remove(ball));
            self.mode = Mode::SetUp(Selection::default());
        }
    }

    /// Makes the next edit a separate undo step.
    pub fn end_gesture(&mut self) {
        if let Mode::SetUp(selection) = &mut self.mode {
            selection.has_undo_step = false;
        }
    }

    /// Ends a drag where it is.
    pub(super) fn end_drag(&mut self) {
        if let Mode::SetUp(selection) = &mut self.mode {
            *selection = Selection { ball: selection.ball, ..Selection::default() };
        }
    }

    /// Changes the list of balls, given the selected ball's index. All balls stop, and a pocketed cue ball returns. A
    /// change that leaves no valid table is dropped.
    fn edit(&mut self, change: impl FnOnce(&mut Vec<(Ball, Paint)>, usize)) {
        let Mode::SetUp(selection @ Selection { ball: Some(ball), .. }) = self.mode else { return };
        let (mut position, old) = (self.game().config().clone(), &self.state.layout);
        let is_layout = position.world.at_rest() && position.has_same_position(&old.config);
        position.return_cue_ball().ok();
        let mut balls = position.still_balls();
        change(&mut balls, ball);
        let Ok(config) = position.with_balls(&balls) else { return };
        let generation = old.generation + u32::from(!(is_layout && config.has_same_table(&old.config)));
        let state = State::new(Layout { config: Arc::new(config), generation }, Game::Classic);
        self.mode = Mode::SetUp(Selection { has_undo_step: true, ..selection });
        if selection.has_undo_step {
            self.state = state;
            self.sync_with_table();
        } else {
            self.push_state(state);
        }
    }

    pub(super) fn handle_setup_pointer(&mut self, pointer: Pointer) {
        let Mode::SetUp(selection) = self.mode else { return };
        match (pointer, selection.ball.zip(selection.grab_offset)) {
            (Pointer::Press(at), _) => self.grab(at),
            (Pointer::Drag(at), Some((ball, grab_offset))) => {
                if let Some(spot) = self.game().world().nearest_free_spot(ball, at + grab_offset) {
                    self.edit(|balls, ball| balls[ball].0.position = spot);
                }
            }
            (Pointer::Release(_) | Pointer::Cancel, _) => {
                if pointer == Pointer::Cancel && selection.has_undo_step {
                    self.history.undo(|earlier| std::mem::replace(&mut self.state, earlier));
                }
                self.end_drag();
                self.sync_with_table();
            }
            _ => {}
        }
    }

    /// Starts dragging the ball at `at`, or adds a new ball if there is none there.
    fn grab(&mut self, at: DVec2) {
        let world = self.game().world();
        let (count, is_on_table) = (world.balls().len(), world.table().holds(at));
        let under = world.balls().position(|ball| !ball.pocketed && ball.position.distance(at) <= 1.2 * ball.radius);
        let grab_offset = under.map_or(DVec2::ZERO, |ball| world.ball(ball).position - at);
        let ball = under.or(is_on_table.then_some(count));
        self.mode = Mode::SetUp(Selection { ball, grab_offset: Some(grab_offset), has_undo_step: false });
        if ball == Some(count) {
            let (size, is_taken) = (self.game().world().table().size(), |balls: &[(Ball, Paint)], number| {
                balls.iter().any(|(ball, paint)| !ball.pocketed && paint.number == Some(number))
            });
            self.edit(|balls, _| {
                // The first ball on an empty table is the cue ball. Others copy the last ball, with the lowest free
                // number.
                let template =
                    balls.last().map_or(Ball { radius: size.min_element() / 44.0, ..Ball::at(at) }, |last| last.0);
                let number = (1..).find(|&number| !is_taken(balls, number)).filter(|_| !balls.is_empty());
                balls.push((Ball { position: at, pocketed: false, ..template }, Paint::numbered(number.unwrap_or(0))));
            });
            self.sync_with_table();
        }
    }

    pub(super) fn paint_selection(&self, canvas: &mut Canvas) {
        if let Some((ball, _)) = self.selected().filter(|_| self.activity() == Activity::SettingUp) {
            let Ball { position, radius, .. } = self.game().world().ball(ball);
            paint_ring(canvas, position, 1.5 * radius, theme::ACCENT);
        }
    }
}
