//! A virtual display with the real `carom` on it, driven as a user would.

use std::ffi::{OsStr, OsString};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

/// How long anything may take on a loaded machine with a software adapter.
const PATIENCE: Duration = Duration::from_secs(60);

/// The width of the panel, left of the view, and the height of the bar below it.
pub const PANEL: u32 = 288;
pub const BAR: u32 = 28;

/// Pixels as RGB, in rows.
#[derive(Clone, PartialEq)]
pub struct Picture {
    pub width: u32,
    pub height: u32,
    pub pixels: Vec<[u8; 3]>,
}

impl Picture {
    pub fn read(path: &Path) -> Self {
        let (width, mut frames) = crate::pictures::read_png(path);
        let pixels = Vec::from_iter(frames.remove(0).pixels.into_iter().map(|[r, g, b, _]| [r, g, b]));
        Self { width: width as u32, height: (pixels.len() / width) as u32, pixels }
    }

    /// Its first columns.
    pub fn left(&self, width: u32) -> Self {
        let pixels = self.pixels.chunks(self.width as usize).flat_map(|row| &row[..width as usize]);
        Self { width, height: self.height, pixels: pixels.copied().collect() }
    }

    /// How many pixels differ visibly.
    pub fn differences(&self, other: &Self) -> usize {
        let differ = |(a, b): &(&[u8; 3], &[u8; 3])| (0..3).any(|channel| a[channel].abs_diff(b[channel]) > 2);
        if self.width == other.width {
            self.pixels.iter().zip(&other.pixels).filter(differ).count()
        } else {
            usize::MAX
        }
    }

    /// The mean position of the pixels that have exactly `colour`, if any have.
    pub fn find(&self, colour: [u8; 3]) -> Option<(u32, u32)> {
        let found = (0..).zip(&self.pixels).filter(|(_, pixel)| **pixel == colour);
        let add = |[x, y, count]: [u64; 3], (at, _): (u32, _)| {
            [x + u64::from(at % self.width), y + u64::from(at / self.width), count + 1]
        };
        let [x, y, count] = found.fold([0; 3], add);
        (count > 0).then(|| ((x / count) as u32, (y / count) as u32))
    }
}

/// A child process that ends with the test.
struct Owned(Child);

impl Drop for Owned {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

pub struct Desktop {
    carom: Option<Owned>,
    compositor: Option<Owned>,
    server: Option<Owned>,
    display: String,
    variables: Vec<(&'static str, OsString)>,
    window: String,
    /// carom's working folder. The server keeps its screen in a file here too.
    folder: tempfile::TempDir,
}

impl Desktop {
    /// Starts a display with nothing on it.
    pub fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut command = Command::new("Xvfb");
        command.args(["-displayfd", "1", "-noreset", "-screen", "0", "1700x1000x24", "-fbdir"]).arg(folder.path());
        let mut server =
            command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().expect("scripts/test installs Xvfb");
        let mut number = String::new();
        BufReader::new(server.stdout.take().unwrap()).read_line(&mut number).unwrap();
        Self {
            carom: None,
            compositor: None,
            server: Some(Owned(server)),
            display: format!(":{}", number.trim()),
            variables: vec![
                ("WINIT_X11_SCALE_FACTOR", "1".into()),
                ("XDG_STATE_HOME", folder.path().join("state").into()),
            ],
            window: String::new(),
            folder,
        }
    }

    /// Starts a Wayland compositor whose screen is a window on this display. It gives carom all of that.
    pub fn wayland(width: u32, height: u32) -> Self {
        let mut desktop = Self::new();
        let flags = "--backend=x11-backend.so --use-pixman --shell=kiosk-shell.so --no-config --socket=wayland";
        let mut command = Command::new("weston");
        command.args(flags.split(' ')).args([format!("--width={width}"), format!("--height={height}")]);
        command.env("DISPLAY", &desktop.display).env("XDG_RUNTIME_DIR", desktop.folder.path()).stderr(Stdio::null());
        desktop.compositor = Some(Owned(command.spawn().expect("scripts/test installs weston")));
        let socket = desktop.path("wayland");
        desktop.until("the compositor listens", || socket.exists());
        desktop.set("WAYLAND_DISPLAY", socket).set("DISPLAY", "");
        desktop
    }

    /// A file in carom's working folder.
    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Sets a variable in carom's environment.
    pub fn set(&mut self, name: &'static str, value: impl AsRef<OsStr>) -> &mut Self {
        self.variables.push((name, value.as_ref().into()));
        self
    }

    /// carom, ready to run on this display.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_carom"));
        command.args(arguments.split_whitespace()).current_dir(&self.folder).env_remove("WAYLAND_DISPLAY");
        command.env("DISPLAY", &self.display).envs(self.variables.clone());
        command
    }

    /// Runs carom, and waits until its window has drawn a frame.
    pub fn open(&mut self, arguments: &str) {
        let errors = std::fs::File::create(self.path("stderr")).unwrap();
        self.carom = Some(Owned(self.command(arguments).stderr(errors).spawn().unwrap()));
        self.until("a window opens", || !self.xdotool("search --onlyvisible --class ^(carom|Weston)").is_empty());
        self.window = self.xdotool("search --onlyvisible --class ^(carom|Weston)");
        self.send(&format!("windowmove {0} 0 0 windowfocus --sync {0} mousemove 1699 999", self.window));
        self.until("it draws", || self.view().pixels.iter().any(|&pixel| pixel != [0; 3]));
    }

