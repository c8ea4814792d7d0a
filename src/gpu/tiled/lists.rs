//! The last step of binning: runs are written as the shader reads them, in an order that suits it.

use super::band::{Band, Frame, Run};
use super::deal::Record;
use super::kernels::Kernel;
use glam::uvec2;

/// The most runs in a tile. Each depth costs a dispatch and a copy, so past this, instancing is far quicker.
pub const MAX_DEPTH: usize = 1024;

/// The top half of a run's third word, if it does not continue another and its clip holds all of its tile.
pub const PLAIN: u32 = 0xfff;

/// The runs of some bands.
#[derive(Debug, Default)]
pub struct Lists {
    /// Each run's instances, back to front.
    pub entries: Vec<u32>,
    /// The runs of each depth from the front, and in that of each kernel.
    pub runs: Vec<[Vec<Record>; Kernel::ALL.len()]>,
    /// For each of a band's runs, the place in the entries past those that it has yet to get.
    ends: Vec<u32>,
    /// A band's runs in order, each with its depth and kernel.
    sorted: Vec<(Record, u32, Kernel)>,
}

impl Lists {
    pub fn clear(&mut self) {
        self.entries.clear();
        self.runs.iter_mut().flatten().for_each(Vec::clear);
    }

    /// Takes in a band. Gives up, with `None`, if its runs lie too deep.
    ///
    /// Neighbouring threads all take as long as the slowest, so runs of like length go side by side. Those stay in
    /// the order of their tiles, which lets the processor fetch the pixels ahead.
    pub fn add(&mut self, band: &Band, frame: &Frame<'_>) -> Option<()> {
        let (mut places, mut end, mut depths) = ([0u32; 256], self.entries.len() as u32, 0);
        self.ends.clear();
        self.ends.extend(band.runs.iter().map(|run| {
            places[class(run)] += 1;
            (end, depths) = (end + run.count, depths.max(run.depth as usize + 1));
            end
        }));
        let past_empty = places[0] as usize;
        places.iter_mut().fold(0, |place, count| place + std::mem::replace(count, place));
        (depths <= MAX_DEPTH).then(|| self.runs.resize_with(depths.max(self.runs.len()), Default::default))?;

        self.entries.resize(end as usize, 0);
        for &[run, entry] in &band.touches {
            self.ends[run as usize] -= 1;
            self.entries[self.ends[run as usize] as usize] = entry;
        }

        self.sorted.resize(band.runs.len(), (Record::default(), 0, Kernel::Fill));
        for (tiles, row) in band.tiles.chunks(band.columns as usize).zip(band.first_row..) {
            for (tile, column) in
                tiles.iter().zip(0..).filter(|(tile, _)| tile.count > 0 || tile.ground != frame.background)
            {
                let mut index = tile.run;
                loop {
                    let run = &band.runs[index as usize];
                    let clip = frame.clips[run.layer.clip()].mask(uvec2(column, row));
                    let form = run.count | clip << 16 | u32::from(index != tile.run) << 31;
                    let record = [column | row << 16, self.ends[index as usize], form, tile.ground];
                    let place = &mut places[class(run)];
                    self.sorted[*place as usize] = (record, run.depth, run.layer.kernel());
                    (*place, index) = (*place + 1, run.front);
                    if run.depth == 0 {
                        break;
                    }
                }
            }
        }
        // Tiles of plain background left the end of the first class unfilled.
        let sorted = [&self.sorted[..places[0] as usize], &self.sorted[past_empty..]];
        for alike in sorted.into_iter().flat_map(|runs| runs.chunk_by(|a, b| (a.1, a.2) == (b.1, b.2))) {
            let (_, depth, kernel) = alike[0];
            self.runs[depth as usize][kernel as usize].extend(alike.iter().map(|run| run.0));
        }
        Some(())
    }
}

/// Its length: exact when short, and then in steps of an eighth or less.
#[inline(always)]
fn class(run: &Run) -> usize {
    usize::from(((((run.count as u16) as f32 + 1.0).to_bits() - 1f32.to_bits()) >> 20) as u8)
}
