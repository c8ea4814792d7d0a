//! Times launch to first frame. Each sample is a new process, since loading the driver is much of the wait.

use super::{Case, Report};
use crate::{Failure, Outcome};
use carom::bench::frame_timer::{FrameTimer, repeat};
use carom::bench::frames::{CameraMotion, ViewWorkload};
use carom::bench::{FrameTimes, median, ms, timed};
use carom::gpu::{DrawPath, Gpu, GpuTimer};
use carom::views::{PoolView, Stage};
use std::io::{self, BufRead, BufReader, Write, stdout};
use std::process::{Command, Stdio};
use std::time::Instant;

/// Reports the launches that fit in `seconds`, after one that warms the system's caches.
pub fn measure(seconds: f64, report: &mut Report) -> Outcome {
    let launches = launch().and_then(|_| repeat(seconds, |_| launch()));
    let launches = launches.map_err(|cause| Failure::because(format!("cannot time a launch: {cause}")))?;
    let (frames, adapter_times): (Vec<FrameTimes>, Vec<f64>) = launches.into_iter().unzip();
    let case = Case::new("frames launch").with("workload", "launch").column("n", "-", 9).frames(&frames, 0);
    report.case(case.with("adapter_ms", median(adapter_times)))
}

/// Runs this command again as far as [`first_frame`], and returns that frame and the time to open the adapter.
fn launch() -> io::Result<(FrameTimes, f64)> {
    let mut command = Command::new(std::env::current_exe()?);
    command.args(std::env::args_os().skip(1)).arg("--first-frame").stdout(Stdio::piped());
    let (start, mut json_line) = (Instant::now(), String::new());
    let mut child = command.spawn()?;
    let read = BufReader::new(child.stdout.take().expect("it is piped")).read_line(&mut json_line);
    let total = ms(start.elapsed());
    child.wait().and(read)?;
    let ([simulate, paint, upload, gpu], adapter_ms) = serde_json::from_str(&json_line)?;
    Ok((FrameTimes { total, simulate, paint, upload, gpu }, adapter_ms))
}

/// Does what `carom` alone does up to its first frame, but with no window, and prints the times at once.
pub fn first_frame(path: DrawPath) -> Outcome {
    let (build_ms, mut view) =
        timed(|| ViewWorkload::new(Stage::with_samples(PoolView::sample()), CameraMotion::Still));
    let (adapter_ms, gpu) = timed(Gpu::headless);
    let gpu = gpu.map_err(Failure::because)?;
    let frame_timer = FrameTimer::new(&gpu, GpuTimer::new(&gpu));
    // With `DrawPath::Auto`, the window draws its first frame by instancing.
    let mut frame_timer = frame_timer.with_path(if path == DrawPath::Auto { DrawPath::Instanced } else { path });
    let frame = view.frame(&mut frame_timer, 0).map_err(Failure::because)?;
    let parts = FrameTimes { simulate: build_ms + frame.simulate, ..frame }.parts();
    Ok(writeln!(stdout(), "{}", serde_json::json!([parts, adapter_ms]))?)
}
