//! The commands that show a view, in the window or in a file.

mod bounce;
mod boxes;
mod export;
mod options;
mod pool;
mod scene;

use super::Outcome;
use carom::views::Stage;
use options::ViewOptions;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Show a pool table (what `carom` alone does)
    Pool(pool::Arguments),
    /// Show numbered balls bouncing in a box
    Bounce(bounce::Arguments),
    /// Show a map's boxes, and shots fired at them
    Boxes(boxes::Arguments),
    /// Show a scene graph
    Scene(scene::Arguments),
    /// Show all four at once
    Demo(ViewOptions),
}

pub fn run(command: Command) -> Outcome {
    match command {
        Command::Pool(arguments) => pool::run(arguments),
        Command::Bounce(arguments) => bounce::run(arguments),
        Command::Boxes(arguments) => boxes::run(arguments),
        Command::Scene(arguments) => scene::run(arguments),
        Command::Demo(options) => options.show_stage(Stage::samples(), None),
    }
}
