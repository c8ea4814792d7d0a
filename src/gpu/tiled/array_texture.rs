//! A long array in a storage texture, which several threads write at once.

use crate::gpu::resources;
use crate::gpu::staging::{Staged, Staging};
use bytemuck::Pod;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

/// The texels in a row, as `tiled.wgsl` reads them.
pub const ROW: usize = 1024;

/// It grows to the largest frame so far, and is then reused.
#[derive(Debug)]
pub struct ArrayTexture {
    pub view: wgpu::TextureView,
}

/// Collects a frame's texels. Each reservation starts a row.
pub struct ArrayWriter<'a> {
    staging: &'a Staging,
    max_rows: usize,
    rows: AtomicUsize,
    /// What was staged, after the row that it goes to.
    staged: Mutex<Vec<(u32, Staged)>>,
}

impl ArrayTexture {
    pub fn new(device: &wgpu::Device, rows: u32, format: wgpu::TextureFormat) -> Self {
        let usage = wgpu::TextureUsages::STORAGE_BINDING | wgpu::TextureUsages::COPY_DST;
        Self { view: resources::texture(device, ROW as u32, rows, format, usage).create_view(&Default::default()) }
    }

    /// Adds the commands that copy in what `writer` has staged.
    pub fn copy_from(&mut self, device: &wgpu::Device, encoder: &mut wgpu::CommandEncoder, writer: ArrayWriter<'_>) {
        let rows = writer.rows.into_inner();
        if rows > self.view.texture().height() as usize {
            // Mesa compiles every shader again if a side becomes, or stops being, a power of two.
            *self =
                Self::new(device, rows.next_power_of_two().min(writer.max_rows) as u32, self.view.texture().format());
        }
        for (row, staged) in writer.staged.into_inner().unwrap_or_else(PoisonError::into_inner) {
            staged.copy_to_rows(encoder, self.view.texture(), row);
        }
    }
}

impl<'a> ArrayWriter<'a> {
    pub fn new(device: &wgpu::Device, staging: &'a Staging) -> Self {
        let max_rows = device.limits().max_texture_dimension_2d as usize;
        Self { staging, max_rows, rows: AtomicUsize::new(0), staged: Mutex::default() }
    }

    /// Sets aside `count` texels and returns the index of the first, unless they would reach past `limit` or the
    /// texture.
    pub fn reserve(&self, count: usize, limit: usize) -> Option<u32> {
        let first = self.rows.fetch_add(count.div_ceil(ROW), Relaxed) * ROW;
        (first + count <= limit.min(self.max_rows * ROW)).then_some(first as u32)
    }

    /// Stages `texels` for the place that was reserved at `first`.
    pub fn write<T: Pod>(&self, first: u32, texels: &[T]) {
        let row_bytes = ROW * size_of::<T>();
        let rows_per_copy = (self.staging.chunk_bytes() / 4 / row_bytes).max(1);
        let copies = bytemuck::cast_slice::<T, u8>(texels).chunks(rows_per_copy * row_bytes);
        for (bytes, row) in copies.zip((first / ROW as u32..).step_by(rows_per_copy)) {
            let staged = self.staging.write(bytes.len().next_multiple_of(row_bytes), |mut to| {
                to.slice(..bytes.len()).copy_from_slice(bytes)
            });
            self.staged.lock().unwrap_or_else(PoisonError::into_inner).push((row, staged));
        }
    }
}
