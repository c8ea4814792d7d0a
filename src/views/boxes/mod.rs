//! A debugger for a map's hierarchy: see it, probe it and mend it.
//!
//! ```
//! use carom::files::{Source, map::read_map};
//! use carom::views::BoxesView;
//!
//! let map = read_map(&Source::new("map.txt", "0 0 0 5 5 1\n1 2 2 9 9"))?.value;
//! let mut view = BoxesView::new(map, Vec::new());
//! assert_eq!(view.survey().sticking_out().len(), 1);
//! view.refit().unwrap();
//! assert!(view.survey().sticking_out().is_empty());
//! # Ok::<(), carom::files::Problem>(())
//! ```

mod coverage;
mod edit;
mod findings;
mod heat;
mod layers;
mod mosaic;
mod nest;
mod pointer;
mod probe;
mod survey;

pub use edit::Refusal;
pub use layers::{Layer, Layers, scale_colour};
pub use pointer::Tool;
pub use probe::Probing;
pub use survey::{Hierarchy, Item, MOST_PAIRS, Survey};

use super::background::BackgroundTask;
use super::{Document, Pointer, View};
use crate::canvas::{Camera, Canvas};
use crate::geom::Rect;
use crate::map::{Heat, Map, Shot};
use glam::DVec2;
use mosaic::{Blocks, Mosaic};
use nest::Nest;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

/// Up to this many boxes, a survey is over sooner than the window would look in on another thread.
const QUICK_SURVEY: usize = 20_000;

/// A map's boxes, their hierarchy, and shots fired at them.
#[derive(Debug)]
pub struct BoxesView {
    /// What is drawn.
    pub layers: Layers,
    /// What the mouse does.
    pub tool: Tool,
    /// What the user has chosen.
    pub selected: Option<Item>,
    /// What the mouse is over, in the picture or in a list.
    pub hovered: Option<Item>,
    survey: Arc<Survey>,
    surveyor: Option<BackgroundTask<()>>,
    heat_gauger: Option<BackgroundTask<()>>,
    /// Whether it has ever been polled. If so, a picture need not wait for the heat map, as another will follow.
    is_polled: bool,
    shots: Vec<Shot>,
    /// Whether the shots stay when another map is opened.
    shots_stay: bool,
    shows_built: bool,
    isolation: Option<Isolation>,
    probing: Option<Probing>,
    heat_area: Option<Rect>,
    home: Rect,
    journal: edit::Journal,
    hand: pointer::Hand,
    cache: Cache,
}

/// What has been worked out for drawing the map as it is now.
#[derive(Debug, Default)]
struct Cache {
    solids: Mosaic,
    /// The depth and number of each container in the last picture, kept for its memory.
    outlined: Vec<(usize, usize)>,
    protrusions: Option<Blocks>,
    overlaps: Option<Blocks>,
    hits: Option<findings::Hits>,
    /// For the file's hierarchy, and for carom's.
    heat: [Arc<OnceLock<Heat>>; 2],
}

/// One subtree, shown alone.
#[derive(Debug)]
struct Isolation {
    item: Item,
    nest: Nest,
    /// The numbers of `solids` in the shown hierarchy.
    numbers: Vec<usize>,
    solids: Blocks,
}

impl BoxesView {
    /// Shows `map`, with `shots` fired at it.
    pub fn new(map: Map, shots: Vec<Shot>) -> Self {
        Self {
            layers: Layers::default(),
            tool: Tool::Select,
            selected: None,
            hovered: None,
            home: home(&map, &shots),
            survey: Arc::new(Survey::new(map)),
            surveyor: None,
            heat_gauger: None,
            is_polled: false,
            shots,
            shots_stay: false,
            shows_built: false,
            isolation: None,
            probing: None,
            heat_area: None,
            journal: edit::Journal::default(),
            hand: pointer::Hand::default(),
            cache: Cache::default(),
        }
    }

    /// The map, with the edits so far.
    pub fn map(&self) -> &Map {
        self.survey.file().map()
    }

    /// What is known about the map. Each edit makes a new one.
    pub fn survey(&self) -> &Arc<Survey> {
        &self.survey
    }

    /// The shots.
    pub fn shots(&self) -> &[Shot] {
        &self.shots
    }

    /// Fires other shots, at this map and at those opened later.
    pub fn set_shots(&mut self, shots: Vec<Shot>) {
        self.home = home(self.map(), &shots);
        (self.shots, self.shots_stay, self.cache.hits) = (shots, true, None);
    }

    /// The hierarchy that is drawn.
    pub fn shown(&self) -> &Hierarchy {
        self.survey.hierarchy(self.shows_built)
    }

