//! The desk, driven through the panel.