    /// What the window's process has written to stderr.
    pub fn errors(&self) -> String {
        std::fs::read_to_string(self.path("stderr")).unwrap_or_default()
    }

    /// What `carom ARGUMENTS --out` draws with no display.
    pub fn export(&self, arguments: &str) -> Picture {
        assert!(self.command(arguments).args(["--out", "out.png"]).env_remove("DISPLAY").status().unwrap().success());
        Picture::read(&self.path("out.png"))
    }

    fn xdotool(&self, words: &str) -> String {
        let output = Command::new("xdotool").args(words.split_whitespace()).env("DISPLAY", &self.display).output();
        String::from_utf8(output.expect("scripts/test installs xdotool").stdout).unwrap().trim().to_owned()
    }

    /// Runs xdotool commands, such as `key b` or `mousemove 10 10 click 1`.
    pub fn send(&self, words: &str) {
        self.xdotool(words);
    }

    /// Drags with a mouse button between two pixels of the view.
    pub fn drag(&self, button: u32, (x0, y0): (u32, u32), (x1, y1): (u32, u32)) {
        self.send(&format!(
            "mousemove {} {y0} mousedown {button} mousemove {} {y1} mouseup {button}",
            PANEL + x0,
            PANEL + x1
        ));
    }

    pub fn resize(&self, width: u32, height: u32) {
        self.send(&format!("windowsize {} {width} {height}", self.window));
    }

    /// Takes the window off the screen, as minimising it or changing the workspace does, or puts it back.
    pub fn set_hidden(&self, hidden: bool) {
        self.send(&format!("{} --sync {}", if hidden { "windowunmap" } else { "windowmap" }, self.window));
    }

    /// Destroys the window without asking it.
    pub fn destroy(&self) {
        self.send(&format!("windowclose {}", self.window));
    }

    /// Kills the Wayland compositor if there is one, and else the X server.
    pub fn kill_display(&mut self) {
        drop(self.compositor.take().or_else(|| self.server.take()));
    }

    /// The content of each recovery copy in carom's state folder.
    pub fn recovery_copies(&self) -> Vec<PathBuf> {
        let entries = std::fs::read_dir(self.path("state/carom/recovery")).into_iter().flatten();
        let paths = entries.map(|entry| entry.unwrap().path());
        paths.filter(|path| path.extension().is_some_and(|ending| ending == "copy")).collect()
    }

    /// Sends carom a signal, by its name.
    pub fn signal(&self, name: &str) {
        let kill = format!("kill -{name} {}", self.carom.as_ref().unwrap().0.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    pub fn title(&self) -> String {
        self.xdotool(&format!("getwindowname {}", self.window))
    }

    /// What the display shows right of the panel and above the bar.
    pub fn view(&self) -> Picture {
        let geometry = self.xdotool(&format!("getwindowgeometry {}", self.window));
        let (width, height) = geometry.rsplit(' ').next().unwrap().split_once('x').unwrap();
        self.area(PANEL, width.parse::<u32>().unwrap() - PANEL, height.parse::<u32>().unwrap() - BAR)
    }

    /// The top of the panel: its title and buttons.
    pub fn panel(&self) -> Picture {
        self.area(0, PANEL, 100)
    }

    /// What the display shows at its top, from column `left`.
    pub fn area(&self, left: u32, width: u32, height: u32) -> Picture {
        // An XWD file: a header of big-endian words, a colour map, and then rows of BGRX.
        let dump = std::fs::read(self.path("Xvfb_screen0")).unwrap();
        let word = |index: usize| u32::from_be_bytes(dump[4 * index..][..4].try_into().unwrap()) as usize;
        let rows = dump[word(0) + 12 * word(19)..].chunks(word(12)).take(height as usize);
        let pixels = rows.flat_map(|row| row.chunks(4).skip(left as usize).take(width as usize));
        Picture { width, height, pixels: pixels.map(|p| [p[2], p[1], p[0]]).collect() }
    }

    /// The view, once it has stopped changing.
    pub fn still_view(&self) -> Picture {
        let mut last = self.view();
        self.until("the view holds still", || {
            std::thread::sleep(Duration::from_millis(400));
            std::mem::replace(&mut last, self.view()) == last
        });
        last
    }

    /// The processor time that carom has used, in the kernel's ticks.
    fn ticks(&self) -> u64 {
        let stat = std::fs::read_to_string(format!("/proc/{}/stat", self.carom.as_ref().unwrap().0.id())).unwrap();
        stat.split(' ').skip(13).take(2).map(|ticks| ticks.parse::<u64>().unwrap()).sum()
    }

    /// Waits until carom uses no processor time. One redraw on a software adapter takes several ticks.
    pub fn until_idle(&self) {
        self.until("a second passes with no work", || {
            let before = self.ticks();
            std::thread::sleep(Duration::from_secs(1));
            self.ticks() == before
        });
    }

    #[track_caller]
    pub fn until(&self, what: &str, mut is_so: impl FnMut() -> bool) {
        let start = Instant::now();
        while !is_so() {
            assert!(start.elapsed() < PATIENCE, "gave up waiting until {what}\n{}", self.errors());
            std::thread::sleep(Duration::from_millis(50));
        }
    }

    /// Waits for carom to end.
    pub fn exit_status(&mut self) -> ExitStatus {
        let mut carom = self.carom.take().unwrap();
        self.until("it ends", || carom.0.try_wait().unwrap().is_some());
        carom.0.wait().unwrap()
    }
}
