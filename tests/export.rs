//! Stills and animations, read back as a viewer would and compared with pictures drawn one at a time.

use crate::common::pictures::{Frame, read_gif, read_png};
use crate::common::{GPU, command::Folder};
use crate::common::{SHOWS, sample_stage};
use carom::canvas::{Canvas, Viewport};
use carom::export::{Animation, Export, Format};
use carom::files::{Source, scene::read_scene};
use carom::geom::Colour;
use carom::glam::{UVec2, uvec2};
use carom::gpu::{Gpu, Image, Offscreen, wgpu};
use carom::views::{Deadline, SceneView, Stage};
use std::iter::zip;

const TRANSPARENT: Colour = Colour::BLACK.with_alpha(0);

fn stage(view_name: &str, size: UVec2) -> Stage {
    let mut stage = sample_stage(view_name);
    stage.viewport = Viewport::whole(size);
    stage
}

/// The paths round differently, and a picture that is read back may take another than one that is not.
fn instanced(gpu: &Gpu) -> Offscreen {
    Offscreen::new(gpu).with_path(carom::gpu::DrawPath::Instanced)
}

/// `stage` after `seconds`, drawn in one texture.
fn draw_whole(offscreen: &mut Offscreen, mut stage: Stage, seconds: f64) -> Vec<[u8; 4]> {
    let mut canvas = Canvas::new(UVec2::ONE, TRANSPARENT);
    stage.advance(seconds, Deadline::NEVER);
    stage.paint(&mut canvas, stage.viewport.size, false);
    offscreen.draw(&canvas).unwrap();
    bytemuck::cast_slice(Image::read(&GPU, offscreen.texture()).unwrap().pixels()).to_vec()
}

/// Each frame of `animation` as it plays, and the still of a fresh stage at its time.
fn frames_and_stills(stage: impl Fn() -> Stage, animation: Animation) -> Vec<(Frame, Vec<[u8; 4]>)> {
    let (file, mut export) = (tempfile::NamedTempFile::new().unwrap(), Export::new(instanced(&GPU)));
    export.animation(&mut stage(), animation, file.path()).unwrap();
    let (_, frames) = if animation.format == Format::Gif { read_gif(file.path()) } else { read_png(file.path()) };
    let stills = (0..).map(|k| draw_whole(&mut export.offscreen, stage(), animation.at + f64::from(k) / animation.fps));
    zip(frames, stills).collect()
}

fn distance(a: [u8; 4], b: [u8; 4]) -> u8 {
    zip(a, b).map(|(a, b)| a.abs_diff(b)).max().unwrap()
}

/// Moving a shape by whole pixels can round its position, and so a pixel on its edge.
fn assert_nearly_equal(pieced: &[[u8; 4]], whole: &[[u8; 4]]) {
    let differences = Vec::from_iter(zip(pieced, whole).map(|(&a, &b)| distance(a, b)).filter(|&off| off > 0));
    let worst = differences.iter().max();
    assert_eq!(pieced.len(), whole.len());
    assert!(worst <= Some(&1) && differences.len() < whole.len() / 1000, "{} by {worst:?}", differences.len());
}

/// Runs `carom` in `folder`, and returns its stderr.
fn carom(folder: &Folder, arguments: &str) -> String {
    let run = folder.run(arguments).assert_success();
    assert_eq!(run.stdout, "");
    run.stderr
}

#[test]
fn each_frame_of_an_apng_is_the_still_at_its_time() {
    let backgrounds = [Colour::WHITE, TRANSPARENT, Colour::BLACK, Colour::WHITE.with_alpha(90), Colour::BLACK];
    for (view_name, background) in zip(SHOWS, backgrounds) {
        let stage = || {
            let mut stage = stage(view_name, uvec2(241, 150));
            (stage.background, stage.bvh) = (background, true);
            stage
        };
        let frames = frames_and_stills(stage, Animation { format: Format::Apng, at: 0.3, seconds: 1.7, fps: 3.0 });
        assert_eq!(frames.len(), 5);
        for (k, (frame, still)) in frames.iter().enumerate() {
            assert!(frame.pixels == *still && frame.seconds == 1.0 / 3.0, "frame {k} of {view_name:?}");
        }
        assert_eq!(frames[0].1 == frames[4].1, view_name == "Boxes");
    }
}

