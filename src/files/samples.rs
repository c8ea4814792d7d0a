//! The sample files, built in so that every view runs from any folder.

use super::Source;

/// A warehouse of some hundred boxes.
pub fn warehouse() -> Source {
    Source::new("warehouse.txt", include_str!("../../maps/warehouse.txt"))
}

/// Sensors that look round the warehouse.
pub fn warehouse_shots() -> Source {
    Source::new("warehouse-shots.txt", include_str!("../../maps/warehouse-shots.txt"))
}

/// A dancing puppet.
pub fn puppet() -> Source {
    Source::new("puppet.json", include_str!("../../scenes/puppet.json"))
}
