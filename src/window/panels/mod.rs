//! The `Panel` trait, which supplies a view's controls, and the choice of a panel for each view.

mod bounce;
mod boxes;
mod pool;
mod scene;

use super::style::section;
use crate::views::{BounceView, BoxesView, PoolView, SceneView, Show, Stage, View};
use egui::Ui;
use std::any::Any;

/// A view's controls. Only the shown view's panel is called.
pub trait Panel {
    /// Fills the side panel, below the buttons that all views have.
    fn side_panel(&mut self, ui: &mut Ui, stage: &mut Stage);

    /// Adds panels along the other edges of the window, or overlays that float over the view.
    fn extra_panels(&mut self, _ui: &mut Ui, _stage: &mut Stage) {}

    /// The width and height, in points, that [`Self::extra_panels`] takes from the view.
    fn extra_size(&self) -> glam::Vec2 {
        glam::Vec2::ZERO
    }

    /// Handles the view's own keys. Not called while a text field has focus or a dialog is open.
    fn handle_input(&mut self, _ui: &Ui, _stage: &mut Stage) {}

    /// The view's keys and mouse gestures, with their descriptions, for the help.
    fn key_help(&self) -> &'static [(&'static str, &'static str)] {
        &[]
    }

    /// What to try next, for the status bar.
    fn hint(&self, stage: &Stage) -> String;
}

/// A panel for each of a stage's views, and one for the demo.
pub struct Panels {
    views: Vec<Box<dyn Panel>>,
    demo: DemoPanel,
}

impl Panels {
    pub fn new(stage: &Stage) -> Self {
        Self { views: stage.views().map(panel_for).collect(), demo: DemoPanel }
    }

    pub fn of(&mut self, show: Show) -> &mut dyn Panel {
        match show {
            Show::One(index) => &mut *self.views[index],
            Show::All => &mut self.demo,
        }
    }
}

fn panel_for(view: &dyn View) -> Box<dyn Panel> {
    let any: &dyn Any = view;
    if any.is::<PoolView>() {
        Box::new(pool::PoolPanel)
    } else if let Some(view) = any.downcast_ref::<BounceView>() {
        Box::new(bounce::BouncePanel::new(view))
    } else if any.is::<BoxesView>() {
        Box::new(boxes::BoxesPanel::default())
    } else if any.is::<SceneView>() {
        Box::new(scene::ScenePanel::default())
    } else {
        Box::new(DescriptionPanel)
    }
}

const PANEL_INVARIANT: &str = "a panel is called only while its view shows";

/// The view that a panel controls.
pub fn view_of<V: View>(stage: &Stage) -> &V {
    stage.view().expect(PANEL_INVARIANT)
}

pub fn view_of_mut<V: View>(stage: &mut Stage) -> &mut V {
    stage.view_mut().expect(PANEL_INVARIANT)
}

/// Stops the camera from auto-fitting. An edit may change the content's bounds, which must not move the picture.
fn hold_camera(stage: &mut Stage) {
    stage.hold_camera(stage.shown_index().expect(PANEL_INVARIANT));
}

/// The panel of a view that has no controls.
struct DescriptionPanel;

impl Panel for DescriptionPanel {
    fn side_panel(&mut self, ui: &mut Ui, stage: &mut Stage) {
        ui.add_space(10.0);
        stage.shown_views().for_each(|view| _ = ui.label(view.description()));
    }

    fn hint(&self, _: &Stage) -> String {
        "The wheel zooms, and Shift+drag pans. Space pauses, and F12 saves a picture.".into()
    }
}

struct DemoPanel;

impl Panel for DemoPanel {
    fn side_panel(&mut self, ui: &mut Ui, stage: &mut Stage) {
        for (number, view) in (1..).zip(stage.views()) {
            section(ui, &format!("{number}  {}", view.name()));
            ui.label(view.description());
        }
    }

    fn hint(&self, stage: &Stage) -> String {
        let last = stage.views().len().min(9);
        format!("Keys 1 to {last} show one view, and B the BVH in each. The wheel zooms, and Shift+drag pans.")
    }
}
