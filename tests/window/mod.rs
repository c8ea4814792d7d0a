//! Opens the real window under Xvfb, sends it keys and mouse moves, and looks at the screen.

mod boxes;
pub mod desktop;
mod general;
pub mod platforms;
mod pool;
pub mod recovery;
mod scene;
pub mod screenshot;
mod server;
