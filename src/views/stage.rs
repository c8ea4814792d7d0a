use super::{BounceView, BoxesView, Deadline, Document, Ground, PoolView, SceneView, View, theme};
use crate::canvas::{Camera, Canvas, Stroke, Viewport, YAxis};
use crate::files::{self, Problem, samples};
use crate::geom::{Colour, Rect};
use crate::physics::Crowd;
use glam::{DVec2, UVec2, dvec2, uvec2};

/// One of the views, or all four.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Show {
    /// A pool table.
    Pool,
    /// Balls in a box.
    Bounce,
    /// A map and its shots.
    Boxes,
    /// A scene graph.
    Scene,
    /// All four at once.
    Demo,
}

impl Show {
    /// The four views, and then the demo.
    pub const ALL: [Self; 5] = [Self::Pool, Self::Bounce, Self::Boxes, Self::Scene, Self::Demo];

    /// Its name, for people.
    pub fn name(self) -> &'static str {
        ["Pool", "Bounce", "Boxes", "Scene", "Demo"][self as usize]
    }

    /// The indices of the views that it shows.
    fn panes(self) -> std::ops::Range<usize> {
        if self == Self::Demo { 0..4 } else { self as usize..self as usize + 1 }
    }
}

/// One of each view.
#[derive(Debug)]
#[allow(missing_docs, reason = "the types say it")]
pub struct Views {
    pub pool: PoolView,
    pub bounce: BounceView,
    pub boxes: BoxesView,
    pub scene: SceneView,
}

impl Views {
    /// Each on its built-in sample.
    pub fn samples() -> Self {
        let read = || -> Result<Self, Problem> {
            let (map, shots) = (samples::warehouse(), files::map::read_shots(&samples::warehouse_shots())?);
            Ok(Self {
                pool: PoolView::new(files::config::read_config(&files::config::built_in())?.value),
                bounce: BounceView::new(Crowd::default()).map_err(|error| Problem::new(error.to_string()))?,
                boxes: BoxesView::new(files::map::read_map(&map)?.value, shots.value).read_from(&map),
                scene: SceneView::new(files::scene::read_scene(&samples::puppet())?.value),
            })
        };
        read().expect("the built-in samples are sound")
    }

    fn all(&self) -> [&dyn View; 4] {
        [&self.pool, &self.bounce, &self.boxes, &self.scene]
    }

    fn all_mut(&mut self) -> [&mut dyn View; 4] {
        [&mut self.pool, &mut self.bounce, &mut self.boxes, &mut self.scene]
    }
}

/// Where a view's camera looks.
#[derive(Clone, Copy, Debug)]
enum Aim {
    /// At the view's home, whatever the viewport's size.
    Home,
    /// At a given part of the world, likewise.
    At(Rect),
    /// Wherever the user has panned and zoomed to.
    Free(Camera),
}

/// The views, their cameras and their layers, laid out in a viewport.
#[derive(Debug)]
pub struct Stage {
    /// The views.
    pub views: Views,
    /// Whether the BVH is drawn over each.
    pub bvh: bool,
    /// Whether the window holds time still.
    pub paused: bool,
    /// The colour behind them.
    pub background: Colour,
    /// Where they go in the picture.
    pub viewport: Viewport,
    show: Show,
    aims: [Aim; 4],
    grids: [bool; 4],
}

impl Stage {
    /// A stage that shows `show`, in a viewport of the size that suits it.
    pub fn new(views: Views, show: Show) -> Self {
        let size = match show {
            Show::Bounce => UVec2::splat(views.bounce.crowd().size.round().clamp(64.0, 4096.0) as u32),
            Show::Demo => uvec2(1440, 900),
            _ => uvec2(1280, 720),
        };
        let grids = views.all().map(|view| view.ground() == Ground::Chart);
        let (background, viewport) = (theme::BACKGROUND, Viewport::whole(size));
        let mut stage =
            Self { views, bvh: false, paused: false, background, viewport, show, aims: [Aim::Home; 4], grids };
        stage.show(show);
        stage
    }

    /// What it shows.
    pub fn shown(&self) -> Show {
        self.show
    }

    /// Shows something else. The cameras start afresh on the way into or out of the demo, where views change size.
    pub fn show(&mut self, show: Show) {
        if (self.show == Show::Demo) != (show == Show::Demo) {
            self.aims = [Aim::Home; 4];
        }
        self.show = show;
        if show == Show::Demo {
            self.views.pool.play_for_show();
        }
    }

    /// Whether a shown view has its grid on.
    pub fn has_grid(&self) -> bool {
        self.show.panes().any(|pane| self.grids[pane])
    }

    /// Turns the shown views' grids on or off. In the demo, only the charts get one.
    pub fn set_grid(&mut self, on: bool) {
        for pane in self.show.panes() {
            self.grids[pane] = on && (self.show != Show::Demo || self.views.all()[pane].ground() == Ground::Chart);
        }
    }

    /// Fits `world`, or else all of each shown view, in the viewport.
    pub fn fit(&mut self, world: Option<Rect>) {
        self.aims[self.show.panes()].fill(world.map_or(Aim::Home, Aim::At));
    }

    /// Changes the camera of the view at `pixel`.
    pub fn steer(&mut self, pixel: DVec2, change: impl FnOnce(&mut Camera)) {
        let pane = self.pane_at(pixel);
        let mut camera = self.camera(pane);
        change(&mut camera);
        self.aims[pane] = Aim::Free(camera);
    }

