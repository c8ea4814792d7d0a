//! Copies segments to vertex buffers and a data texture, on all cores, with each path replaced by its strips.

use super::strips::Strips;
use crate::canvas::batch::{Batch, batches};
use crate::canvas::instance::{Features, Instance, MAX_TEXELS, Texel};
use crate::canvas::list::Span;
use crate::gpu::staging::Staging;
use crate::gpu::{Error, resources};
use std::ops::Range;

pub const STRIDE: usize = size_of::<Instance>();

/// The size limit of a vertex buffer, even where the adapter allows more. Drivers allocate several of these more easily
/// than one huge buffer.
const MAX_BUFFER_BYTES: u64 = 1 << 28;

/// How many bytes one thread copies at a time.
const COPY_BYTES: usize = 1 << 20;

/// The width of the data texture, as `instanced.wgsl` reads it. Every adapter allows this width.
const TEXELS_PER_ROW: usize = 2048;

/// Some segments on the GPU. Its buffers grow to the most that they have held.
#[derive(Debug, Default)]
pub struct Upload {
    pub buffers: Vec<wgpu::Buffer>,
    data: Option<(wgpu::Texture, wgpu::BindGroup)>,
    pub calls: Vec<Call>,
}

/// One draw call: a batch, or the part of it that lies in one buffer.
#[derive(Debug)]
pub struct Call {
    pub features: Features,
    pub span: usize,
    pub buffer: usize,
    pub instances: Range<u32>,
}

/// Instances to copy, and what to add to the indices of their data and of their masks.
#[derive(Clone, Copy)]
struct InstanceSlice<'a> {
    instances: &'a [Instance],
    data: u32,
    masks: f32,
}

#[derive(Debug)]
pub struct Uploader {
    device: wgpu::Device,
    layout: wgpu::BindGroupLayout,
    /// For an upload that has no data.
    no_data: wgpu::BindGroup,
    strips: Strips,
    batches: Vec<Batch>,
}

impl Uploader {
    pub fn new(device: &wgpu::Device, layout: &wgpu::BindGroupLayout) -> Self {
        let (device, layout, no_data) = (device.clone(), layout.clone(), data_texture(device, layout, 1).1);
        Self { device, layout, no_data, strips: Strips::default(), batches: Vec::new() }
    }

    pub fn data_bindings<'a>(&'a self, upload: &'a Upload) -> &'a wgpu::BindGroup {
        upload.data.as_ref().map_or(&self.no_data, |(_, bindings)| bindings)
    }

