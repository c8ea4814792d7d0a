//! The BVH workloads.
