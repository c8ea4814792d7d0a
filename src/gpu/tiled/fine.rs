//! Fine binning: finds the tiles that each of a band's instances touches, from the front.

use super::lists::{Entry, TileLists};
use super::mask_cache::MaskCache;
use super::resampler::{Resampler, TilePixels};
use crate::canvas::brush::{Brush, BrushKind};
use crate::canvas::geometry::path::PathGeometry;
use crate::canvas::geometry::polygon::PolygonGeometry;
use crate::canvas::geometry::{Geometry, Kind, RowExtent, with_geometry};
use crate::canvas::instance::{Features, Instance, Style, Texel};
use crate::canvas::list::Span;
use crate::geom::Colour;
use crate::gpu::raster::{Mask, Rasteriser, TILE, TileClip, TileSink};
use bytemuck::Pod;
use fearless_simd::{Level, Simd, dispatch};
use glam::{UVec4, uvec2};
use std::ops::Range;

/// A shape whose box has no more tiles than this is listed in them all, which is quicker than finding its rows.
const FEW_TILES: u32 = 6;

/// One thread's memory for fine binning.
#[derive(Debug, Default)]
pub struct FineBinner {
    pub lists: TileLists,
    rasteriser: Rasteriser,
    masks: MaskCache,
    resampler: Resampler,
}

impl FineBinner {
    /// Puts `instances` of `span` behind all that the band holds. Gives up, with `None`, if the lists grow too long.
    pub fn add(&mut self, instances: &[Instance], span: &Span<'_>, clip: TileClip) -> Option<()> {
        let is_plain = |instance: &Instance| instance.style.brush() == BrushKind::Solid;
        dispatch!(Level::new(), simd => {
            if clip.is_aligned() && instances.iter().all(is_plain) {
                self.add_all::<_, true>(simd, instances, span, clip)
            } else {
                self.add_all::<_, false>(simd, instances, span, clip)
            }
        })
    }

    /// `PLAIN` promises that all brushes are solid and the clip cuts no tile.
    #[inline(always)]
    fn add_all<S: Simd, const PLAIN: bool>(
        &mut self,
        simd: S,
        instances: &[Instance],
        span: &Span<'_>,
        clip: TileClip,
    ) -> Option<()> {
        let is_clipped = !clip.is_aligned();
        for instance in instances.iter().rev() {
            let (colour, kind) = (instance.colour, if PLAIN { BrushKind::Solid } else { instance.style.brush() });
            let brush = (kind != BrushKind::Solid)
                .then(|| Brush::read(&span.segment.data[instance.style.data()..]).placed(span.placement));
            let mut shape = TileWriter::<PLAIN> { lists: &mut self.lists, colour, kind, brush, clip, is_clipped };
            match instance.style.kind() {
                _ if kind == BrushKind::Bitmap => {
                    let pixels = &span.segment.data[instance.style.data() + Brush::TEXELS..];
                    shape.add_bitmap(&mut self.resampler, pixels, clip.touched(instance.bounds()));
                }
                Kind::Polygon | Kind::Path => {
                    let tiles = clip.touched(instance.bounds());
                    if shape.lists.is_hidden(tiles) {
                        continue;
                    }
                    if instance.style.kind() == Kind::Polygon {
                        let (polygon, data) = (
                            PolygonGeometry::from_fields(&instance.geometry),
                            &span.segment.data[instance.style.data()..],
                        );
                        if !self.masks.fill(simd, &mut self.rasteriser, polygon, data, tiles, &mut shape) {
                            self.rasteriser.fill_edges(simd, polygon.edges(data), tiles, &mut shape);
                        }
                    } else {
                        let path = &span.segment.paths[PathGeometry::from_fields(&instance.geometry).index as usize];
                        self.rasteriser.fill_path(path, span.placement, tiles, &mut shape);
                    }
                }
                _ => with_geometry!(instance, |geometry| shape.add(&geometry)),
            }
            self.lists.has_room().then_some(())?;
        }
        Some(())
    }
}

/// One instance on its way into the lists.
struct TileWriter<'a, const PLAIN: bool> {
    lists: &'a mut TileLists,
    colour: Colour,
    kind: BrushKind,
    brush: Option<Brush>,
    clip: TileClip,
    is_clipped: bool,
}

