//! The stage: lays out a list of views, gives each a camera, and advances and paints them.

use super::{Deadline, Document, View, ViewKind, theme};
use crate::canvas::{Camera, Canvas, Stroke, Viewport, YAxis};
use crate::geom::{Colour, Rect};
use glam::{DVec2, UVec2, dvec2, uvec2};
use std::{any::Any, fmt, ops::Range};

/// The default size of the demo, in pixels.
const DEMO_SIZE: UVec2 = uvec2(1440, 900);

/// Which of a [`Stage`]'s views are on the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Show {
    /// The view of this index.
    One(usize),
    /// All of them side by side: the demo.
    All,
}

/// Where a view's camera looks.
#[derive(Clone, Copy, Debug)]
enum Framing {
    /// At the view's home, whatever the viewport's size.
    Home,
    /// At a given part of the world, whatever the viewport's size.
    At(Rect),
    /// Wherever the user has panned and zoomed to.
    Free(Camera),
}

/// A view, and how it is shown.
struct Pane {
    view: Box<dyn View>,
    framing: Framing,
    grid: bool,
}

impl fmt::Debug for Pane {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { view, framing, grid } = self;
        f.debug_struct("Pane").field("view", &view.name()).field("framing", framing).field("grid", grid).finish()
    }
}

/// A list of views with their cameras, laid out in a viewport.
#[derive(Debug)]
pub struct Stage {
    /// Whether the BVH is drawn over each view.
    pub bvh: bool,
    /// Whether the window has paused time.
    pub paused: bool,
    /// The colour behind the views.
    pub background: Colour,
    /// The part of the picture that the views fill.
    pub viewport: Viewport,
    panes: Vec<Pane>,
    show: Show,
}

impl Stage {
    /// A stage with one view.
    pub fn of(view: impl View) -> Self {
        Self::new(vec![Box::new(view)], Show::One(0))
    }

    /// A stage that shows `show` of `views`, in a viewport of the size that suits it.
    ///
    /// # Panics
    /// If `show` names no view.
    pub fn new(views: Vec<Box<dyn View>>, show: Show) -> Self {
        let size = match show {
            Show::One(index) => views[index].default_size(),
            Show::All => DEMO_SIZE,
        };
        let pane = |view: Box<dyn View>| Pane { grid: view.kind() == ViewKind::Chart, view, framing: Framing::Home };
        let (background, viewport) = (theme::BACKGROUND, Viewport::whole(size));
        let panes = views.into_iter().map(pane).collect();
        let mut stage = Self { bvh: false, paused: false, background, viewport, panes, show };
        stage.show(show);
        stage
    }

    /// The stage's views, in order.
    pub fn views(&self) -> impl ExactSizeIterator<Item = &dyn View> {
        self.panes.iter().map(|pane| &*pane.view)
    }

    /// The view of type `V` that is shown alone, or else the first of that type.
    pub fn view<V: View>(&self) -> Option<&V> {
        (&*self.panes[self.index_of::<V>()?].view as &dyn Any).downcast_ref()
    }

    /// As [`Self::view`], but mutable.
    pub fn view_mut<V: View>(&mut self) -> Option<&mut V> {
        let index = self.index_of::<V>()?;
        (&mut *self.panes[index].view as &mut dyn Any).downcast_mut()
    }

    /// The index of the view that [`Self::view`] returns.
    pub fn index_of<V: View>(&self) -> Option<usize> {
        let mut indices = self.shown_range().chain(0..self.panes.len());
        indices.find(|&index| (&*self.panes[index].view as &dyn Any).is::<V>())
    }

    /// What can be shown: each view and then, if there are several, all of them.
    pub fn choices(&self) -> impl Iterator<Item = Show> + use<> {
        (0..self.panes.len()).map(Show::One).chain((self.panes.len() > 1).then_some(Show::All))
    }

    /// The display name of `show`.
    pub fn name_of(&self, show: Show) -> &str {
        match show {
            Show::One(index) => self.panes[index].view.name(),
            Show::All => "Demo",
        }
    }