    /// Magnifies the views that the user has zoomed, as when the display's pixels change size. The others fit anyway.
    pub fn magnify(&mut self, factor: f64) {
        for aim in &mut self.aims {
            if let Aim::Free(camera) = aim {
                camera.zoom(factor, camera.viewport().rect().centre());
            }
        }
    }

    /// The view at `pixel`, and its camera.
    pub fn view_at(&mut self, pixel: DVec2) -> (&mut dyn View, Camera) {
        let (pane, camera) = (self.pane_at(pixel), self.camera(self.pane_at(pixel)));
        (self.views.all_mut().into_iter().nth(pane).expect("there are four panes"), camera)
    }

    /// Keeps a view's camera where it is now, even if its content changes size.
    pub fn hold_camera(&mut self, view: Show) {
        if let Some(Aim::Home) = self.aims.get(view as usize) {
            self.aims[view as usize] = Aim::At(self.views.all()[view as usize].home());
        }
    }

    /// The content of `view`, if that can be edited and saved.
    pub fn document(&mut self, view: Show) -> Option<&mut dyn Document> {
        self.views.all_mut().into_iter().nth(view as usize)?.document()
    }

    /// Whether `view` has edits that are not saved.
    pub fn has_unsaved(&mut self, view: Show) -> bool {
        self.document(view).is_some_and(|document| document.edits().unsaved)
    }

    /// The views that show.
    pub fn shown_views(&mut self) -> impl Iterator<Item = &mut dyn View> {
        self.views.all_mut().into_iter().take(self.show.panes().end).skip(self.show.panes().start)
    }

    /// Whether time would change the picture.
    pub fn is_moving(&self) -> bool {
        self.views.all()[self.show.panes()].iter().any(|view| view.is_moving())
    }

    /// Runs the shown views on for `seconds`, and returns the share of that which the slowest managed.
    pub fn advance(&mut self, seconds: f64, deadline: Deadline) -> f64 {
        let mut share: f64 = 1.0;
        for view in self.shown_views().filter(|view| view.is_moving() && seconds > 0.0) {
            let start = view.time();
            view.advance_to(start + seconds, deadline);
            if view.is_moving() && !deadline.is_ahead() {
                share = share.min((view.time() - start) / seconds);
            }
        }
        share
    }

    /// Starts a picture of `size` on `canvas`, and draws the shown views. `aids` adds their handles for the mouse.
    pub fn paint(&mut self, canvas: &mut Canvas, size: UVec2, aids: bool) {
        canvas.clear(size, self.background);
        let ink = theme::ink_on(self.background);
        for pane in self.show.panes() {
            canvas.set_camera(self.camera(pane));
            let view = &mut self.views.all_mut()[pane];
            let grid = self.grids[pane].then(|| view.ground());
            if grid == Some(Ground::Chart) {
                canvas.grid(ink.with_alpha(110));
            }
            view.paint(canvas);
            if grid == Some(Ground::Table) {
                canvas.grid(Colour::WHITE.with_alpha(150));
            }
            view.paint_overlay(canvas, self.bvh);
            if grid.is_some() {
                canvas.grid_labels(ink);
            }
            if aids {
                view.paint_aids(canvas);
            }
        }
        if self.show == Show::Demo {
            self.paint_dividers(canvas, ink);
        }
    }

    /// Draws the lines between the demo's views.
    fn paint_dividers(&self, canvas: &mut Canvas, ink: Colour) {
        canvas.set_camera(Camera::pixels(self.viewport));
        let (all, middle) = (self.viewport.rect(), self.pane_viewport(3).rect().min());
        let stroke = Stroke::new(2.0, ink.mix(self.background, 0.7));
        canvas.line(dvec2(middle.x, all.min().y), dvec2(middle.x, all.max().y), stroke);
        canvas.line(dvec2(all.min().x, middle.y), dvec2(all.max().x, middle.y), stroke);
    }

    fn pane_at(&self, pixel: DVec2) -> usize {
        let panes = self.show.panes();
        panes.clone().find(|&pane| self.pane_viewport(pane).rect().contains_point(pixel)).unwrap_or(panes.start)
    }

    /// The demo has the two wide views on the left, and the two square ones on the right.
    fn pane_viewport(&self, pane: usize) -> Viewport {
        if self.show != Show::Demo {
            return self.viewport;
        }
        let Viewport { origin, size } = self.viewport;
        let (split, is_second) = (size * uvec2(5, 4) / 8, glam::BVec2::new(pane % 2 == 1, pane >= 2));
        Viewport {
            origin: UVec2::select(is_second, origin + split, origin),
            size: UVec2::select(is_second, size - split, split),
        }
    }

    /// The camera of the view that shows; in the demo, of the first.
    pub fn shown_camera(&self) -> Camera {
        self.camera(self.show.panes().start)
    }

    fn camera(&self, pane: usize) -> Camera {
        let (view, viewport) = (self.views.all()[pane], self.pane_viewport(pane));
        let y_axis = if view.ground() == Ground::Chart { YAxis::Up } else { YAxis::Down };
        let margin = if self.show == Show::Demo { 0.08 } else { 0.0 };
        match self.aims[pane] {
            Aim::Home => {
                Camera::fit(view.home().grown(margin * view.home().half_size().min_element()), y_axis, viewport)
            }
            Aim::At(world) => Camera::fit(world, y_axis, viewport),
            Aim::Free(camera) => camera.moved_to(viewport),
        }
    }
}
