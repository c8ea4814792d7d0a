//! The lists of entries of one band's tiles. They are built from the front, so a hidden tile takes no more.
//!
//! A solid colour that covers a whole tile needs no entry. Blending is affine, so such a tint is applied to the colour
//! of each entry behind it, and at last to the tile's backdrop.

use super::kernel::Kernel;
use crate::canvas::brush::BrushKind;
use crate::canvas::geometry::Kind;
use crate::canvas::instance::{Features, Style, Texel};
use crate::geom::Colour;
use bytemuck::{Pod, Zeroable};
use glam::{UVec4, Vec4};
use std::ops::Range;

/// The most entries in a tile. Mesa's software adapter leaves a loop after 65,535 rounds.
const MAX_TILE_ENTRIES: u32 = 65_000;

/// The most entries in a band, which bounds the memory that is spent before giving up.
const MAX_BAND_ENTRIES: usize = 1 << 22;

/// What the shader blends: a colour, and a style that points to the geometry.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct Entry {
    pub colour: Colour,
    pub style: Style,
}

/// The tiles of a band that the shader must write.
#[derive(Debug, Default)]
pub struct Headers {
    /// As `tiled.wgsl` reads them. The third word is the number of entries.
    pub texels: Vec<Texel>,
    pub needs: Vec<Kernel>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Tile {
    /// How many entries it has, and two flags.
    state: u32,
    /// The features of its hindmost entry, and of the others.
    last: Features,
    others: Features,
}

const TINTED: u32 = 1 << 30;
const HIDDEN: u32 = 1 << 31;

impl Tile {
    #[inline(always)]
    fn count(self) -> u32 {
        self.state & !(TINTED | HIDDEN)
    }

    #[inline(always)]
    fn needs(self) -> Kernel {
        match self.last.contains(Features::of_brush(BrushKind::Solid)) {
            true => Kernel { base: Features::NONE, rest: self.last | self.others },
            false => Kernel { base: self.last, rest: self.others },
        }
    }
}

const CLASSES: usize = 256;

/// A list's length: exact when short, and then in steps of an eighth or less.
#[inline(always)]
fn class(entries: u32) -> usize {
    usize::from((((entries as i32 as f32 + 1.0).to_bits() - 1f32.to_bits()) >> 20) as u8)
}

#[derive(Debug, Default)]
pub struct TileLists {
    rows: Range<u32>,
    columns: u32,
    tiles: Vec<Tile>,
    /// For each tile that is `TINTED`, the premultiplied colour over what comes next, from 0 to 255.
    tints: Vec<Vec4>,
    /// Each entry with its tile's index, from the front.
    touches: Vec<(u32, Entry)>,
    /// The geometry, masks and brushes that entries point to.
    pub data: Vec<Texel>,
    /// The entries by tile, from the back.
    pub entries: Vec<Entry>,
}

impl TileLists {
    pub fn start(&mut self, rows: Range<u32>, columns: u32) {
        self.tiles.clear();
        self.tiles.resize(rows.len() * columns as usize, Tile::default());
        self.tints.resize(self.tiles.len(), Vec4::ZERO);
        self.touches.clear();
        self.data.clear();
        (self.rows, self.columns) = (rows, columns);
    }

    #[inline(always)]
    pub fn index(&self, row: u32, column: u32) -> u32 {
        (row - self.rows.start) * self.columns + column
    }

    #[inline(always)]
    pub fn has_room(&self) -> bool {
        self.touches.len().max(self.data.len()) <= MAX_BAND_ENTRIES
    }

    pub fn entry_count(&self) -> usize {
        self.touches.len()
    }

    #[inline(always)]
    pub fn is_visible(&self, tile: u32) -> bool {
        self.tiles[tile as usize].state < HIDDEN
    }

    /// Whether all of a box of tiles is hidden.
    #[inline(always)]
    pub fn is_hidden(&self, tiles: UVec4) -> bool {
        (tiles.y..tiles.w).all(|row| (tiles.x..tiles.z).all(|column| !self.is_visible(self.index(row, column))))
    }

    /// Puts an entry behind all that a tile holds, and returns whether it can be seen.
    #[inline(always)]
    pub fn push(&mut self, index: u32, mut entry: Entry, features: Features) -> bool {
        let state = self.tiles[index as usize].state;
        if state >= HIDDEN {
            return false;
        }
        if state >= TINTED {
            if entry.style.brush() == BrushKind::Solid {
                let tinted = over(self.tints[index as usize], floats(entry.colour.with_alpha(u8::MAX)));
                entry.colour = bytes(tinted).with_alpha(entry.colour.a);
            } else {
                self.flush_tint(index);
            }
        }
        self.append(index, entry, features);
        true
    }

