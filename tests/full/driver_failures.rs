//! Drivers that fail, or that have unusual limits and formats.

use crate::common::command::Run;
use crate::window::desktop::{Desktop, PANEL_WIDTH, STATUS_BAR_HEIGHT};
use crate::window::platforms::assert_matches_export;
use crate::window::recovery::{has_recovery_copy, has_the_edit, open_with_an_edit};
use crate::window::screenshot::Picture;
use std::path::{Path, PathBuf};
use std::{fs, process::Command, sync::LazyLock};

// Vulkan's `VkResult`s.
const OUT_OF_MEMORY: &str = "-2";
const DEVICE_LOST: &str = "-4";
const SURFACE_LOST: &str = "-1000000000";
const OUT_OF_DATE: &str = "-1000001004";

/// The manifest of the driver in `flaky_driver.rs`.
static FLAKY_DRIVER: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("flaky-driver");
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/full/flaky_driver.rs");
    let flags = ["--edition=2024", "--crate-type=cdylib", "-Cstrip=symbols", source, "--out-dir"];
    assert!(Command::new("rustc").args(flags).arg(&folder).status().unwrap().success());
    let driver = r#"{"library_path": "./libflaky_driver.so", "api_version": "1.1.0"}"#;
    fs::write(folder.join("flaky.json"), format!(r#"{{"file_format_version": "1.0.0", "ICD": {driver}}}"#)).unwrap();
    folder.join("flaky.json")
});

/// A desktop whose only Vulkan driver is the flaky one, with these `quirks` enabled.
fn flaky_desktop(quirks: &[&str]) -> Desktop {
    let mut desktop = Desktop::new();
    desktop.set_env("VK_ICD_FILENAMES", &*FLAKY_DRIVER).set_env("WGPU_BACKEND", "vulkan");
    quirks.iter().for_each(|name| inject(&desktop, name, ""));
    desktop
}

/// Writes one of the control files that `flaky_driver.rs` lists.
fn inject(desktop: &Desktop, name: &str, result: &str) {
    fs::write(desktop.path(name), result).unwrap();
}

#[test]
fn a_lost_device_is_replaced_with_the_edits_and_the_panel_intact() {
    let mut desktop = flaky_desktop(&[]);
    open_with_an_edit(&mut desktop);
    let (view, panel) = (desktop.idle_view(), desktop.panel());
    inject(&desktop, "once-vkQueueSubmit", DEVICE_LOST);
    desktop.send("key g");
    desktop.wait_until("the device is lost", || !desktop.path("once-vkQueueSubmit").exists());
    desktop.wait_until("the key takes effect", || desktop.view().differences(&view) > 500);
    desktop.send("key g");
    desktop.wait_until("all is as it was", || {
        desktop.view().differences(&view) + desktop.panel().differences(&panel) == 0
    });
    desktop.send("key ctrl+s");
    desktop.wait_until("it is saved", || has_the_edit(&desktop.path("dot.json")));
    desktop.send("key ctrl+q");
    assert!(desktop.exit_status().success() && !desktop.stderr().contains("panicked"), "{}", desktop.stderr());
}

#[test]
fn a_lost_or_outdated_surface_is_recreated() {
    let mut desktop = flaky_desktop(&[]);
    desktop.open("boxes --size 300x300");
    let mut last = desktop.idle_view();
    for call in ["once-vkAcquireNextImageKHR", "once-vkQueuePresentKHR"] {
        for result in [OUT_OF_DATE, SURFACE_LOST] {
            inject(&desktop, call, result);
            desktop.send("key b");
            desktop.wait_until("the key takes effect", || desktop.view().differences(&last) > 500);
            assert!(!desktop.path(call).exists());
            last = desktop.idle_view();
        }
    }
}