impl<const PLAIN: bool> TileWriter<'_, PLAIN> {
    #[inline(always)]
    fn add(&mut self, geometry: &impl Geometry) {
        let (tiles, (kind, fields)): (UVec4, _) = (self.clip.touched(geometry.bounds()), geometry.tile_form());
        let (entry, features) = self.entry(kind, fields);
        if (tiles.z - tiles.x) * (tiles.w - tiles.y) <= FEW_TILES {
            for row in tiles.y..tiles.w {
                self.touch(row, tiles.x..tiles.z, entry, features);
            }
            return;
        }
        let rows = geometry.rows();
        for row in tiles.y..tiles.w {
            let top = (row * TILE.y) as i32 as f32;
            let RowExtent { outer, core } = rows(top, top + TILE.y as f32);
            let [start, end, core_start, core_end] = self.clip.columns(outer, core).into();
            if core_start >= core_end {
                self.touch(row, start..end, entry, features);
                continue;
            }
            self.touch(row, start..core_start, entry, features);
            self.touch(row, core_end..end, entry, features);
            if !geometry.is_hollow() {
                self.solid(row, core_start..core_end);
            }
        }
    }

    /// A bitmap fades out inside its rectangle, so each of its `tiles` is an entry that covers it, after its own
    /// pixels.
    #[inline(always)]
    fn add_bitmap(&mut self, resampler: &mut Resampler, data: &[Texel], tiles: UVec4) {
        let Some(brush) = self.brush.take() else { return };
        resampler.start(&brush, tiles.x..tiles.z);
        for row in tiles.y..tiles.w {
            resampler.fill_row(&brush, data, row);
            for (index, column) in (tiles.x..tiles.z).enumerate() {
                let pixels = resampler.tile(index);
                if pixels != TilePixels::default() {
                    self.lists.data.extend_from_slice(bytemuck::cast_slice(&pixels));
                    let (entry, features) = self.entry(Kind::Full, ());
                    self.touch(row, column..column + 1, entry, features);
                }
            }
        }
    }

    /// Stores the brush and the `fields` of a geometry of `kind`, and returns an entry that points to them.
    #[inline(always)]
    fn entry<T: Pod>(&mut self, kind: Kind, fields: T) -> (Entry, Features) {
        let mut turned = Features::NONE;
        if let Some(brush) = self.brush.filter(|_| !PLAIN) {
            self.lists.data.extend(brush.texels());
            turned = if brush.is_turned() { Features::TURNED_BRUSH } else { Features::NONE };
        }
        let (style, mut texels) = (Style::new(kind, self.kind, self.lists.data.len() as u32), Mask::default());
        bytemuck::bytes_of_mut(&mut texels)[..size_of::<T>()].copy_from_slice(bytemuck::bytes_of(&fields));
        self.lists.data.extend_from_slice(&texels[..size_of::<T>().div_ceil(size_of::<Texel>())]);
        (Entry { colour: self.colour, style }, style.features() | turned)
    }

    #[inline(always)]
    fn touch(&mut self, row: u32, columns: Range<u32>, entry: Entry, features: Features) {
        for column in columns {
            let tile = self.lists.index(row, column);
            if self.lists.push(tile, entry, features) && !PLAIN && self.is_clipped {
                self.lists.clip_last(tile, self.clip.mask(uvec2(column, row)));
            }
        }
    }
}

impl<const PLAIN: bool> TileSink for TileWriter<'_, PLAIN> {
    #[inline(always)]
    fn mask(&mut self, row: u32, column: u32, mask: Mask) {
        if self.lists.is_visible(self.lists.index(row, column)) {
            let (entry, features) = self.entry(Kind::Mask, mask);
            self.touch(row, column..column + 1, entry, features);
        }
    }

    #[inline(always)]
    fn solid(&mut self, row: u32, columns: Range<u32>) {
        let (entry, features) = self.entry(Kind::Full, ());
        for column in columns {
            let (tile, is_whole) = (
                self.lists.index(row, column),
                PLAIN || !self.is_clipped || self.clip.mask(uvec2(column, row)) == u32::MAX,
            );
            if is_whole && self.kind == BrushKind::Solid {
                self.lists.cover(tile, self.colour);
                continue;
            }
            self.touch(row, column..column + 1, entry, features);
            if is_whole && self.colour.a == u8::MAX && self.kind.keeps_opacity() {
                self.lists.cover(tile, Colour::BLACK);
            }
        }
    }
}
