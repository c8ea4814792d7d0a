//! A virtual display with the real `carom` on it, driven as a user would.

use super::screenshot::Picture;
use super::server::{ChildGuard, Server};
use crate::common::command::{Folder, Run};
use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::PathBuf;
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

/// How long anything may take on a loaded machine with a software adapter.
const TIMEOUT: Duration = Duration::from_secs(60);

/// The size of the side panel, left of the view, and of the status bar below it, in pixels.
pub const PANEL_WIDTH: u32 = 288;
pub const STATUS_BAR_HEIGHT: u32 = 28;

pub struct Desktop {
    carom: Option<ChildGuard>,
    compositor: Option<ChildGuard>,
    server: Option<Server>,
    variables: Vec<(&'static str, OsString)>,
    window: u32,
    /// carom's working folder.
    folder: Folder,
}

impl Desktop {
    /// A display with nothing on it.
    pub fn new() -> Self {
        let (server, folder) = (Server::take(), Folder::new());
        let variables = vec![
            ("DISPLAY", server.display.clone().into()),
            ("WINIT_X11_SCALE_FACTOR", "1".into()),
            ("XDG_STATE_HOME", folder.path("state").into()),
        ];
        let desktop = Self { carom: None, compositor: None, server: Some(server), variables, window: 0, folder };
        desktop.wait_until("the last test's window has gone", || desktop.server().visible_window().is_none());
        desktop
    }

    /// Starts a Wayland compositor whose screen is a window on this display. carom's window fills that screen.
    pub fn wayland(width: u32, height: u32) -> Self {
        let mut desktop = Self::new();
        let flags = "--backend=x11-backend.so --use-pixman --shell=kiosk-shell.so --no-config --socket=wayland";
        let mut command = Command::new("weston");
        command.args(flags.split(' ')).args([format!("--width={width}"), format!("--height={height}")]);
        command.env("DISPLAY", &desktop.server().display).env("XDG_RUNTIME_DIR", desktop.folder.as_ref());
        let compositor = command.stderr(Stdio::null()).spawn().expect("scripts/test installs weston");
        desktop.compositor = Some(ChildGuard(compositor));
        let socket = desktop.path("wayland");
        desktop.wait_until("the compositor listens", || socket.exists());
        desktop.set_env("WAYLAND_DISPLAY", socket).set_env("DISPLAY", "");
        desktop
    }

    fn server(&self) -> &Server {
        self.server.as_ref().expect("the server runs")
    }

    fn pid(&self) -> u32 {
        self.carom.as_ref().expect("carom runs").0.id()
    }

    /// A file in carom's working folder.
    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path(name)
    }

    /// Sets a variable in carom's environment.
    pub fn set_env(&mut self, name: &'static str, value: impl AsRef<OsStr>) -> &mut Self {
        self.variables.push((name, value.as_ref().into()));
        self
    }

