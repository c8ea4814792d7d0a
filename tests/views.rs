//! The views as the window drives them, with no window.

use crate::common::allocations;
use crate::common::{SHOWS, sample_stage};
use carom::canvas::Canvas;
use carom::files::{Source, config::read_config};
use carom::geom::{Colour, Rect};
use carom::glam::{UVec2, dvec2};
use carom::map::{MapBuilder, Shot};
use carom::physics::Crowd;
use carom::views::{BounceView, BoxesView, Deadline, Document, Pointer, PoolView, Stage, View};
use std::time::Instant;

fn paint(stage: &mut Stage) -> Canvas {
    let mut canvas = Canvas::new(UVec2::ZERO, Colour::BLACK);
    stage.paint(&mut canvas, stage.viewport.size, true);
    canvas
}

#[test]
fn a_steady_frame_allocates_nothing() {
    for show in SHOWS {
        let mut stage = sample_stage(show);
        stage.bvh = true;
        stage.set_grid(true);
        let mut canvas = paint(&mut stage);
        let mut allocates = || {
            let before = allocations::count();
            stage.advance(1.0 / 60.0, Deadline::NEVER);
            stage.paint(&mut canvas, stage.viewport.size, true);
            allocations::count() > before
        };
        (0..60).for_each(|_| _ = allocates());
        // A frame that is larger than any before it still grows a buffer.
        let frames = (0..120).filter(|_| allocates()).count();
        assert!(frames <= 2, "{frames} frames of {show:?} allocated");
    }
}

#[test]
fn a_pool_frame_takes_fewer_than_ten_draw_calls_with_the_grid_and_bvh_on() {
    let mut stage = sample_stage("Pool");
    stage.bvh = true;
    stage.set_grid(true);
    for _ in 0..60 {
        let calls = paint(&mut stage).list().draw_calls();
        assert!((4..10).contains(&calls), "{calls}");
        stage.advance(0.25, Deadline::NEVER);
    }
}

#[test]
fn the_picture_does_not_depend_on_the_frame_rate() {
    for show in SHOWS {
        let [slow, fast] = [1, 512].map(|frames| {
            let mut stage = sample_stage(show);
            (0..frames).for_each(|_| _ = stage.advance(2.0 / f64::from(frames), Deadline::NEVER));
            paint(&mut stage)
        });
        assert!(slow.list() == fast.list(), "{show:?}");
    }
}

#[test]
fn only_what_moves_asks_for_frames() {
    let moves_after = |show, seconds| {
        let mut stage = sample_stage(show);
        stage.advance(seconds, Deadline::NEVER);
        stage.is_moving()
    };
    assert!(moves_after("Pool", 1.0) && moves_after("Bounce", 60.0) && moves_after("Scene", 60.0));
    assert!(!moves_after("Pool", 60.0) && !moves_after("Boxes", 0.0));
}

#[test]
fn a_missed_deadline_slows_time_and_changes_nothing_else() {
    let crowd = Crowd { count: 3000, ..Crowd::default() };
    let [mut hurried, mut unhurried] = [(); 2].map(|()| BounceView::new(crowd).unwrap());
    hurried.advance_to(1.0, Deadline(Some(Instant::now())));
    assert!(hurried.time() < 0.5);
    [&mut hurried, &mut unhurried].into_iter().for_each(|view| view.advance_to(1.0, Deadline::NEVER));
    assert!(hurried.world().balls().eq(unhurried.world().balls()));
}

#[test]
fn a_large_crowd_is_slower_by_default() {
    let [few, many] = [20, 100_000].map(|count| Crowd { count, ..Crowd::default() }.default_speed());
    assert!(few == 150.0 && (5.0..15.0).contains(&many), "{few} {many}");
}

#[test]
fn balls_too_small_to_read_drop_their_digits() {
    for (radius, instances_each) in [(30.0, 2), (4.0, 1)] {
        let bounce = BounceView::new(Crowd { count: 9, radius: Some(radius), ..Crowd::default() }).unwrap();
        let canvas = paint(&mut Stage::of(bounce));
        // The floor and the walls are one instance each, and a digit may be cut in a few.
        let each = (canvas.list().instances() - 2) / 9;
        assert_eq!(each.min(2), instances_each);
    }
}

