//! Edits, undo, and the map as a file.

use super::{random_hierarchy, random_rect, rect, view_of};
use carom::canvas::{Camera, Viewport, YAxis};
use carom::files::Source;
use carom::glam::{DVec2, dvec2, uvec2};
use carom::views::boxes::{Item, Refusal, Tool};
use carom::views::{BoxesView, Document, Pointer, View};
use rand::RngExt;

const NESTED: &str = "0 0 0 10 10 1 4\n0 1 1 6 6 2 3\n1 1 1 2 2\n1 4.3 4 6 6\n1 8 8 9 9\n";

fn text(view: &BoxesView) -> String {
    let mut bytes = Vec::new();
    view.write(&mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

/// Drags between two world points, at 50 pixels to the unit.
fn drag(view: &mut BoxesView, from: DVec2, to: DVec2) {
    let camera = Camera::fit(rect(0.0, 0.0, 10.0, 10.0), YAxis::Up, Viewport::whole(uvec2(500, 500)));
    [Pointer::Press(from), Pointer::Drag(to), Pointer::Release(to)].into_iter().for_each(|it| view.point(it, &camera));
}

fn click(view: &mut BoxesView, x: f64, y: f64) -> Option<Item> {
    drag(view, dvec2(x, y), dvec2(x, y));
    view.selected
}

#[test]
fn a_click_picks_a_solid_then_an_edge_then_the_smallest_container() {
    let view = &mut view_of(NESTED);
    let picks = [(1.5, 1.5), (3.0, 3.0), (6.05, 2.0), (7.0, 2.0), (20.0, 2.0)].map(|(x, y)| click(view, x, y));
    assert_eq!(picks, [Some(2), Some(1), Some(1), Some(0), None].map(|it| it.map(Item::Box)));
    view.isolate(Some(Item::Box(1)));
    assert_eq!([click(view, 8.5, 8.5), click(view, 5.0, 5.0)], [None, Some(Item::Box(3))]);
    assert!(!view.edits().unsaved);
}

#[test]
fn the_mouse_moves_resizes_and_adds_in_short_numbers() {
    let view = &mut view_of(NESTED);
    drag(view, dvec2(3.0, 3.0), dvec2(4.0, 4.0));
    assert_eq!(text(view), NESTED, "only the selected box can be dragged");
    click(view, 3.0, 3.0);
    drag(view, dvec2(3.0, 3.0), dvec2(3.1013, 3.4987));
    click(view, 8.5, 8.5);
    drag(view, dvec2(9.01, 8.5), dvec2(9.7012, 3.0));
    view.tool = Tool::Add;
    drag(view, dvec2(3.0031, 2.6), dvec2(2.4987, 3.3));
    let edited = "0 0 0 10 10 1 4\n0 1.1 1.5 6.1 6.5 2 3 5\n1 1.1 1.5 2.1 2.5\n1 4.4 4.5 6.1 6.5\n1 8 8 9.7 9\n";
    assert_eq!(text(view), format!("{edited}1 2.5 2.6 3 3.3\n"));
    assert_eq!((view.selected, view.line(4), view.line(5)), (Some(Item::Box(5)), Some(5), None));
}

#[test]
fn deleting_renumbers_and_leaves_no_empty_container() {
    let view = &mut view_of(NESTED);
    view.delete(1).unwrap();
    assert_eq!(text(view), "0 0 0 10 10 1 2 3\n1 1 1 2 2\n1 4.3 4 6 6\n1 8 8 9 9\n");
    view.undo();
    [2, 2].into_iter().for_each(|number| view.delete(number).unwrap());
    assert_eq!((text(view).as_str(), view.line(1)), ("0 0 0 10 10 1\n1 8 8 9 9\n", Some(5)));
    assert_eq!(view.delete(1), Err(Refusal::LastSolid));
}

#[test]
fn an_edit_that_could_not_be_read_back_is_refused() {
    let view = &mut view_of(NESTED);
    assert_eq!(view.resize(2, rect(1.0, 1.0, 1.0, 2.0)), Err(Refusal::Flat));
    assert_eq!(view.add(rect(1.0, 1.0, 2.0, 1.0)), Err(Refusal::Flat));
    assert_eq!(view.move_box(1, dvec2(1e20, 0.0)), Err(Refusal::Flat));
    assert!(text(view) == NESTED && !view.edits().can_undo);
}

#[test]
fn any_edits_save_to_the_last_bit_and_can_be_undone_and_redone() {
    for seed in 0..4 {
        let (map, mut random) = random_hierarchy(seed);
        let mut view = BoxesView::new(map, Vec::new());
        let mut states = vec![text(&view)];
        for round in 0..40 {
            let (number, rect) = (random.random_range(0..view.map().rects().len()), random_rect(&mut random));
            let outcome = match random.random_range(0..5) {
                _ if round == 30 => view.rebuild(),
                0 => view.move_box(number, dvec2(random.random(), 1e-13)),
                1 => view.resize(number, rect.grown(random.random())),
                2 => view.add(rect),
                3 => view.delete(number),
                _ => view.refit().map(|_| assert!(view.analysis().sticking_out().is_empty())),
            };
            outcome.unwrap();
            states.push(text(&view));
            assert_eq!(view_of(&text(&view)).map().rects(), view.map().rects());
        }
        states.dedup();
        for earlier in states.iter().rev().skip(1) {
            view.undo();
            assert_eq!(&text(&view), earlier);
        }
        assert!(!view.edits().unsaved);
        for later in &states[1..] {
            view.redo();
            assert_eq!(&text(&view), later);
        }
    }
}

#[test]
fn each_box_knows_its_line_whatever_else_the_file_holds() {
    for end in ["\n", "\r\n", "\r"] {
        let lines =
            ["1st floor plan", "", "# walls", " 1 0 0 1 1", ",,,", "1,2,2,3,3 # door", "  ", "0 0 0 3 3 0 1", ""];
        let view = &mut view_of(&lines.join(end));
        assert_eq!([0, 1, 2].map(|number| view.line(number)), [4, 6, 8].map(Some));
        view.delete(0).unwrap();
        view.mark_saved();
        assert_eq!(view.line(0), Some(1));
        view.undo();
        assert_eq!(view.line(0), None);
    }
}

#[test]
fn saving_would_not_drop_comments_or_a_title_unasked() {
    let dropped = |text: &str| view_of(NESTED).would_drop(&Source::new("old.txt", text));
    assert_eq!(dropped("1 0 0 1 1 # door"), Some("comments"));
    assert_eq!(dropped("My map\n1 0 0 1 1"), Some("a title"));
    assert_eq!(dropped(NESTED), None);
}

#[test]
fn shots_join_the_map_and_a_bad_file_changes_nothing() {
    let (view, file) = (&mut view_of(NESTED), |text: &str| Source::new("new.txt", text));
    assert!(view.attach(&file(NESTED)).is_none());
    assert!(view.attach(&file("My shots\n0 1.5 0 1\n1.5 0 Vertical 1\n0 20 0 1")).unwrap().is_ok());
    assert_eq!(view.attach(&file("0 0 0 1\n0 0 0 2")).unwrap().unwrap_err().line(), Some(2));
    assert!(view.open(&file("1 0 0 0 0")).is_err() && text(view) == NESTED);
    assert_eq!((view.volley().0.counts[2], view.volley().1), (2, &[2][..]));
    view.open(&file("1 5 19 6 21")).unwrap();
    assert_eq!(view.volley().0.counts, [1]);
}