    /// carom, ready to run on this display.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.folder.command(arguments);
        command.envs(self.variables.clone());
        command
    }

    /// Runs carom, and waits until its window has drawn a frame.
    pub fn open(&mut self, arguments: &str) {
        self.start(self.command(arguments));
    }

    /// Like [`Self::open`], for any program that opens carom's window.
    pub fn start(&mut self, mut command: Command) {
        let errors = fs::File::create(self.path("stderr")).unwrap();
        command.current_dir(&self.folder).env_remove("WAYLAND_DISPLAY").envs(self.variables.clone());
        self.carom = Some(ChildGuard(command.stderr(errors).spawn().unwrap()));
        self.wait_until("a window opens", || self.server().visible_window().is_some());
        self.window = self.server().visible_window().unwrap();
        self.send(&format!("windowmove {0} 0 0 windowfocus --sync {0} mousemove 1699 999", self.window));
        self.wait_until("it draws", || self.view().pixels.iter().any(|&pixel| pixel != [0; 3]));
    }

    /// What the window's process has written to stderr.
    pub fn stderr(&self) -> String {
        fs::read_to_string(self.path("stderr")).unwrap_or_default()
    }

    /// What `carom ARGUMENTS --out` draws with no display.
    pub fn export(&self, arguments: &str) -> Picture {
        Run::of(self.command(arguments).args(["--out", "out.png"]).env_remove("DISPLAY")).assert_success();
        Picture::read(&self.path("out.png"))
    }

    /// Runs xdotool commands, such as `key b` or `mousemove 10 10 click 1`.
    #[track_caller]
    pub fn send(&self, commands: &str) {
        self.server().xdotool(commands);
    }

    /// Sends each of `steps` once carom is idle, because a dialog must be open before it can receive keys.
    pub fn send_each_when_idle(&self, steps: &[&str]) {
        for step in steps {
            self.wait_until_idle();
            self.send(step);
        }
        self.wait_until_idle();
    }

    /// Drags with a mouse button between two pixels of the view.
    pub fn drag(&self, button: u32, (x0, y0): (u32, u32), (x1, y1): (u32, u32)) {
        self.send(&format!(
            "mousemove {} {y0} mousedown {button} mousemove {} {y1} mouseup {button}",
            PANEL_WIDTH + x0,
            PANEL_WIDTH + x1
        ));
    }

    pub fn resize(&self, width: u32, height: u32) {
        self.send(&format!("windowsize {} {width} {height}", self.window));
    }

    /// Takes the window off the screen, as minimising it or changing the workspace does, or puts it back.
    pub fn set_hidden(&self, hidden: bool) {
        self.send(&format!("{} --sync {}", if hidden { "windowunmap" } else { "windowmap" }, self.window));
    }

    /// Destroys the window without sending a close request.
    pub fn destroy(&self) {
        self.send(&format!("windowclose {}", self.window));
    }

    /// Kills the Wayland compositor if there is one, and else the X server.
    pub fn kill_display(&mut self) {
        if self.compositor.take().is_none() {
            self.server = None;
        }
    }

    /// The content of each recovery copy in carom's state folder.
    pub fn recovery_copies(&self) -> Vec<PathBuf> {
        let entries = fs::read_dir(self.path("state/carom/recovery")).into_iter().flatten();
        let paths = entries.map(|entry| entry.unwrap().path());
        paths.filter(|path| path.extension().is_some_and(|extension| extension == "copy")).collect()
    }

    /// Ends carom with SIGKILL.
    pub fn kill(&mut self) {
        self.carom = None;
        self.wait_until("its window has gone", || self.server().visible_window().is_none());
    }

    pub fn title(&self) -> String {
        self.server().title(self.window)
    }

    /// What the display shows right of the panel and above the bar.
    pub fn view(&self) -> Picture {
        let (width, height) = self.server().size(self.window);
        self.area(PANEL_WIDTH, width.min(1700) - PANEL_WIDTH, height - STATUS_BAR_HEIGHT)
    }

    /// The top of the panel: its title and buttons.
    pub fn panel(&self) -> Picture {
        self.area(0, PANEL_WIDTH, 100)
    }

    /// What the display shows at its top, from column `left`.
    pub fn area(&self, left: u32, width: u32, height: u32) -> Picture {
        self.server().screenshot(left, width, height)
    }

    /// The view, once carom has drawn all that it has to.
    pub fn idle_view(&self) -> Picture {
        self.wait_until_idle();
        self.view()
    }

    /// The context switch counts of each of carom's threads, or `None` if any thread is not sleeping.
    fn context_switches(&self) -> Option<Vec<String>> {
        let of_thread = |thread: fs::DirEntry| {
            let status = fs::read_to_string(thread.path().join("status")).ok()?;
            let counts = status.lines().filter(|line| line.contains("ctxt_switches"));
            status.contains("State:\tS").then(|| counts.collect())
        };
        fs::read_dir(format!("/proc/{}/task", self.pid())).unwrap().map(|thread| of_thread(thread.ok()?)).collect()
    }

    /// Whether every thread of carom's sleeps from before `pause` until after it.
    fn sleeps_through(&self, pause: impl FnOnce()) -> bool {
        self.context_switches().is_some_and(|before| {
            pause();
            self.context_switches() == Some(before)
        })
    }

    /// Waits until carom has handled all input and drawn the result: it sleeps, with no X events or replies pending.
    pub fn wait_until_idle(&self) {
        self.wait_until("carom is idle", || self.sleeps_through(|| (0..3).for_each(|_| self.server().sync())));
    }

    /// Waits until carom uses no CPU time for half a second. One redraw takes several clock ticks, so it would show.
    pub fn wait_until_no_cpu_use(&self) {
        let ticks = || -> u64 {
            let stat = fs::read_to_string(format!("/proc/{}/stat", self.pid())).unwrap();
            stat.split(' ').skip(13).take(2).map(|ticks| ticks.parse::<u64>().unwrap()).sum()
        };
        self.wait_until("half a second passes with no work", || {
            let before = ticks();
            std::thread::sleep(Duration::from_millis(500));
            ticks() == before
        });
    }

    #[track_caller]
    pub fn wait_until(&self, what: &str, mut condition: impl FnMut() -> bool) {
        let start = Instant::now();
        while !condition() {
            assert!(start.elapsed() < TIMEOUT, "gave up waiting until {what}\n{}", self.stderr());
            std::thread::sleep(Duration::from_millis(25));
        }
    }

    /// Waits for carom to end.
    pub fn exit_status(&mut self) -> ExitStatus {
        let mut carom = self.carom.take().unwrap();
        self.wait_until("it ends", || carom.0.try_wait().unwrap().is_some());
        carom.0.wait().unwrap()
    }
}

impl Drop for Desktop {
    fn drop(&mut self) {
        (self.carom, self.compositor) = (None, None);
        // A test that failed may have left a key or a button down.
        self.server.take().filter(|_| !std::thread::panicking()).into_iter().for_each(Server::give_back);
    }
}
