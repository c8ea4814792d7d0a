//! Tests of the BVH debugger's panel, driven as a user would.

use crate::files::Source;
use crate::geom::Rect;
use crate::views::boxes::{Item, Layer};
use crate::views::{BoxesView, Document};
use crate::window::gui::Gui;
use egui::{Key, Modifiers, Pos2, accesskit::Role};
use egui_kittest::{Harness, kittest::Queryable};
use glam::dvec2;

/// Box 3, on line 5, sticks out of box 1.
const BROKEN: &str = "# a room\n0 0 0 10 10 1 4\n0 1 1 6 6 2 3\n1 1 1 2 2\n1 4 4 8 5\n1 8 8 9 9\n";

struct User(Harness<'static, Gui>);

impl User {
    fn with(map: &str) -> Self {
        let mut user = Self(Gui::harness("Boxes"));
        user.view().open(&Source::new("map.txt", map)).unwrap();
        user.0.state_mut().stage.fit(None);
        user.0.run_steps(3);
        user
    }

    fn view(&mut self) -> &mut BoxesView {
        self.0.state_mut().stage.view_mut::<BoxesView>().unwrap()
    }

    fn visible(&self) -> Rect {
        self.0.state().stage.shown_camera().visible()
    }

    fn sees(&self, text: &str) -> bool {
        self.0.query_all_by_label_contains(text).next().is_some()
    }

    fn click(&mut self, text: &str) {
        self.0.get_all_by_label_contains(text).last().unwrap().click();
        self.0.run_steps(3);
    }

    fn press(&mut self, key: Key) {
        self.0.key_press(key);
        self.0.run_steps(3);
    }

    /// Replaces the text of the window's `nth` field.
    fn enter(&mut self, nth: usize, text: &str) {
        self.0.get_all_by_role(Role::TextInput).nth(nth).unwrap().click();
        self.0.run_steps(2);
        self.0.key_press_modifiers(Modifiers::COMMAND, Key::A);
        self.0.event(egui::Event::Text(text.into()));
        self.press(Key::Enter);
    }

    fn screen_position(&self, [x, y]: [f64; 2]) -> Pos2 {
        self.0.state().stage.shown_camera().to_pixels(dvec2(x, y)).as_vec2().to_array().into()
    }

    fn drag(&mut self, from: [f64; 2], to: [f64; 2]) {
        let (pos, button, modifiers) = (self.screen_position(to), egui::PointerButton::Primary, Modifiers::NONE);
        self.0.hover_at(self.screen_position(from));
        self.0.drag_at(self.screen_position(from));
        self.0.hover_at(pos);
        self.0.event(egui::Event::PointerButton { pos, button, pressed: false, modifiers });
        self.0.run_steps(4);
    }
}

#[test]
fn a_listed_error_leads_to_its_box_and_refitting_fixes_it_without_moving_the_camera() {
    let mut user = User::with(BROKEN);
    assert!(user.sees("1 child sticks out"));
    user.click("Box 3 out of 1");
    let (visible, child) = (user.visible(), user.view().map().rects()[3]);
    assert!(visible.contains(&child) && visible.size().x < 8.0 && user.sees("solid · depth 2 · line 5"));
    user.press(Key::F);
    let whole = user.visible();
    user.click("Refit");
    assert!(user.sees("Every child lies inside") && user.visible() == whole);
    user.click("Undo");
    assert!(user.sees("1 child sticks out"));
}

#[test]
fn the_tree_and_the_view_share_one_selection() {
    let mut user = User::with(BROKEN);
    user.0.hover_at(user.screen_position([1.5, 1.5]));
    user.0.run_steps(3);
    assert!(user.sees("solid · depth 2 · line 4") && user.sees("x 1.50  y 1.50"));
    user.drag([1.5, 1.5], [1.5, 1.5]);
    assert!(user.sees("Box 3 sticks out"), "the tree has unfolded down to box 2 and its sibling");
    user.click("Box 1 holds 2");
    user.click("Isolate");
    assert_eq!((user.view().selected, user.view().isolated()), (Some(Item::Box(1)), Some(Item::Box(1))));
}

#[test]
fn a_long_list_lays_out_only_its_visible_rows_and_goes_to_any_number() {
    let mut user = User::with(&String::from_iter((0..15_000).map(|x| format!("1 {x} 0 {x}.5 1\n"))));
    user.click("Tree");
    user.enter(0, "15000");
    assert!(user.sees("numbered from 0 to 14999"));
    user.enter(0, "12345");
    assert!(user.sees("Box 12345 solid") && user.0.query_all_by_label_contains("Box ").count() < 50);
    assert!(user.visible().contains_point(dvec2(12345.2, 0.5)) && user.visible().size().x < 5.0);
}

#[test]
fn typed_bounds_are_kept_to_the_last_digit_or_refused() {
    let mut user = User::with(BROKEN);
    user.click("Box 3 out of 1");
    for bad in ["3", "soon", "inf"] {
        user.enter(1, bad);
        assert!(user.sees("A box needs") && !user.view().edits().unsaved, "{bad}");
    }
    user.enter(1, "5.123456789012345");
    assert_eq!(user.view().map().rects()[3].max(), dvec2(5.123456789012345, 5.0));
}

#[test]
fn a_dragged_ray_is_counted_stepped_and_shows_the_miss() {
    let mut user = User::with(BROKEN);
    user.press(Key::T);
    user.drag([7.0, 0.5], [7.0, 2.0]);
    assert!(user.sees("misses box 3"));
    user.drag([0.5, 1.5], [3.0, 1.5]);
    let visit = |user: &mut User| user.view().traversal().map(|(trace, visit)| trace.visits[visit].container);
    assert!(!user.sees("misses box") && visit(&mut user) == Some(Some(1)));
    user.press(Key::ArrowLeft);
    assert_eq!(visit(&mut user), Some(Some(0)));
    user.click("First");
    assert_eq!(visit(&mut user), Some(None));
    user.click("Cost");
    user.click("Whole map");
    while user.view().heat().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    user.0.step();
    assert!(visit(&mut user).is_none() && user.view().layers.has(Layer::Heat) && user.sees("Mean box tests"));
}

#[test]
fn an_opened_shots_file_joins_the_map_and_is_not_where_the_map_is_saved() {
    let (mut user, folder) = (User::with(BROKEN), tempfile::tempdir().unwrap());
    let path = folder.path().join("shots.txt");
    std::fs::write(&path, "0 4.5 0 1\n5 0 Vertical 1\n0 1.5 0 1\n").unwrap();
    user.click("Open");
    user.enter(0, path.to_str().unwrap());
    Gui::finish_loading(&mut user.0);
    user.click("Hits");
    assert!(user.sees("Shots that hit: 3 of 3") && user.sees("Box 3 2"));
    assert_eq!((user.view().map().rects().len(), user.0.state().documents.file_name(2)), (5, None));
}
