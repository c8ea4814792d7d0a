//! Other platforms: other GPU backends, other scale factors, Wayland, and a hung native file dialog.

use super::desktop::{Desktop, PANEL_WIDTH, STATUS_BAR_HEIGHT};
use super::screenshot::Picture;
use crate::common::command::Run;
use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

/// Checks that the window shows what is exported. Blending in linear light would change the edges.
pub fn assert_matches_export(desktop: &mut Desktop, exported: &Picture, flags: &str) {
    desktop.open(&format!("bounce -w 400 {flags}"));
    desktop.send("key space r");
    desktop.wait_until("it shows what is exported", || desktop.view().differences(exported) == 0);
}

#[test]
fn with_no_adapter_the_window_says_what_to_install() {
    let mut desktop = Desktop::new();
    desktop.set_env("VK_ICD_FILENAMES", "none.json").set_env("WGPU_BACKEND", "vulkan");
    Run::of(&mut desktop.command("")).assert_failure(1, "mesa-vulkan-drivers");
}

/// NVIDIA's OpenGL behaves like this when wgpu asks it for version 3.3.
#[test]
fn an_opengl_that_claims_compute_shaders_and_cannot_compile_them_still_draws() {
    let mut desktop = Desktop::new();
    let exported = desktop.export("bounce -w 400");
    desktop
        .set_env("WGPU_BACKEND", "gl")
        .set_env("MESA_GL_VERSION_OVERRIDE", "3.3")
        .set_env("MESA_GLSL_VERSION_OVERRIDE", "330");
    assert_matches_export(&mut desktop, &exported, "--draw-path tiled");
}

#[test]
fn at_a_fractional_scale_the_view_has_more_pixels_and_the_mouse_finds_them() {
    let mut desktop = Desktop::new();
    desktop.set_env("WINIT_X11_SCALE_FACTOR", "1.25");
    let exported = desktop.export("bounce -n 1 -r 100 -w 400 --speed 0 --size 500x500");
    desktop.open("bounce -n 1 -r 100 -w 400 --speed 0");
    let view = || desktop.area(PANEL_WIDTH * 5 / 4, 500, 500);
    // Only strokes differ, being wider.
    desktop.wait_until("it shows what is exported", || view().differences(&exported) < 2500);
    let (x, y) = exported.find([0xf2, 0xb8, 0x4b]).expect("the lit side of the ball");
    desktop.drag(1, (x + PANEL_WIDTH / 4, y), (x + PANEL_WIDTH / 4 + 60, y + 60));
    desktop.send("mousemove 1699 999");
    desktop.wait_until("the ball moves", || view().differences(&exported) > 20_000);
}

#[test]
fn a_hidden_window_uses_no_cpu_and_resumes_when_shown() {
    let mut desktop = Desktop::new();
    desktop.open("bounce -w 400");
    desktop.set_hidden(true);
    desktop.wait_until_no_cpu_use();
    desktop.set_hidden(false);
    desktop.wait_until("it draws", || desktop.view().pixels.iter().any(|&pixel| pixel != [0; 3]));
    let first = desktop.view();
    desktop.wait_until("the balls move", || desktop.view().differences(&first) > 1000);
}

#[test]
fn wayland_shows_the_same_picture_and_takes_keys() {
    let mut desktop = Desktop::wayland(PANEL_WIDTH + 400, 400 + STATUS_BAR_HEIGHT);
    let exported = desktop.export("bounce -w 400");
    assert_matches_export(&mut desktop, &exported, "");
    desktop.wait_until_no_cpu_use();
    desktop.send("key ctrl+q");
    assert!(desktop.exit_status().success());
}

#[test]
fn the_window_responds_while_the_native_dialog_is_stuck() {
    // With no session bus, rfd runs zenity. This mock zenity blocks until the test writes the file `answer`.
    let mut desktop = Desktop::new();
    let script =
        "#!/bin/sh\ntouch asked; while [ -e asked -a ! -e answer ]; do sleep 0.1; done; cat answer; rm answer asked";
    fs::write(desktop.path("zenity"), script).unwrap();
    fs::set_permissions(desktop.path("zenity"), Permissions::from_mode(0o755)).unwrap();
    let [folder, bus] = ["", "no-bus"].map(|name| desktop.path(name).display().to_string());
    desktop
        .set_env("PATH", format!("{folder}:/usr/bin:/bin"))
        .set_env("DBUS_SESSION_BUS_ADDRESS", format!("unix:path={bus}"));
    ["typed.txt", "picked.txt"].iter().for_each(|name| fs::write(desktop.path(name), "1 0 0 1 1").unwrap());
    desktop.open("boxes --size 500x300");
    let browse = || {
        desktop.send_each_when_idle(&["key ctrl+o", "key Tab", "key Tab", "key Return"]);
        desktop.wait_until("the dialog is asked for", || desktop.path("asked").exists());
    };
    let answer = |path: &str| {
        fs::write(desktop.path("draft"), path).unwrap();
        fs::rename(desktop.path("draft"), desktop.path("answer")).unwrap();
        desktop.wait_until("the dialog ends", || !desktop.path("asked").exists());
    };
    browse();
    desktop.send_each_when_idle(&["type typed.txt", "key Return"]);
    desktop.wait_until("the typed file opens", || desktop.title().ends_with("typed.txt"));
    answer("");
    browse();
    answer("picked.txt");
    desktop.wait_until("the picked file opens", || desktop.title().ends_with("picked.txt"));
}
