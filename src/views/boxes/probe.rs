//! Probes: runs a ray or box query against both hierarchies, and draws its traversal.

use super::layers::Legends;
use super::{BoxesView, Item};
use crate::canvas::{Canvas, Stroke};
use crate::geom::Colour;
use crate::map::{BoxTest, Probe, Trace, Tracer};
use crate::views::theme;

const VISITED: Colour = Colour::hex(0x56b4e9);
const CULLED: Colour = Colour::hex(0xb9a0d8);

/// Only this many of the latest boxes with each verdict are drawn.
const MAX_DRAWN: usize = 5000;

/// A probe, and its results in both hierarchies.
#[derive(Debug)]
pub struct ProbeResult {
    probe: Probe,
    traces: [Trace; 2],
    missed: Vec<usize>,
    /// The visit at which the picture stops, or `None` for the end.
    pub visit: Option<usize>,
}

impl ProbeResult {
    /// The ray or box query.
    pub fn probe(&self) -> Probe {
        self.probe
    }

    /// The probe's traversal of the file's hierarchy, and of carom's.
    pub fn traces(&self) -> &[Trace; 2] {
        &self.traces
    }

    /// The solids that brute force finds and the file's hierarchy does not, by their numbers in the file.
    pub fn missed(&self) -> &[usize] {
        &self.missed
    }
}

impl BoxesView {
    /// Runs `probe` against both hierarchies, or with `None` clears the last probe.
    pub fn probe(&mut self, probe: Option<Probe>) {
        self.probing = probe.map(|probe| {
            let traces =
                [self.analysis.file(), self.analysis.built()].map(|it| Tracer::new(it.map(), it.roots()).trace(&probe));
            // Nothing sticks out in carom's hierarchy, so its answer is that of brute force.
            let correct = traces[1].found.iter().map(|&solid| self.map().number(solid));
            let missed = correct.filter(|number| traces[0].found.binary_search(number).is_err()).collect();
            ProbeResult { probe, traces, missed, visit: None }
        });
    }

    /// The last probe's result.
    pub fn probing(&self) -> Option<&ProbeResult> {
        self.probing.as_ref()
    }

    /// The trace that is drawn, and the visit at which it stops.
    pub fn traversal(&self) -> Option<(&Trace, usize)> {
        let probing = self.probing.as_ref()?;
        let trace = &probing.traces[usize::from(self.follows_built())];
        Some((trace, probing.visit.unwrap_or(usize::MAX).min(trace.visits.len() - 1)))
    }

    /// Draws the traversal only as far as `visit`, which is 0 once the roots have been tested.
    pub fn step_to(&mut self, visit: usize) {
        if let Some(probing) = &mut self.probing {
            probing.visit = Some(visit);
        }
    }

    /// The item for box `number` of the traversed hierarchy.
    pub fn traversed(&self, number: usize) -> Item {
        self.analysis.hierarchy(self.follows_built()).item(number)
    }

    fn missed(&self) -> &[usize] {
        self.probing.as_ref().filter(|_| !self.follows_built()).map_or(&[], ProbeResult::missed)
    }

    pub(super) fn paint_probe(&self, canvas: &mut Canvas) {
        let (Some(probing), Some((trace, visit))) = (&self.probing, self.traversal()) else { return };
        let (rects, current) = (self.analysis.hierarchy(self.follows_built()).map().rects(), trace.visits[visit]);
        let latest = |verdict: BoxTest, since: usize| {
            let steps = trace.steps[since..current.steps].iter().rev().filter(move |step| step.1 == verdict);
            steps.take(MAX_DRAWN).map(|step| rects[step.0 as usize])
        };
        latest(BoxTest::Visited, 0).take(64).for_each(|rect| canvas.rect(rect, VISITED.with_alpha(9)));
        latest(BoxTest::Culled, 0).for_each(|rect| canvas.outline(rect, Stroke::new(1.0, CULLED.with_alpha(200))));
        latest(BoxTest::Visited, 0).for_each(|rect| canvas.outline(rect, Stroke::new(1.5, VISITED)));
        if visit + 1 < trace.visits.len() {
            let since = visit.checked_sub(1).map_or(0, |before| trace.visits[before].steps);
            current.container.inspect(|&number| canvas.outline(rects[number], Stroke::new(3.5, VISITED)));
            latest(BoxTest::Queued, since).for_each(|rect| canvas.outline(rect, Stroke::new(1.5, Colour::WHITE)));
        }
        let pixel = canvas.pixel_ratio() / canvas.camera().scale();
        let is_ray = matches!(probing.probe, Probe::Ray(_));
        let hits = || latest(BoxTest::Hit, 0).take(if is_ray { 1 } else { usize::MAX });
        hits().for_each(|rect| canvas.rect(rect.grown(pixel / 2.0), theme::ACCENT));
        for &number in self.missed().iter().take(MAX_DRAWN) {
            canvas.rect(rects[number].grown(pixel), theme::ALARM);
        }
        let stroke = Stroke::new(2.0, Colour::WHITE);
        match probing.probe {
            Probe::Rect(rect) => canvas.outline(rect, stroke),
            Probe::Ray(ray) => {
                let point = hits().next().and_then(|rect| ray.hit_point(&rect));
                canvas.ray(ray, if point.is_some() { Stroke::new(1.0, Colour::WHITE.with_alpha(60)) } else { stroke });
                point.inspect(|&point| canvas.line(ray.origin(), point, stroke));
                point.into_iter().chain([ray.origin()]).for_each(|end| canvas.disc(end, 4.0 * pixel, Colour::WHITE));
            }
        }
    }

    pub(super) fn add_probe_legend(&self, canvas: &mut Canvas, legends: &mut Legends) {
        let Some((trace, visit)) = self.traversal() else { return };
        let entries = [(VISITED, "visited"), (CULLED, "culled"), (theme::ACCENT, "hit")].into_iter();
        let entries = (entries.chain((visit + 1 < trace.visits.len()).then_some((Colour::WHITE, "queued"))))
            .chain(self.missed().first().map(|_| (theme::ALARM, "wrongly missed")));
        let (tests, solids) = (trace.visits[visit].tests, self.map().solids().len());
        let owner = self.analysis.hierarchy(self.follows_built()).owner();
        legends.add(canvas, format_args!("{tests} box tests in {owner} hierarchy, {solids} by brute force"), entries);
    }
}