    /// Which views are shown.
    pub fn shown(&self) -> Show {
        self.show
    }

    /// The index of the view that is shown alone, if one is.
    pub fn shown_index(&self) -> Option<usize> {
        if let Show::One(index) = self.show { Some(index) } else { None }
    }

    fn shown_range(&self) -> Range<usize> {
        self.shown_index().map_or(0..self.panes.len(), |index| index..index + 1)
    }

    fn shown_panes(&mut self) -> &mut [Pane] {
        let range = self.shown_range();
        &mut self.panes[range]
    }

    /// Changes which views are shown. Entering or leaving the demo resets the cameras, because the views change size.
    ///
    /// # Panics
    /// If `show` names no view.
    pub fn show(&mut self, show: Show) {
        if (self.show == Show::All) != (show == Show::All) {
            self.panes.iter_mut().for_each(|pane| pane.framing = Framing::Home);
        }
        self.show = show;
        assert!(!self.shown_panes().is_empty(), "a stage needs a view");
        if show == Show::All {
            self.shown_views().for_each(View::start_demo);
        }
    }

    /// Whether a shown view has its grid on.
    pub fn has_grid(&self) -> bool {
        self.panes[self.shown_range()].iter().any(|pane| pane.grid)
    }

    /// Turns the shown views' grids on or off. In the demo, only the charts get one.
    pub fn set_grid(&mut self, on: bool) {
        let is_alone = self.show != Show::All;
        for pane in self.shown_panes() {
            pane.grid = on && (is_alone || pane.view.kind() == ViewKind::Chart);
        }
    }

    /// Fits `world`, or else all of each shown view, in the viewport.
    pub fn fit(&mut self, world: Option<Rect>) {
        self.shown_panes().iter_mut().for_each(|pane| pane.framing = world.map_or(Framing::Home, Framing::At));
    }

    /// Changes the camera of the view at `pixel`.
    pub fn steer(&mut self, pixel: DVec2, change: impl FnOnce(&mut Camera)) {
        let index = self.index_at(pixel);
        let mut camera = self.camera(index);
        change(&mut camera);
        self.panes[index].framing = Framing::Free(camera);
    }

    /// Magnifies the views that the user has zoomed, as when the display's pixels change size. The others fit anyway.
    pub fn magnify(&mut self, factor: f64) {
        for pane in &mut self.panes {
            if let Framing::Free(camera) = &mut pane.framing {
                camera.zoom(factor, camera.viewport().rect().centre());
            }
        }
    }

    /// The view at `pixel`, and its camera.
    pub fn view_at(&mut self, pixel: DVec2) -> (&mut dyn View, Camera) {
        let (index, camera) = (self.index_at(pixel), self.camera(self.index_at(pixel)));
        (&mut *self.panes[index].view, camera)
    }

    /// Keeps the camera of the view at `index` where it is now, even if its content changes size.
    pub fn hold_camera(&mut self, index: usize) {
        let pane = &mut self.panes[index];
        if let Framing::Home = pane.framing {
            pane.framing = Framing::At(pane.view.home());
        }
    }

    /// The content of the view at `index`, if that can be edited and saved.
    pub fn document(&mut self, index: usize) -> Option<&mut dyn Document> {
        self.panes[index].view.document()
    }

    /// The document of the view that is shown alone.
    pub fn shown_document(&mut self) -> Option<&mut dyn Document> {
        self.document(self.shown_index()?)
    }

    /// Whether the view at `index` has edits that are not saved.
    pub fn has_unsaved(&mut self, index: usize) -> bool {
        self.document(index).is_some_and(|document| document.edits().unsaved)
    }

    /// The views that are shown.
    pub fn shown_views(&mut self) -> impl Iterator<Item = &mut dyn View> {
        self.shown_panes().iter_mut().map(|pane| &mut *pane.view)
    }

    /// Whether time would change the picture.
    pub fn is_moving(&self) -> bool {
        self.panes[self.shown_range()].iter().any(|pane| pane.view.is_moving())
    }

