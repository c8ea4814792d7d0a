//! The pool view's panel.

use super::Panel;
use crate::views::Stage;
use crate::window::style::{fact, section};
use egui::Ui;

#[derive(Default)]
pub struct PoolPanel {}

impl Panel for PoolPanel {
    fn side(&mut self, ui: &mut Ui, stage: &mut Stage) {
        let view = &stage.views.pool;
        let world = &view.config().world;
        section(ui, "Table");
        fact(ui, "Time", format_args!("{:.2} s{}", world.time(), if world.at_rest() { ", at rest" } else { "" }));
        fact(ui, "Balls", world.balls().len());
        fact(ui, "Pocketed", world.balls().filter(|ball| ball.pocketed).count());
        fact(ui, "Impacts between balls", world.collisions().balls);
        fact(ui, "Impacts on cushions", world.collisions().cushions);
    }

    fn hint(&self, _: &Stage) -> String {
        "R plays it again. The wheel zooms, and the right button pans.".into()
    }
}
