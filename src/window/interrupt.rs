//! Ctrl+C in the terminal, or a request to terminate, which must not cost the user their edits.

use std::sync::{Arc, OnceLock};
use winit::event_loop::EventLoopProxy;

/// The signal that has come, if one has.
#[derive(Clone, Default)]
pub struct Interrupt(Arc<OnceLock<i32>>);

impl Interrupt {
    /// Starts to listen. A signal wakes the event loop, which then has a few seconds to end.
    pub fn listen(wake: EventLoopProxy<()>) -> Self {
        let interrupt = Self::default();
        #[cfg(unix)]
        if let Ok(mut signals) =
            signal_hook::iterator::Signals::new([signal_hook::consts::SIGINT, signal_hook::consts::SIGTERM])
        {
            let heard = interrupt.clone();
            std::thread::spawn(move || {
                signals.forever().next().map(|signal| heard.0.set(signal));
                if wake.send_event(()).is_ok() {
                    std::thread::sleep(std::time::Duration::from_secs(5));
                }
                heard.obey();
            });
        }
        #[cfg(not(unix))]
        drop(wake);
        interrupt
    }

    pub fn has_come(&self) -> bool {
        self.0.get().is_some()
    }

    /// Ends the process as the signal would have, if one has come.
    pub fn obey(&self) {
        #[cfg(unix)]
        self.0.get().map(|&signal| signal_hook::low_level::emulate_default_handler(signal));
    }
}