#[test]
fn a_gif_is_close_to_the_stills_lasts_as_long_and_does_not_flicker() {
    let animation = Animation { format: Format::Gif, at: 0.5, seconds: 0.3, fps: 30.0 };
    let frames = frames_and_stills(|| stage("Demo", uvec2(400, 250)), animation);
    let hundredths = Vec::from_iter(frames.iter().map(|(frame, _)| (frame.seconds * 100.0).round() as u32));
    assert_eq!(hundredths, [3, 4, 3, 3, 4, 3, 3, 4, 3]);
    let (first, first_still) = &frames[0];
    for (frame, still) in &frames {
        let errors = Vec::from_iter(zip(&frame.pixels, still).map(|(&a, &b)| u32::from(distance(a, b))));
        let (mean, worst) = (f64::from(errors.iter().sum::<u32>()) / errors.len() as f64, errors.iter().max());
        assert!(mean < 1.5 && worst < Some(&48), "{mean} {worst:?}");
        // Only a frame that runs out of palette may show a colour in another shade.
        let unmoved = (0..still.len()).filter(|&at| still[at] == first_still[at]);
        assert!(unmoved.filter(|&at| frame.pixels[at] != first.pixels[at]).count() < still.len() / 1000);
    }
}

#[test]
fn a_gif_keeps_late_flat_colours_and_leaves_no_trail_on_a_transparent_background() {
    let text = r#"{"nodes": [
        {"name": "a", "translate": [-9, 0], "keys": [{"time": 0, "value": [-9, 0]}, {"time": 1, "value": [3, 1]}]},
        {"name": "b", "parent": "a", "scale": [3, 3], "shape": "circle", "colour": "tomato"}]}"#;
    for background in [TRANSPARENT, Colour::hex(0xfe6448)] {
        let stage = || {
            let mut stage = stage("Scene", uvec2(400, 400));
            *stage.view_mut().unwrap() = SceneView::new(read_scene(&Source::new("a.json", text)).unwrap().value);
            stage.fit(carom::geom::Rect::new([-5.0; 2].into(), [5.0; 2].into()));
            stage.set_grid(false);
            stage.background = background;
            stage
        };
        let frames = frames_and_stills(stage, Animation { format: Format::Gif, at: 0.0, seconds: 1.0, fps: 5.0 });
        assert!(frames[4].0.pixels.iter().filter(|&&pixel| pixel == [255, 99, 71, 255]).count() > 11_000);
        for (shown, drawn) in frames.iter().flat_map(|(frame, still)| zip(&frame.pixels, still)) {
            assert_eq!(shown[3], if drawn[3] < 128 { 0 } else { 255 });
        }
    }
}