    /// Limits the entry that was pushed last to the pixels whose bits are set.
    pub fn clip_last(&mut self, index: u32, pixels: u32) {
        if pixels != u32::MAX {
            let style = Style::new(Kind::Clip, BrushKind::Solid, 0);
            self.append(index, Entry { colour: bytemuck::cast(pixels), style }, style.features());
        }
    }

    /// Puts a colour that covers a whole tile behind all that it holds.
    #[inline(always)]
    pub fn cover(&mut self, index: u32, colour: Colour) {
        let (tile, tint) = (&mut self.tiles[index as usize], &mut self.tints[index as usize]);
        if tile.state < HIDDEN {
            *tint = over(if tile.state >= TINTED { *tint } else { Vec4::ZERO }, premultiplied(colour));
            // What lies behind can then change no byte by more than a quarter.
            tile.state |= if tint.w > 254.75 { TINTED | HIDDEN } else { TINTED };
        }
    }

    /// Sorts the entries by tile, and gives `headers` one for each tile that is not plain `background`. `first_entry`
    /// and `first_texel` say where the band's entries and data will lie. `None` if a tile has too many entries.
    pub fn finish(
        &mut self,
        first_entry: u32,
        first_texel: u32,
        background: Colour,
        headers: &mut Headers,
    ) -> Option<()> {
        // A counting sort by length. Eight threads run in lockstep, so tiles with lists of like length go side by side.
        // Those stay in the order of the picture, and their entries follow each other, so the processor fetches ahead.
        let (mut starts, mut longest) = ([[0u32; 2]; CLASSES], 0);
        for tile in self.tiles.iter().filter(|tile| tile.state > 0) {
            let [tiles, entries] = &mut starts[class(tile.count())];
            (*tiles, *entries, longest) = (*tiles + 1, *entries + tile.count(), longest.max(tile.count()));
        }
        let [total, _] = starts.iter_mut().fold([0; 2], |sum, start| {
            let [tiles, entries] = std::mem::replace(start, sum);
            [sum[0] + tiles, sum[1] + entries]
        });
        headers.texels.resize(total as usize, Texel::default());
        headers.needs.resize(total as usize, Kernel::default());
        let (behind, columns) = (premultiplied(background), self.columns as usize);
        let plain = bytes(behind);
        for ((tiles, tints), row) in
            self.tiles.chunks_mut(columns).zip(self.tints.chunks(columns)).zip(self.rows.clone())
        {
            for ((tile, &tint), column) in tiles.iter_mut().zip(tints).zip(0..).filter(|((tile, _), _)| tile.state > 0)
            {
                let ([index, end], backdrop) = (
                    &mut starts[class(tile.count())],
                    if tile.state >= TINTED { bytes(over(tint, behind)) } else { plain },
                );
                headers.texels[*index as usize] =
                    [column | row << 16, first_entry + *end, tile.count(), bytemuck::cast(backdrop)];
                headers.needs[*index as usize] = tile.needs();
                (*index, *end) = (*index + 1, *end + tile.count());
                tile.state = *end;
            }
        }
        self.entries.resize(self.touches.len(), Entry::zeroed());
        for &(tile, entry) in &self.touches {
            let next = &mut self.tiles[tile as usize].state;
            *next -= 1;
            self.entries[*next as usize] = Entry { style: entry.style.rebased(first_texel), ..entry };
        }
        (longest <= MAX_TILE_ENTRIES).then_some(())
    }

    #[inline(always)]
    fn append(&mut self, index: u32, entry: Entry, features: Features) {
        let tile = &mut self.tiles[index as usize];
        *tile = Tile { state: tile.state + 1, last: features, others: tile.others | tile.last };
        self.touches.push((index, entry));
    }

    /// Makes a tile's tint an entry, for a brush whose colours only the shader knows.
    #[cold]
    fn flush_tint(&mut self, index: u32) {
        let (tint, style) = (self.tints[index as usize], Style::new(Kind::Full, BrushKind::Solid, 0));
        let colour = bytes((tint * (255.0 / tint.w.max(1e-6))).with_w(tint.w));
        self.tiles[index as usize].state &= !TINTED;
        self.append(index, Entry { colour, style }, style.features());
    }
}

#[inline(always)]
fn floats(colour: Colour) -> Vec4 {
    Vec4::from_array(bytemuck::cast::<_, [u8; 4]>(colour).map(f32::from))
}

#[inline(always)]
pub fn bytes(colour: Vec4) -> Colour {
    // Adding 2^23 leaves the rounded value in the low byte.
    bytemuck::cast((colour + 8_388_608.0).to_array().map(|channel| channel.to_bits() as u8))
}

#[inline(always)]
pub fn premultiplied(colour: Colour) -> Vec4 {
    floats(colour.with_alpha(u8::MAX)) * (f32::from(colour.a) / 255.0)
}

#[inline(always)]
fn over(front: Vec4, back: Vec4) -> Vec4 {
    front + back * (1.0 - front.w * (1.0 / 255.0))
}
