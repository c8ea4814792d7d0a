//! A pool of Xvfb servers. Each test borrows one exclusively, since a server has only one pointer and one focus.

use super::screenshot::Picture;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::Mutex;
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{AtomEnum, ConnectionExt, ImageFormat, MapState, Window};
use x11rb::rust_connection::RustConnection;

static IDLE_SERVERS: Mutex<Vec<Server>> = Mutex::new(Vec::new());

/// A child process that is killed when this is dropped.
pub struct ChildGuard(pub Child);

impl Drop for ChildGuard {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

pub struct Server {
    /// The value of `DISPLAY`.
    pub display: String,
    /// Xvfb exits when its last client disconnects, so this connection ties its lifetime to the test program.
    connection: RustConnection,
    _process: ChildGuard,
}

impl Server {
    /// Takes an idle server from the pool, or starts one.
    pub fn take() -> Self {
        let idle = IDLE_SERVERS.lock().unwrap().pop();
        idle.unwrap_or_else(Self::start)
    }

    /// Returns the server to the pool.
    pub fn give_back(self) {
        IDLE_SERVERS.lock().unwrap().push(self);
    }

    fn start() -> Self {
        let mut command = Command::new("Xvfb");
        command.args(["-displayfd", "1", "-terminate", "-screen", "0", "1700x1000x24"]);
        let process = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
        let (mut process, mut number) = (ChildGuard(process.expect("scripts/test installs Xvfb")), String::new());
        BufReader::new(process.0.stdout.take().unwrap()).read_line(&mut number).unwrap();
        let display = format!(":{}", number.trim());
        Self { connection: x11rb::connect(Some(&display)).unwrap().0, display, _process: process }
    }

    fn root(&self) -> Window {
        self.connection.setup().roots[0].root
    }

    /// Makes a round trip to the server, so that it has handled the requests that other clients sent earlier.
    pub fn sync(&self) {
        self.connection.get_input_focus().unwrap().reply().unwrap();
    }

    /// The window that is on the screen, if one is.
    pub fn visible_window(&self) -> Option<Window> {
        let state = |window| Some(self.connection.get_window_attributes(window).ok()?.reply().ok()?.map_state);
        let windows = self.connection.query_tree(self.root()).unwrap().reply().unwrap().children;
        windows.into_iter().find(|&window| state(window) == Some(MapState::VIEWABLE))
    }

    pub fn title(&self, window: Window) -> String {
        let request = self.connection.get_property(false, window, AtomEnum::WM_NAME, AtomEnum::ANY, 0, 1024);
        String::from_utf8(request.unwrap().reply().expect("the window is open").value).unwrap()
    }

    pub fn size(&self, window: Window) -> (u32, u32) {
        let geometry = self.connection.get_geometry(window).unwrap().reply().expect("the window is open");
        (geometry.width.into(), geometry.height.into())
    }

    /// Captures a rectangle at the top of the screen, starting at column `left`.
    pub fn screenshot(&self, left: u32, width: u32, height: u32) -> Picture {
        let (format, root) = (ImageFormat::Z_PIXMAP, self.root());
        let request = self.connection.get_image(format, root, left as i16, 0, width as u16, height as u16, u32::MAX);
        let bytes = request.unwrap().reply().unwrap().data;
        Picture { width, height, pixels: bytes.as_chunks().0.iter().map(|&[b, g, r, _]| [r, g, b]).collect() }
    }

    /// Runs xdotool commands, such as `key b` or `mousemove 10 10 click 1`.
    #[track_caller]
    pub fn xdotool(&self, commands: &str) {
        let output = Command::new("xdotool").args(commands.split_whitespace()).env("DISPLAY", &self.display).output();
        let output = output.expect("scripts/test installs xdotool");
        assert!(output.status.success(), "xdotool {commands}: {output:?}");
    }
}
