//! Detects whether the window is hidden. Wayland needs no check, as it withholds a hidden window's frame callbacks.

use winit::window::Window;

pub struct Visibility {
    /// For querying the X server: winit does not report that a window is unmapped, as it is on another workspace.
    #[cfg(all(unix, not(target_os = "macos")))]
    x11: Option<x11rb::rust_connection::RustConnection>,
}

#[cfg(all(unix, not(target_os = "macos")))]
impl Visibility {
    pub fn of(window: &Window) -> Self {
        use winit::raw_window_handle::{HasWindowHandle, RawWindowHandle};
        let is_x11 = window.window_handle().is_ok_and(|handle| matches!(handle.as_raw(), RawWindowHandle::Xlib(_)));
        Self { x11: is_x11.then(|| x11rb::connect(None).ok()).flatten().map(|(connection, _)| connection) }
    }

    pub fn is_hidden(&self, window: &Window) -> bool {
        use x11rb::protocol::xproto::{MapState, get_window_attributes};
        let state =
            |server| Some(get_window_attributes(server, u64::from(window.id()) as u32).ok()?.reply().ok()?.map_state);
        window.is_minimized() == Some(true)
            || self.x11.as_ref().and_then(state).is_some_and(|it| it != MapState::VIEWABLE)
    }
}

#[cfg(not(all(unix, not(target_os = "macos"))))]
impl Visibility {
    pub fn of(_: &Window) -> Self {
        Self {}
    }

    pub fn is_hidden(&self, window: &Window) -> bool {
        window.is_minimized() == Some(true)
    }
}