#[test]
fn a_gif_frame_that_overflows_its_palette_is_close_and_the_next_corrects_it() {
    // Two grids of 225 colours each: one shows, then the other, then half of each.
    let squares = (0..450).map(|n| {
        let (x, y, colour) = (n / 15, n % 15, format!("#{:02x}{:02x}{:02x}", n / 15 * 8, n % 15 * 17, n / 225 * 60));
        format!(r#"{{"name": "{n}", "parent": "a", "translate": [{x}, {y}], "shape": "square", "colour": "{colour}"}}"#)
    });
    let keys = r#"[{"time": 0, "value": [0, 0]}, {"time": 1, "value": [-20, 0]}, {"time": 2, "value": [-5, 0]}]"#;
    let squares = Vec::from_iter(squares).join(",");
    let text = format!(r#"{{"nodes": [{{"name": "a", "translate": [0, 0], "keys": {keys}}}, {squares}]}}"#);
    let stage = || {
        let mut stage = stage("Scene", uvec2(200, 150));
        *stage.view_mut().unwrap() = SceneView::new(read_scene(&Source::new("a.json", &text)).unwrap().value);
        stage.fit(carom::geom::Rect::new([-0.5; 2].into(), [19.5, 14.5].into()));
        stage.set_grid(false);
        stage
    };
    let frames = frames_and_stills(stage, Animation { format: Format::Gif, at: 0.0, seconds: 4.0, fps: 1.0 });
    let worst = |(frame, still): &(Frame, Vec<_>)| zip(&frame.pixels, still).map(|(&a, &b)| distance(a, b)).max();
    let colours = |(frame, _): &(Frame, _)| std::collections::BTreeSet::from_iter(&frame.pixels).len();
    assert!(frames.iter().all(|frame| worst(frame) <= Some(17)));
    assert!(colours(&frames[2]) <= 256 && colours(&frames[3]) > 256, "{}", colours(&frames[3]));
}

#[test]
fn a_still_larger_than_any_texture_is_the_picture_drawn_whole() {
    let small = Gpu::with_limits(GPU.adapter.clone(), wgpu::Limits::downlevel_webgl2_defaults()).unwrap();
    assert_eq!(small.device.limits().max_texture_dimension_2d, 2048);
    let stage = || {
        let mut stage = stage("Demo", uvec2(2601, 2300));
        stage.bvh = true;
        stage
    };
    let (file, bands) = (tempfile::NamedTempFile::new().unwrap(), std::cell::RefCell::new(Vec::new()));
    let progress = |done, count| bands.borrow_mut().push((done, count));
    Export { progress: &progress, ..Export::new(instanced(&small)) }.still(&mut stage(), file.path()).unwrap();
    assert_eq!(*bands.borrow(), [(1, 2), (2, 2)]);
    assert_nearly_equal(&read_png(file.path()).1[0].pixels, &draw_whole(&mut instanced(&GPU), stage(), 0.0));
}

#[test]
fn any_piece_of_a_canvas_is_that_part_of_its_picture_and_holds_only_what_shows() {
    let (mut stage, mut canvas) = (stage("Demo", uvec2(640, 400)), Canvas::new(UVec2::ONE, TRANSPARENT));
    stage.bvh = true;
    stage.paint(&mut canvas, stage.viewport.size, true);
    let mut offscreen = Offscreen::new(&GPU);
    let whole = offscreen.image(&canvas).unwrap();
    let (mut pieced, mut instances) = (vec![TRANSPARENT; whole.pixels().len()], 0);
    for origin in (0..80).map(|n| uvec2(n % 10 * 64, n / 10 * 50)) {
        let piece = canvas.piece(Viewport { origin, size: uvec2(64, 50) });
        for (row, y) in zip(offscreen.image(&piece).unwrap().pixels().chunks(64), origin.y..) {
            pieced[(y * 640 + origin.x) as usize..][..64].copy_from_slice(row);
        }
        instances += piece.list().instances();
    }
    assert_nearly_equal(bytemuck::cast_slice(&pieced), bytemuck::cast_slice(whole.pixels()));
    assert!(instances < 3 * canvas.list().instances());
}

#[test]
fn the_command_draws_a_large_still_in_bands() {
    let folder = Folder::new();
    carom(&folder, "bounce --size 16384x600 --view 0,280,600,300 --at 1 --draw-path instanced --out a.png");
    let mut stage = stage("Bounce", uvec2(16384, 600));
    stage.fit(carom::geom::Rect::new([0.0, 280.0].into(), [600.0, 300.0].into()));
    assert_nearly_equal(&read_png(&folder.path("a.png")).1[0].pixels, &draw_whole(&mut instanced(&GPU), stage, 1.0));
}

#[test]
fn the_command_loops_a_scene_and_caps_the_frame_rate() {
    let folder = Folder::new();
    let text = r#"{"duration": 0.4, "nodes": [{"name": "a", "rotate": 0, "shape": "square",
        "keys": [{"time": 0, "value": 0}, {"time": 0.4, "value": 90}]}]}"#;
    folder.write("a.json", text);
    carom(&folder, "scene a.json --size 90x90 --at 0.25 --out a.APNG");
    carom(&folder, "scene a.json --size 90x90 --at 0.45 --out a.png");
    let [frames, still] = ["a.APNG", "a.png"].map(|name| read_png(&folder.path(name)).1);
    assert!(frames.len() == 10 && frames[5].pixels == still[0].pixels && frames[4].pixels != still[0].pixels);

    assert!(carom(&folder, "scene a.json --size 90x90 --seconds 0.2 --fps 60 --out a.gif").contains("gets 50"));
    assert!(carom(&folder, "scene a.json --size 90x90 --seconds 0.2 --fps 120 --out b.apng").contains("gets 90"));
    let (_, frames) = read_png(&folder.path("b.apng"));
    assert!(frames.len() == 18 && frames.iter().all(|frame| frame.seconds >= 0.011));
    let delays = read_gif(&folder.path("a.gif")).1.into_iter().map(|frame| frame.seconds);
    assert_eq!(Vec::from_iter(delays), [0.02; 10]);
}

