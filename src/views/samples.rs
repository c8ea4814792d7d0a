//! The built-in views, each with its sample content.

use super::{BounceView, BoxesView, PoolView, SceneView, Show, Stage, View};
use crate::files::config::{built_in, read_config};
use crate::files::map::{read_map, read_shots};
use crate::files::{samples, scene::read_scene};
use crate::physics::Crowd;
use std::any::TypeId;

const VALID: &str = "the built-in samples are valid";

/// A type of view, and a way to make its sample.
type Sample = (TypeId, fn() -> Box<dyn View>);

/// The views of carom's window, in order.
const SAMPLES: [Sample; 4] = [
    (TypeId::of::<PoolView>(), || Box::new(PoolView::sample())),
    (TypeId::of::<BounceView>(), || Box::new(BounceView::sample())),
    (TypeId::of::<BoxesView>(), || Box::new(BoxesView::sample())),
    (TypeId::of::<SceneView>(), || Box::new(SceneView::sample())),
];

impl Stage {
    /// The demo: all the built-in views at once.
    pub fn samples() -> Self {
        Self::new(SAMPLES.map(|(_, make)| make()).into(), Show::All)
    }

    /// Shows `view` among the built-in views: in place of the sample of its type, or else after them all.
    pub fn with_samples<V: View>(view: V) -> Self {
        let is_replaced = |(id, _): &Sample| *id == TypeId::of::<V>();
        let index = SAMPLES.iter().position(is_replaced).unwrap_or(SAMPLES.len());
        let mut views = Vec::from_iter(SAMPLES.iter().filter(|sample| !is_replaced(sample)).map(|(_, make)| make()));
        views.insert(index, Box::new(view));
        Self::new(views, Show::One(index))
    }
}

impl PoolView {
    /// The eight-ball table, with the break under way.
    pub fn sample() -> Self {
        Self::new(read_config(&built_in()).expect(VALID).value)
    }
}

impl BounceView {
    /// Twenty balls.
    pub fn sample() -> Self {
        Self::new(Crowd::default()).expect(VALID)
    }
}

impl BoxesView {
    /// A warehouse, and sensors that look round it.
    pub fn sample() -> Self {
        let (map, shots) = (samples::warehouse(), read_shots(&samples::warehouse_shots()).expect(VALID));
        Self::new(read_map(&map).expect(VALID).value, shots.value).read_from(&map)
    }
}

impl SceneView {
    /// A dancing puppet.
    pub fn sample() -> Self {
        Self::new(read_scene(&samples::puppet()).expect(VALID).value)
    }
}
