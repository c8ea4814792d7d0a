//! Times work on the device, whatever passes it is made of.

use super::{Error, Gpu, resources};
use std::time::{Duration, Instant};

/// The bytes in a pair of timestamps.
const BYTES: u64 = 2 * wgpu::QUERY_SIZE as u64;

/// Times command buffers: by timestamp queries where they work, and else by the wall clock.
#[derive(Debug)]
pub struct GpuTimer {
    gpu: Gpu,
    stamps: Option<Stamps>,
}

impl GpuTimer {
    /// A stopwatch for `gpu`. It tries the timestamps first, as some drivers offer them and then read zero.
    pub fn new(gpu: &Gpu) -> Self {
        let works = |stamps: &Stamps| stamps.around(gpu, []).is_ok_and(|[start, end]| 0 < start && start <= end);
        let is_offered = gpu.device.features().contains(wgpu::Features::TIMESTAMP_QUERY);
        Self { gpu: gpu.clone(), stamps: is_offered.then(|| Stamps::new(&gpu.device)).filter(works) }
    }

    /// One that goes by the wall clock, and so adds no commands of its own.
    pub fn wall_clock(gpu: &Gpu) -> Self {
        Self { gpu: gpu.clone(), stamps: None }
    }

    /// How it times, for people.
    pub fn method(&self) -> &'static str {
        if self.stamps.is_some() { "timestamp queries" } else { "wall time until done" }
    }

    /// Submits `commands`, waits for their end, and returns how long the device took over them.
    pub fn time(&mut self, commands: impl IntoIterator<Item = wgpu::CommandBuffer>) -> Result<Duration, Error> {
        let Some(stamps) = &self.stamps else {
            let start = Instant::now();
            self.gpu.queue.submit(commands);
            return self.gpu.wait().map(|()| start.elapsed());
        };
        let [start, end] = stamps.around(&self.gpu, commands)?;
        let nanoseconds = end.saturating_sub(start) as f64 * f64::from(self.gpu.queue.get_timestamp_period());
        Ok(Duration::from_nanos(nanoseconds as u64))
    }
}

#[derive(Debug)]
struct Stamps {
    queries: wgpu::QuerySet,
    resolved: wgpu::Buffer,
    readable: wgpu::Buffer,
}

impl Stamps {
    fn new(device: &wgpu::Device) -> Self {
        use wgpu::BufferUsages as Usages;
        Self {
            queries: device.create_query_set(&wgpu::QuerySetDescriptor {
                label: Some("carom"),
                ty: wgpu::QueryType::Timestamp,
                count: 2,
            }),
            resolved: resources::buffer(device, BYTES, Usages::QUERY_RESOLVE | Usages::COPY_SRC),
            readable: resources::buffer(device, BYTES, Usages::MAP_READ | Usages::COPY_DST),
        }
    }

    /// The device's ticks before and after `commands`. All go in one submission, so it never idles between them.
    fn around(&self, gpu: &Gpu, commands: impl IntoIterator<Item = wgpu::CommandBuffer>) -> Result<[u64; 2], Error> {
        let [mut before, mut after] = [0, 1].map(|index| self.stamp(&gpu.device, index));
        // Mesa's software adapter puts a timestamp off until its next drawing, past any compute pass, unless it is read.
        before.resolve_query_set(&self.queries, 0..1, &self.resolved, 0);
        after.resolve_query_set(&self.queries, 0..2, &self.resolved, 0);
        after.copy_buffer_to_buffer(&self.resolved, 0, &self.readable, 0, BYTES);
        // A failure to map shows when the range is asked for.
        after.map_buffer_on_submit(&self.readable, wgpu::MapMode::Read, .., drop);
        gpu.queue.submit([before.finish()].into_iter().chain(commands).chain([after.finish()]));
        gpu.wait()?;
        let ticks = bytemuck::pod_read_unaligned(&self.readable.get_mapped_range(..).map_err(Error::device)?);
        self.readable.unmap();
        Ok(ticks)
    }

    /// Commands that write one timestamp. An empty pass carries it, as not every adapter takes one outside a pass.
    fn stamp(&self, device: &wgpu::Device, index: u32) -> wgpu::CommandEncoder {
        let writes = wgpu::ComputePassTimestampWrites {
            query_set: &self.queries,
            beginning_of_pass_write_index: None,
            end_of_pass_write_index: Some(index),
        };
        let mut encoder = device.create_command_encoder(&Default::default());
        encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: None, timestamp_writes: Some(writes) });
        encoder
    }
}