#[test]
fn zooming_without_end_keeps_frames_small_and_can_be_undone() {
    for (show, factor) in SHOWS.into_iter().flat_map(|show| [(show, 1e3), (show, 1e-3)]) {
        // The second spot shows the world's origin, where f64 lets the zoom go on and on.
        for at_origin in [false, true] {
            let mut stage = sample_stage(show);
            stage.bvh = true;
            stage.set_grid(true);
            let mut canvas = paint(&mut stage);
            if at_origin {
                stage.fit(Some(Rect::around(dvec2(0.0, 0.0), dvec2(1.0, 1.0))));
            }
            let (start, middle) = (stage.shown_camera().scale(), stage.shown_camera().viewport().rect().centre());
            let cursor = if at_origin { middle } else { middle + dvec2(31.0, -17.0) };
            for _ in 0..110 {
                stage.steer(cursor, |camera| camera.zoom(factor, cursor));
                let (view, camera) = stage.view_at(cursor);
                [Pointer::Hover, Pointer::Press].iter().for_each(|it| view.point(it(camera.to_world(cursor)), &camera));
                view.point(Pointer::Cancel, &camera);
                stage.paint(&mut canvas, stage.viewport.size, true);
                assert!(canvas.list().instances() < 20_000, "{show:?}, {camera:?}");
            }
            let back = start / stage.shown_camera().scale();
            assert!(back.log10() / factor.log10() < -2.0, "{show:?} zoomed by only {}", 1.0 / back);
            (0..2).for_each(|_| stage.steer(cursor, |camera| camera.zoom(1.0 / factor, cursor)));
            assert!((start / stage.shown_camera().scale() / back / (factor * factor) - 1.0).abs() < 1e-9, "{show:?}");
        }
    }
}

#[test]
fn a_map_of_any_size_opens_with_its_boxes_in_view() {
    for (extent, show) in [1e-290, 1e200, 1e308, f64::MAX].into_iter().flat_map(|it| [(it, "Boxes"), (it, "Demo")]) {
        let mut builder = MapBuilder::default();
        let corners = [-extent, extent].map(|end| Rect::spanning(dvec2(end, end), dvec2(end, end) / 2.0));
        let solids = corners.map(|rect| builder.push(rect, []));
        builder.push(corners[0].union(&corners[1]), solids);
        let boxes = BoxesView::new(builder.build().unwrap(), vec![Shot::new(dvec2(0.0, 0.0), 1.0, true).unwrap()]);
        let mut stage = Stage::with_samples(boxes);
        if show == "Demo" {
            stage.show(carom::views::Show::All);
        }
        assert!(paint(&mut stage).list().instances() < 20_000);
        let (_, camera) = stage.view_at(dvec2(10.0, 700.0));
        let [low, high] = [-extent, extent].map(|end| camera.to_pixels(dvec2(end, end)));
        let area = camera.viewport().rect();
        assert!(
            area.grown(0.01).contains(&Rect::spanning(low, high)) && low.y - high.y > 0.75 * area.size().y,
            "{extent:e}"
        );
    }
}

/// A table in set-up mode, and a way to use the mouse on it.
fn setting_up(config: &str) -> (PoolView, impl Fn(&mut PoolView, &[Pointer])) {
    let mut view = PoolView::new(read_config(&Source::new("config.json", config)).unwrap().value);
    view.set_setting_up(true);
    let camera = sample_stage("Pool").shown_camera();
    (view, move |view: &mut PoolView, moves: &[Pointer]| moves.iter().for_each(|&it| view.point(it, &camera)))
}

const ONE_IN_A_POCKET: &str = r#"{"table": {"pockets": [{"position": {"x": 300, "y": 150}, "radius": 40}]},
    "balls": [{"position": {"x": 50, "y": 50}}, {"colour": "red", "position": {"x": 300, "y": 150}}]}"#;

#[test]
fn a_ball_in_a_pocket_is_never_the_selected_one() {
    let (mut view, point) = setting_up(ONE_IN_A_POCKET);
    point(&mut view, &[Pointer::Press(dvec2(100.0, 200.0)), Pointer::Release(dvec2(100.0, 200.0))]);
    view.undo();
    view.remove_selected();
    point(&mut view, &[Pointer::Press(dvec2(300.0, 150.0)), Pointer::Drag(dvec2(310.0, 150.0))]);
    assert_eq!(view.selected(), None);
}

#[test]
fn an_undo_during_a_drag_of_a_ball_loses_no_step() {
    let (mut view, point) = setting_up(ONE_IN_A_POCKET);
    let at = |x: f64| dvec2(x, 50.0);
    point(&mut view, &[Pointer::Press(at(50.0)), Pointer::Drag(at(80.0)), Pointer::Release(at(80.0))]);
    point(&mut view, &[Pointer::Press(at(80.0)), Pointer::Drag(at(120.0))]);
    view.undo();
    point(&mut view, &[Pointer::Drag(at(130.0)), Pointer::Cancel]);
    assert_eq!(view.game().world().ball(0).position, at(80.0));
}