    /// Advances the shown views by `seconds`, and returns the fraction of that time which the slowest one managed.
    pub fn advance(&mut self, seconds: f64, deadline: Deadline) -> f64 {
        let mut fraction: f64 = 1.0;
        for view in self.shown_views().filter(|view| view.is_moving() && seconds > 0.0) {
            let start = view.time();
            view.advance_to(start + seconds, deadline);
            if view.is_moving() && !deadline.has_time_left() {
                fraction = fraction.min((view.time() - start) / seconds);
            }
        }
        fraction
    }

    /// Clears `canvas` to `size`, and draws the shown views. `aids` adds their handles for the mouse.
    pub fn paint(&mut self, canvas: &mut Canvas, size: UVec2, aids: bool) {
        canvas.clear(size, self.background);
        let foreground = theme::foreground_on(self.background);
        for index in self.shown_range() {
            canvas.set_camera(self.camera(index));
            let Pane { view, grid, .. } = &mut self.panes[index];
            let grid = grid.then(|| view.kind());
            if grid == Some(ViewKind::Chart) {
                canvas.grid(foreground.with_alpha(110));
            }
            view.paint(canvas);
            if grid == Some(ViewKind::Table) {
                canvas.grid(Colour::WHITE.with_alpha(150));
            }
            view.paint_overlay(canvas, self.bvh);
            if grid.is_some() {
                canvas.grid_labels(foreground);
            }
            if aids {
                view.paint_aids(canvas);
            }
        }
        if self.shown_range().len() > 1 {
            self.paint_dividers(canvas, foreground);
        }
    }

    /// Draws the lines between the demo's views.
    fn paint_dividers(&self, canvas: &mut Canvas, foreground: Colour) {
        canvas.set_camera(Camera::pixels(self.viewport));
        let (all, corner) = (self.viewport.rect(), |index| self.pane_viewport(index).rect().min());
        let stroke = Stroke::new(2.0, foreground.mix(self.background, 0.7));
        canvas.line(corner(1), dvec2(corner(1).x, all.max().y), stroke);
        for left in (2..self.panes.len()).step_by(2).map(corner) {
            canvas.line(left, dvec2(all.max().x, left.y), stroke);
        }
    }

    fn index_at(&self, pixel: DVec2) -> usize {
        let contains_pixel = |&index: &usize| self.pane_viewport(index).rect().contains_point(pixel);
        self.shown_range().find(contains_pixel).unwrap_or(self.shown_range().start)
    }

    /// The demo has two columns. The left is wider, to suit the pool table and the warehouse.
    fn pane_viewport(&self, index: usize) -> Viewport {
        if self.shown_range().len() == 1 {
            return self.viewport;
        }
        let Viewport { origin, size } = self.viewport;
        let (column, row, rows) = (index % 2, index as u32 / 2, self.panes.len().div_ceil(2) as u32);
        let corner = |column: usize, row: u32| uvec2([0, size.x * 5 / 8, size.x][column], size.y * row / rows);
        Viewport { origin: origin + corner(column, row), size: corner(column + 1, row + 1) - corner(column, row) }
    }

    /// The camera of the view that is shown, or of the first view in the demo.
    pub fn shown_camera(&self) -> Camera {
        self.camera(self.shown_range().start)
    }

    fn camera(&self, index: usize) -> Camera {
        let (Pane { view, framing, .. }, viewport) = (&self.panes[index], self.pane_viewport(index));
        let y_axis = if view.kind() == ViewKind::Chart { YAxis::Up } else { YAxis::Down };
        let margin = if self.show == Show::All { 0.08 } else { 0.0 };
        match *framing {
            Framing::Home => {
                Camera::fit(view.home().grown(margin * view.home().half_size().min_element()), y_axis, viewport)
            }
            Framing::At(world) => Camera::fit(world, y_axis, viewport),
            Framing::Free(camera) => camera.moved_to(viewport),
        }
    }
}
