//! The ball workloads.
