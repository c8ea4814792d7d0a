//! Pool tables, racks and the cue.
