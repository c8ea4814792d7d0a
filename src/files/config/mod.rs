//! `config.json`.
