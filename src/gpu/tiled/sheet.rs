//! A long array, kept in a storage texture.

use crate::gpu::resources;
use wgpu::util::StagingBelt;

/// The texels in a row, as `tiled.wgsl` reads them.
pub const ROW: u32 = 8192;

/// It grows to the largest frame so far, and is then reused.
#[derive(Debug)]
pub struct Sheet {
    pub view: wgpu::TextureView,
}

impl Sheet {
    pub fn new(device: &wgpu::Device, width: u32, height: u32, format: wgpu::TextureFormat) -> Self {
        let usage = wgpu::TextureUsages::STORAGE_BINDING | wgpu::TextureUsages::COPY_DST;
        Self { view: resources::texture(device, width, height, format, usage).create_view(&Default::default()) }
    }

    /// Lays `pieces` end to end from its start.
    pub fn write<'a>(
        &mut self,
        device: &wgpu::Device,
        belt: &mut StagingBelt,
        encoder: &mut wgpu::CommandEncoder,
        pieces: impl Iterator<Item = &'a [u8]> + Clone,
    ) {
        let format = self.view.texture().format();
        let row_bytes = ROW * format.block_copy_size(None).expect("it is a colour format");
        let rows = (pieces.clone().map(<[u8]>::len).sum::<usize>().div_ceil(row_bytes as usize) as u32).max(1);
        if rows > self.view.texture().height() {
            *self = Self::new(device, ROW, rows.next_power_of_two(), format);
        }
        // Asking for the whole texture's size keeps the belt from collecting a buffer for every size of frame.
        let size = |bytes: u64| wgpu::BufferSize::new(bytes).expect("there is a row");
        let staged = belt.allocate(size(u64::from(row_bytes) * u64::from(self.view.texture().height())), size(256));
        if let Ok(mut bytes) = staged.get_mapped_range_mut() {
            pieces.fold(0, |start, piece| {
                bytes.slice(start..start + piece.len()).copy_from_slice(piece);
                start + piece.len()
            });
        }
        let layout = wgpu::TexelCopyBufferLayout {
            offset: staged.offset(),
            bytes_per_row: Some(row_bytes),
            rows_per_image: None,
        };
        encoder.copy_buffer_to_texture(
            wgpu::TexelCopyBufferInfo { buffer: staged.buffer(), layout },
            self.view.texture().as_image_copy(),
            wgpu::Extent3d { width: ROW, height: rows, depth_or_array_layers: 1 },
        );
    }
}
