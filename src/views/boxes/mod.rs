//! A debugger for a map's hierarchy: see it, probe it and fix it.
//!
//! ```
//! use carom::files::{Source, map::read_map};
//! use carom::views::BoxesView;
//!
//! let map = read_map(&Source::new("map.txt", "0 0 0 5 5 1\n1 2 2 9 9"))?.value;
//! let mut view = BoxesView::new(map, Vec::new());
//! assert_eq!(view.analysis().sticking_out().len(), 1);
//! view.refit().unwrap();
//! assert!(view.analysis().sticking_out().is_empty());
//! # Ok::<(), carom::files::Problem>(())
//! ```

mod analysis;
mod box_set;
mod cull_tree;
mod edit;
mod findings;
mod heat;
mod layers;
mod pointer;
mod probe;

pub use analysis::{Hierarchy, Item, MAX_PAIRS, MapAnalysis};
pub use edit::Refusal;
pub use layers::{Layer, Layers, scale_colour};
pub use pointer::Tool;
pub use probe::ProbeResult;

use super::background_task::BackgroundTask;
use super::{Document, Pointer, View};
use crate::bvh::Bvh;
use crate::canvas::{Camera, Canvas};
use crate::geom::Rect;
use crate::map::{Heat, Map, Shot};
use box_set::BoxSet;
use cull_tree::CullTree;
use glam::DVec2;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

/// Up to this many boxes, the analysis takes less time than waiting for the next poll of a background task.
const MAX_BOXES_ANALYSED_INLINE: usize = 20_000;

/// A map's boxes, their hierarchy, and shots fired at them.
#[derive(Debug)]
pub struct BoxesView {
    /// What is drawn.
    pub layers: Layers,
    /// What the mouse does.
    pub tool: Tool,
    /// The selected box or node.
    pub selected: Option<Item>,
    /// What the mouse is over, in the picture or in a list.
    pub hovered: Option<Item>,
    analysis: Arc<MapAnalysis>,
    analysis_task: Option<BackgroundTask<()>>,
    heat_task: Option<BackgroundTask<()>>,
    /// Whether the view has ever been polled. If so, painting need not wait for the heat map, as another frame will
    /// follow.
    is_polled: bool,
    shots: Vec<Shot>,
    /// Whether the shots stay when another map is opened.
    keeps_shots: bool,
    shows_built: bool,
    isolation: Option<Isolation>,
    probing: Option<ProbeResult>,
    heat_area: Option<Rect>,
    home: Rect,
    edit_history: edit::EditHistory,
    pointer_state: pointer::PointerState,
    cache: Cache,
}

/// Drawing data derived from the current map.
#[derive(Debug, Default)]
struct Cache {
    solids: BoxSet,
    /// The depth and number of each container in the last frame. Kept to reuse the allocation.
    outlined: Vec<(usize, usize)>,
    protrusions: BoxSet,
    overlaps: BoxSet,
    hits: Option<findings::Hits>,
    /// The heat maps of the file's hierarchy and of carom's.
    heat: [Arc<OnceLock<Heat>>; 2],
}