    /// Draws carom's hierarchy, or the file's. Painting follows the stage's BVH switch in this way.
    pub fn show_built(&mut self, built: bool) {
        if std::mem::replace(&mut self.shows_built, built) != built {
            self.revise();
        }
    }

    /// Whether probes and the heat map follow carom's hierarchy: if it is drawn, or the file has none.
    pub fn follows_built(&self) -> bool {
        self.shows_built || self.survey.file().levels() == 0
    }

    /// The top of the subtree that is shown alone.
    pub fn isolated(&self) -> Option<Item> {
        self.isolation.as_ref().map(|isolation| isolation.item)
    }

    /// Shows only `item` and what lies below it or, if it is not in the shown hierarchy, everything.
    pub fn isolate(&mut self, item: Option<Item>) {
        let map = self.shown().map();
        self.isolation = item.and_then(|item| {
            let top = self.shown().find(item)?;
            let numbers: Vec<usize> = map.subtree(top).into_iter().filter(|&it| map.is_solid(it)).collect();
            let solids = numbers.iter().map(|&number| map.rects()[number]).collect();
            Some(Isolation { item, nest: Nest::new(map, &[top]), numbers, solids })
        });
    }

    /// [`Nest::shown`], for the containers that the layers and the isolation leave.
    fn containers(&self, area: &Rect, scale: f64, found: impl FnMut(usize)) -> bool {
        self.layers.has(Layer::Containers) && {
            let nest = self.isolation.as_ref().map_or_else(|| self.shown().nest(), |isolation| &isolation.nest);
            nest.shown(self.shown().map(), area, scale, &self.layers.depths, found)
        }
    }

    /// Replaces the map, and returns the survey of the old one.
    fn set_map(&mut self, map: Map) -> Arc<Survey> {
        self.home = home(&map, &self.shots);
        let old = std::mem::replace(&mut self.survey, Arc::new(Survey::new(map)));
        self.cache = Cache::default();
        // carom's nodes are made afresh, so their numbers now mean others.
        self.selected.take_if(|item| matches!(item, Item::Node(_)));
        self.isolation.take_if(|isolation| matches!(isolation.item, Item::Node(_)));
        self.revise();
        self.probe(self.probing.as_ref().map(Probing::probe));
        old
    }

    /// Brings what refers to the shown hierarchy up to date with it.
    fn revise(&mut self) {
        self.selected = self.selected.filter(|&item| self.shown().find(item).is_some());
        self.isolate(self.isolated());
        self.point_away();
        self.hand.drag = None;
        if let Some(probing) = &mut self.probing {
            probing.visit = None;
        }
    }
}

/// All the boxes and the shots' origins, with a margin.
fn home(map: &Map, shots: &[Shot]) -> Rect {
    let bounds = shots.iter().fold(map.bounds(), |all, shot| all.union(&Rect::around(shot.origin(), DVec2::ZERO)));
    Rect::around(bounds.centre(), bounds.half_size() * 1.16)
}

impl View for BoxesView {
    fn name(&self) -> &str {
        "Boxes"
    }

    fn description(&self) -> &str {
        "A map's boxes, their hierarchy, and rays traced through a BVH."
    }

    fn home(&self) -> Rect {
        self.home
    }

    fn poll(&mut self) -> bool {
        self.is_polled = true;
        BackgroundTask::finish(&mut self.surveyor, Duration::ZERO);
        let is_due = self.survey.stats().is_none();
        if is_due && self.map().rects().len() <= QUICK_SURVEY {
            self.survey.complete();
        } else if is_due && self.surveyor.is_none() {
            let survey = Arc::clone(&self.survey);
            self.surveyor = Some(BackgroundTask::start(move || survey.complete()));
        }
        // The poll that sees the end asks for one more frame, in which the panel shows the results.
        self.poll_heat() || is_due || self.surveyor.is_some()
    }

    fn document(&mut self) -> Option<&mut dyn Document> {
        Some(self)
    }

    fn reset(&mut self) {
        (self.layers, self.tool, self.selected) = (Layers::default(), Tool::Select, None);
        (self.isolation, self.probing) = (None, None);
        self.measure_heat_over(None);
    }

    fn point(&mut self, pointer: Pointer, camera: &Camera) {
        self.answer(pointer, camera);
    }

    fn paint(&mut self, canvas: &mut Canvas) {
        // The heat map lies under the solids but depends on the hierarchy, so then both wait for the overlay.
        if !self.layers.has(Layer::Heat) {
            self.paint_solids(canvas);
        }
    }

    fn paint_overlay(&mut self, canvas: &mut Canvas, bvh: bool) {
        self.show_built(bvh);
        self.paint_layers(canvas);
    }

    fn paint_aids(&mut self, canvas: &mut Canvas) {
        self.paint_selection(canvas);
    }
}
