//! Copies data to the GPU from any thread, through staging buffers that are reused.

use rayon::prelude::*;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};
use wgpu::util::StagingBelt;

/// The size of a staging buffer that many small copies share.
const CHUNK_BYTES: u64 = 1 << 22;

#[derive(Debug)]
pub struct Staging {
    belt: Mutex<StagingBelt>,
    chunk_bytes: u64,
}

/// Bytes that were written, for a copy command to read.
#[derive(Debug)]
pub struct Staged {
    buffer: wgpu::Buffer,
    offset: u64,
    size: u64,
}

impl Staging {
    pub fn new(device: &wgpu::Device) -> Self {
        let chunk_bytes = CHUNK_BYTES.min(1 << device.limits().max_buffer_size.ilog2());
        Self { belt: Mutex::new(StagingBelt::new(device.clone(), chunk_bytes)), chunk_bytes }
    }

    /// The most bytes that a copy should have, so that buffers serve frames of any size.
    pub fn chunk_bytes(&self) -> usize {
        self.chunk_bytes as usize
    }

    /// Lets `fill` write `size` bytes, which must be a multiple of 16 and not 0.
    pub fn write(&self, size: usize, fill: impl FnOnce(wgpu::WriteOnly<'_, [u8]>)) -> Staged {
        let (size, nonzero) = (size as u64, |bytes| wgpu::BufferSize::new(bytes).expect("there are bytes to copy"));
        let staged = {
            let mut belt = self.belt.lock().unwrap_or_else(PoisonError::into_inner);
            let slice = belt.allocate(nonzero(size), nonzero(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT.into()));
            Staged { buffer: slice.buffer().clone(), offset: slice.offset(), size }
        };
        // Mapping fails only on a failed device, which the next poll reports.
        if let Ok(mut bytes) = staged.buffer.get_mapped_range_mut(staged.offset..staged.offset + size) {
            fill(bytes.slice(..));
        }
        staged
    }

    /// Lays `pieces` end to end, and stages each `step` bytes of them on a thread of its own. `copy` writes a range of
    /// a piece's bytes. The last stretch is padded to a multiple of `unit`.
    pub fn gather<P: Sync>(
        &self,
        pieces: &[P],
        size_of: impl Fn(&P) -> usize,
        step: usize,
        unit: usize,
        copy: impl Fn(&P, Range<usize>, wgpu::WriteOnly<'_, [u8]>) + Sync,
    ) -> Vec<Staged> {
        let mut starts = vec![0];
        pieces.iter().for_each(|piece| starts.push(starts[starts.len() - 1] + size_of(piece)));
        let total = starts[pieces.len()];
        let stage = |stretch: usize| {
            let (start, end) = (stretch * step, total.min((stretch + 1) * step));
            self.write((end - start).next_multiple_of(unit), |mut bytes| {
                let first = starts.partition_point(|&piece_start| piece_start <= start) - 1;
                for (piece, &[from, to]) in
                    pieces[first..].iter().zip(starts[first..].array_windows()).take_while(|(_, it)| it[0] < end)
                {
                    let part = from.max(start)..to.min(end);
                    copy(piece, part.start - from..part.end - from, bytes.slice(part.start - start..part.end - start));
                }
            })
        };
        (0..total.div_ceil(step)).into_par_iter().map(stage).collect()
    }

    /// Ends the writes. Their buffers are reused once `encoder`'s commands have run.
    pub fn finish(&mut self, encoder: &wgpu::CommandEncoder) {
        self.belt.get_mut().unwrap_or_else(PoisonError::into_inner).finish_and_recall_on_submit(encoder);
    }
}

impl Staged {
    pub fn copy_to_buffer(&self, encoder: &mut wgpu::CommandEncoder, buffer: &wgpu::Buffer, offset: u64) {
        encoder.copy_buffer_to_buffer(&self.buffer, self.offset, buffer, offset, self.size);
    }

    /// Copies it to whole rows of `texture`, from `first_row` on.
    pub fn copy_to_rows(&self, encoder: &mut wgpu::CommandEncoder, texture: &wgpu::Texture, first_row: u32) {
        let row_bytes = texture.width() * texture.format().block_copy_size(None).expect("it is a colour format");
        let layout =
            wgpu::TexelCopyBufferLayout { offset: self.offset, bytes_per_row: Some(row_bytes), rows_per_image: None };
        encoder.copy_buffer_to_texture(
            wgpu::TexelCopyBufferInfo { buffer: &self.buffer, layout },
            wgpu::TexelCopyTextureInfo {
                origin: wgpu::Origin3d { x: 0, y: first_row, z: 0 },
                ..texture.as_image_copy()
            },
            wgpu::Extent3d { height: (self.size / u64::from(row_bytes)) as u32, ..texture.size() },
        );
    }
}