/// One subtree, shown alone.
#[derive(Debug)]
struct Isolation {
    item: Item,
    cull_tree: CullTree,
    /// Its solids: their numbers in the shown hierarchy, their boxes, and a BVH of those.
    numbers: Vec<usize>,
    rects: Vec<Rect>,
    bvh: Bvh,
    solids: BoxSet,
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
            analysis: Arc::new(MapAnalysis::new(map)),
            analysis_task: None,
            heat_task: None,
            is_polled: false,
            shots,
            keeps_shots: false,
            shows_built: false,
            isolation: None,
            probing: None,
            heat_area: None,
            edit_history: edit::EditHistory::default(),
            pointer_state: pointer::PointerState::default(),
            cache: Cache::default(),
        }
    }

    /// The map, with the edits so far.
    pub fn map(&self) -> &Map {
        self.analysis.file().map()
    }

    /// The analysis of the map. Each edit makes a new one.
    pub fn analysis(&self) -> &Arc<MapAnalysis> {
        &self.analysis
    }

    /// The shots.
    pub fn shots(&self) -> &[Shot] {
        &self.shots
    }

    /// Replaces the shots. They are kept when another map is opened.
    pub fn set_shots(&mut self, shots: Vec<Shot>) {
        self.home = home(self.map(), &shots);
        (self.shots, self.keeps_shots, self.cache.hits) = (shots, true, None);
    }

    /// The hierarchy that is drawn.
    pub fn shown(&self) -> &Hierarchy {
        self.analysis.hierarchy(self.shows_built)
    }

    /// Draws carom's hierarchy, or the file's. Painting calls this with the stage's BVH switch.
    pub fn show_built(&mut self, built: bool) {
        if std::mem::replace(&mut self.shows_built, built) != built {
            self.sync_with_shown();
        }
    }

    /// Whether probes and the heat map follow carom's hierarchy: if it is drawn, or the file has none.
    pub fn follows_built(&self) -> bool {
        self.shows_built || self.analysis.file().levels() == 0
    }

    /// The root of the subtree that is shown alone.
    pub fn isolated(&self) -> Option<Item> {
        self.isolation.as_ref().map(|isolation| isolation.item)
    }

    /// Shows only the subtree of `item`. Shows everything if `item` is `None` or not in the shown hierarchy.
    pub fn isolate(&mut self, item: Option<Item>) {
        let map = self.shown().map();
        self.isolation = item.and_then(|item| {
            let top = self.shown().find(item)?;
            let numbers: Vec<usize> = map.subtree(top).into_iter().filter(|&it| map.is_solid(it)).collect();
            let rects = Vec::from_iter(numbers.iter().map(|&number| map.rects()[number]));
            Some(Isolation {
                item,
                cull_tree: CullTree::new(map, &[top]),
                numbers,
                bvh: Bvh::new(&rects),
                rects,
                solids: BoxSet::default(),
            })
        });
    }

    /// Calls [`CullTree::visit_drawn`] with the current layers and isolation applied.
    fn visit_drawn_containers(&self, area: &Rect, scale: f64, visit: impl FnMut(usize)) -> bool {
        self.layers.has(Layer::Containers) && {
            let cull_tree =
                self.isolation.as_ref().map_or_else(|| self.shown().cull_tree(), |isolation| &isolation.cull_tree);
            cull_tree.visit_drawn(self.shown().map(), area, scale, &self.layers.depths, visit)
        }
    }

    /// Replaces the map, and returns the analysis of the old one.
    fn set_map(&mut self, map: Map) -> Arc<MapAnalysis> {
        self.home = home(&map, &self.shots);
        let old = std::mem::replace(&mut self.analysis, Arc::new(MapAnalysis::new(map)));
        self.cache = Cache::default();
        // carom's hierarchy is rebuilt, so the old node numbers are stale.
        self.selected.take_if(|item| matches!(item, Item::Node(_)));
        self.isolation.take_if(|isolation| matches!(isolation.item, Item::Node(_)));
        self.sync_with_shown();
        self.probe(self.probing.as_ref().map(ProbeResult::probe));
        old
    }

    /// Updates the selection, isolation, hover, drag and probe step after the shown hierarchy has changed.
    fn sync_with_shown(&mut self) {
        self.selected = self.selected.filter(|&item| self.shown().find(item).is_some());
        self.isolate(self.isolated());
        self.point_away();
        self.pointer_state.drag = None;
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
        BackgroundTask::finish(&mut self.analysis_task, Duration::ZERO);
        let is_incomplete = self.analysis.stats().is_none();
        if is_incomplete && self.map().rects().len() <= MAX_BOXES_ANALYSED_INLINE {
            self.analysis.compute_all();
        } else if is_incomplete && self.analysis_task.is_none() {
            let analysis = Arc::clone(&self.analysis);
            self.analysis_task = Some(BackgroundTask::start(move || analysis.compute_all()));
        }
        // The poll that sees the end asks for one more frame, in which the panel shows the results.
        self.poll_heat() || is_incomplete || self.analysis_task.is_some()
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
        self.handle_pointer(pointer, camera);
    }

    fn paint(&mut self, canvas: &mut Canvas) {
        // The heat map lies under the solids but depends on the hierarchy, so with it on, `paint_overlay` draws both.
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
