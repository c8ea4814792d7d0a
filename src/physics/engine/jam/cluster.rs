//! Finds the balls that are joined to one ball by contacts.

use super::solver::Contact;
use crate::bvh::Bvh;
use crate::geom::Rect;
use crate::memory::refill;
use crate::physics::table::Fixture;
use crate::physics::{Ball, Table};

/// A connected set of touching balls, and the working memory that finds it.
#[derive(Clone, Debug, Default)]
pub struct Cluster {
    /// Its balls, by their index in the world.
    pub members: Vec<usize>,
    /// Its contacts, which name balls by their index in `members`.
    pub contacts: Vec<Contact>,
    /// For each ball of the world, its index in `members`.
    member_indices: Vec<Option<u32>>,
    boxes: Vec<Rect>,
    tree: Bvh,
    neighbours: Vec<usize>,
}

impl Cluster {
    /// Finds the cluster of ball `seed`, among the `count` balls that `ball` returns. A gap under `gap` radii is a
    /// contact.
    pub fn find(&mut self, table: &Table, count: usize, ball: impl Fn(usize) -> Ball, seed: usize, gap: f64) {
        let margin = |radius: f64| gap * radius + 2.0 * table.tolerance();
        self.boxes.clear();
        self.boxes.extend((0..count).map(&ball).map(|ball| ball.bounds().grown(margin(ball.radius))));
        self.tree.rebuild(&self.boxes);
        refill(&mut self.member_indices, count, None, 0);
        refill(&mut self.members, 1, seed, 0);
        self.contacts.clear();
        self.member_indices[seed] = Some(0);
        let mut member = 0;
        while let Some(&index) = self.members.get(member) {
            let (own, area) = (ball(index), &self.boxes[index]);
            // The BVH reports in no fixed order, and the order of the contacts affects the solver's rounding.
            self.neighbours.clear();
            self.tree.overlapping(area, |other| self.neighbours.push(other));
            self.neighbours.sort_unstable();
            for &neighbour in self.neighbours.iter().filter(|&&neighbour| neighbour != index) {
                let other = ball(neighbour);
                let (normal, distance) = (own.position - other.position).normalize_and_length();
                if other.pocketed || distance - (own.radius + other.radius) > margin(own.radius.max(other.radius)) {
                    continue;
                }
                let other_member = *self.member_indices[neighbour].get_or_insert_with(|| {
                    self.members.push(neighbour);
                    self.members.len() as u32 - 1
                }) as usize;
                if other_member > member {
                    self.contacts.push(Contact { ball: member, other: Some(other_member), normal });
                }
            }
            self.neighbours.clear();
            table.fixtures_near(area, |fixture, _| self.neighbours.push(fixture));
            self.neighbours.sort_unstable();
            for &fixture in &self.neighbours {
                let (normal, distance) = match *table.fixture(fixture) {
                    Fixture::Face(face, _) if face.spans(own.position) => {
                        (face.normal, face.normal.dot(own.position - face.start))
                    }
                    Fixture::Knuckle(point, _) => (own.position - point).normalize_and_length(),
                    Fixture::Face(..) | Fixture::Pocket(..) => continue,
                };
                if distance > 0.0 && distance - own.radius <= margin(own.radius) {
                    self.contacts.push(Contact { ball: member, other: None, normal });
                }
            }
            member += 1;
        }
    }
}