#[test]
fn a_rack_at_rest_is_a_warning_unless_the_solver_plays() {
    let folder = Folder::new();
    for (flag, moves) in [("", false), ("--autoplay", true)] {
        let stderr =
            carom(&folder, &format!("pool --game nine-ball {flag} --size 200x120 --seconds 2 --fps 2 --out a.gif"));
        let frames = read_gif(&folder.path("a.gif")).1;
        assert_eq!((stderr.contains("nothing moves"), frames[0].pixels != frames[3].pixels), (!moves, moves));
    }
}

/// A white disc at `x` on a canvas of its own.
fn disc_at(x: u32, side: u32, background: Colour) -> Canvas {
    let mut canvas = Canvas::new(UVec2::splat(side), background);
    canvas.disc(uvec2(x, 20).as_dvec2(), 4.0, Colour::WHITE);
    canvas
}

#[test]
fn any_series_of_canvases_becomes_an_animation() {
    let (folder, mut export) = (Folder::new(), Export::new(Offscreen::new(&GPU)));
    let canvases = [5, 20, 35].map(|x| disc_at(x, 40, Colour::BLACK));
    export.canvases(&canvases, Format::Gif, 10.0, &folder.path("a.gif")).unwrap();
    export.canvases(canvases, Format::Apng, 10.0, &folder.path("a.apng")).unwrap();
    for (_, frames) in [read_gif(&folder.path("a.gif")), read_png(&folder.path("a.apng"))] {
        let lit = |frame: &Frame| ([5, 20, 35].map(|x| frame.pixels[20 * 40 + x][0]), frame.seconds);
        assert_eq!(
            Vec::from_iter(frames.iter().map(lit)),
            [([255, 0, 0], 0.1), ([0, 255, 0], 0.1), ([0, 0, 255], 0.1)]
        );
    }
}

#[test]
fn canvases_that_make_no_animation_are_refused_and_leave_the_old_file() {
    let (folder, mut export) = (Folder::with("a.gif", "old"), Export::new(Offscreen::new(&GPU)));
    let first = || disc_at(5, 40, Colour::BLACK);
    for (canvases, fps, words) in [
        (vec![], 10.0, "needs a frame"),
        (vec![first()], 60.0, "60.0 frames a second"),
        (vec![first()], 0.0, "0.0 frames a second"),
        (vec![first(), disc_at(5, 41, Colour::BLACK)], 10.0, "frame 1 has the size"),
        (vec![first(), disc_at(5, 40, TRANSPARENT)], 10.0, "frame 1 has a clear background"),
    ] {
        let problem = export.canvases(canvases, Format::Gif, fps, &folder.path("a.gif")).unwrap_err();
        assert!(problem.message().contains(words) && folder.read("a.gif") == "old", "{problem}");
    }
}