    /// Replaces the contents of `upload` with the `chosen` spans.
    pub fn write(
        &mut self,
        upload: &mut Upload,
        spans: &[Span<'_>],
        chosen: &[usize],
        staging: &Staging,
        encoder: &mut wgpu::CommandEncoder,
    ) -> Result<(), Error> {
        self.strips.rasterise(spans, chosen);
        let segments = || chosen.iter().map(|&index| spans[index].segment);

        // The data texture holds each worker's masks, and then each segment's data.
        let (mut data, mut texels) = (Vec::<&[Texel]>::new(), 0);
        let mut add_data = |slice| {
            data.push(slice);
            texels += slice.len();
            texels - slice.len()
        };
        let masks = Vec::from_iter(self.strips.workers().iter().map(|worker| add_data(&worker.masks) as f32));
        // For each path, the index after its instance and the index after its strips.
        let (mut pieces, mut path_ends) = (Vec::new(), Vec::new());
        let (mut jobs, mut recorded, mut expanded) = (self.strips.jobs().peekable(), 0, 0);
        for (&span, segment) in chosen.iter().zip(segments()) {
            let base = add_data(&segment.data) as u32;
            let (mut next, mut add) = (0, |instances, masks| {
                pieces.push(InstanceSlice { instances, data: base, masks });
                expanded += instances.len();
                expanded
            });
            while let Some((job, worker, strips)) = jobs.next_if(|(job, ..)| job.span == span) {
                add(&segment.instances[next.min(job.instance)..job.instance], 0.0);
                next = job.instance + 1;
                path_ends.push((recorded + next, add(&self.strips.workers()[worker].strips[strips], masks[worker])));
            }
            add(&segment.instances[next..], 0.0);
            recorded += segment.instances.len();
        }
        self.write_data(upload, &data, texels, staging, encoder)?;
        let capacity = self.write_instances(upload, &pieces, expanded, staging, encoder);

        let expand = |index: usize| {
            let before = path_ends[..path_ends.partition_point(|&(recorded, _)| recorded <= index)].last();
            before.map_or(index, |&(recorded, expanded)| expanded + index - recorded)
        };
        upload.calls.clear();
        let mut first = 0;
        // A span that is left out lies between the groups, so no batch may reach across.
        for group in chosen.chunk_by(|a, b| a + 1 == *b) {
            batches(&spans[group[0]..group[0] + group.len()], &mut self.batches);
            for &Batch { features, span, ref instances } in &self.batches {
                let (mut start, end) = (expand(first + instances.start), expand(first + instances.end));
                while start < end {
                    let (buffer, offset) = (start / capacity, start % capacity);
                    let count = (end - start).min(capacity - offset);
                    upload.calls.push(Call {
                        features,
                        span: group[0] + span,
                        buffer,
                        instances: offset as u32..(offset + count) as u32,
                    });
                    start += count;
                }
            }
            first += self.batches.last().map_or(0, |batch| batch.instances.end);
        }
        Ok(())
    }

    /// Returns how many instances a full buffer holds.
    fn write_instances(
        &self,
        upload: &mut Upload,
        pieces: &[InstanceSlice<'_>],
        count: usize,
        staging: &Staging,
        encoder: &mut wgpu::CommandEncoder,
    ) -> usize {
        let capacity = (1 << self.device.limits().max_buffer_size.min(MAX_BUFFER_BYTES).ilog2()) / STRIDE;
        for (index, start) in (0..count).step_by(capacity).enumerate() {
            let (needed, old) = ((count - start).min(capacity), upload.buffers.get(index));
            if old.is_none_or(|buffer| buffer.size() < (needed * STRIDE) as u64) {
                // A buffer that had to grow will likely grow again.
                let size = if old.is_some() { needed.next_power_of_two() } else { needed } * STRIDE;
                let grown = resources::buffer(
                    &self.device,
                    size as u64,
                    wgpu::BufferUsages::VERTEX | wgpu::BufferUsages::COPY_DST,
                );
                upload.buffers.splice(index..upload.buffers.len().min(index + 1), [grown]);
            }
        }
        let step = COPY_BYTES.min(staging.chunk_bytes()) / STRIDE;
        let staged = staging.gather(
            pieces,
            |piece| piece.instances.len() * STRIDE,
            step * STRIDE,
            STRIDE,
            |piece, range, mut bytes| {
                let instances = &piece.instances[range.start / STRIDE..range.end / STRIDE];
                if (piece.data, piece.masks) == (0, 0.0) {
                    return bytes.copy_from_slice(bytemuck::cast_slice(instances));
                }
                bytes.into_chunks::<STRIDE>().0.write_iter(instances.iter().map(|&(mut instance)| {
                    instance.style = instance.style.rebased(piece.data);
                    instance.geometry[4] += piece.masks;
                    bytemuck::cast(instance)
                }));
            },
        );
        for (staged, start) in staged.iter().zip((0..).step_by(step)) {
            staged.copy_to_buffer(encoder, &upload.buffers[start / capacity], (start % capacity * STRIDE) as u64);
        }
        capacity
    }

    fn write_data(
        &self,
        upload: &mut Upload,
        data: &[&[Texel]],
        texels: usize,
        staging: &Staging,
        encoder: &mut wgpu::CommandEncoder,
    ) -> Result<(), Error> {
        let max_rows = (MAX_TEXELS / TEXELS_PER_ROW).min(self.device.limits().max_texture_dimension_2d as usize);
        let rows = texels.div_ceil(TEXELS_PER_ROW);
        if rows > max_rows {
            return Err(Error::TooManyCorners(texels, max_rows * TEXELS_PER_ROW));
        }
        if rows > upload.data.as_ref().map_or(0, |(texture, _)| texture.height() as usize) {
            upload.data = Some(data_texture(&self.device, &self.layout, rows.next_power_of_two().min(max_rows)));
        }
        let row_bytes = TEXELS_PER_ROW * size_of::<Texel>();
        let step = COPY_BYTES.min(staging.chunk_bytes()).max(row_bytes);
        let staged = staging.gather(
            data,
            |piece| size_of_val(*piece),
            step,
            row_bytes,
            |piece, range, mut bytes| {
                bytes.copy_from_slice(&bytemuck::cast_slice(piece)[range]);
            },
        );
        for ((staged, row), (texture, _)) in
            staged.iter().zip((0..).step_by(step / row_bytes)).zip(upload.data.iter().cycle())
        {
            staged.copy_to_rows(encoder, texture, row);
        }
        Ok(())
    }
}

fn data_texture(
    device: &wgpu::Device,
    layout: &wgpu::BindGroupLayout,
    rows: usize,
) -> (wgpu::Texture, wgpu::BindGroup) {
    let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
    let texture =
        resources::texture(device, TEXELS_PER_ROW as u32, rows as u32, wgpu::TextureFormat::Rgba32Uint, usage);
    let view = texture.create_view(&Default::default());
    (texture, resources::bind_group(device, layout, [wgpu::BindingResource::TextureView(&view)]))
}