#[test]
fn when_no_device_comes_back_the_edits_are_kept() {
    let mut desktop = flaky_desktop(&[]);
    open_with_an_edit(&mut desktop);
    inject(&desktop, "always-vkCreateDevice", DEVICE_LOST);
    inject(&desktop, "once-vkCreateBuffer", DEVICE_LOST);
    desktop.send("key g");
    assert_eq!(desktop.exit_status().code(), Some(1));
    let errors = desktop.stderr();
    assert!(errors.contains("offered at the next start") && !errors.contains("panicked"), "{errors}");
    assert!(has_recovery_copy(&desktop) && !has_the_edit(&desktop.path("dot.json")));
}

#[test]
fn a_picture_too_large_for_the_device_leaves_the_panel_working() {
    let mut desktop = flaky_desktop(&["small-memory"]);
    desktop.open("bounce -n 100000 --speed 0 --size 500x300 --background #00ff00 --draw-path instanced");
    let is_blank = |view: Picture| view.pixels[view.pixels.len() * 3 / 4..].iter().all(|&pixel| pixel == [0, 255, 0]);
    desktop.wait_until("the view is left out", || is_blank(desktop.view()));
    desktop.send("key 3");
    desktop.wait_until("keys still work", || desktop.title() == "carom: Boxes");
    // "Try again" is at the bottom of the report, and everything below the report is green.
    let view = desktop.idle_view();
    let row = (0..view.height).rev().find(|row| view.pixels[(row * view.width + 50) as usize][0] > 0).unwrap();
    desktop.send(&format!("mousemove {} {} click 1", PANEL_WIDTH + 50, row - 16));
    desktop.wait_until("the lighter view is drawn", || !is_blank(desktop.view()));
}

#[test]
fn a_failing_device_is_a_plain_error_with_no_window() {
    let desktop = flaky_desktop(&[]);
    for (call, result, message) in [
        ("vkWaitSemaphores", DEVICE_LOST, "device was lost"),
        ("vkQueueSubmit", DEVICE_LOST, "device was lost"),
        ("vkCreateImage", OUT_OF_MEMORY, "out of memory"),
        ("vkCreateDevice", DEVICE_LOST, "would not start"),
    ] {
        inject(&desktop, &format!("always-{call}"), result);
        for arguments in ["bounce --size 64x64 --out out.png", "bench render --workload dots --n 10"] {
            Run::of(&mut desktop.command(arguments)).assert_failure(1, message);
            assert!(!desktop.path("out.png").exists());
        }
        fs::remove_file(desktop.path(&format!("always-{call}"))).unwrap();
    }
}

#[test]
fn an_srgb_surface_and_old_opengl_show_the_same_colours() {
    let (mut srgb, mut opengl) = (flaky_desktop(&["srgb-only"]), Desktop::new());
    let exported = opengl.export("bounce -w 400");
    assert_matches_export(&mut srgb, &exported, "--draw-path tiled");
    // This OpenGL version has no compute shaders, so drawing is instanced whatever path is requested.
    opengl
        .set_env("WGPU_BACKEND", "gl")
        .set_env("MESA_GL_VERSION_OVERRIDE", "3.3")
        .set_env("MESA_GLES_VERSION_OVERRIDE", "3.0");
    opengl.set_env("MESA_EXTENSION_OVERRIDE", "-GL_ARB_compute_shader -GL_ARB_shader_storage_buffer_object");
    assert_matches_export(&mut opengl, &exported, "--draw-path tiled");
    // The view may match before the panel shows the pause.
    opengl.wait_until("the panels match", || srgb.panel().differences(&opengl.panel()) == 0);
}

#[test]
fn an_oversized_window_is_drawn_up_to_the_texture_limit() {
    let mut desktop = flaky_desktop(&["small-textures"]);
    let exported = desktop.export(&format!("bounce -w 400 --size {}x300", 2048 - PANEL_WIDTH));
    desktop.open("bounce -w 400");
    desktop.send("key space r");
    desktop.resize(3000, 300 + STATUS_BAR_HEIGHT);
    desktop.wait_until("it is laid out in 2048 pixels", || {
        desktop.area(PANEL_WIDTH, 1400, 300).differences(&exported.left(1400)) == 0
    });
}
