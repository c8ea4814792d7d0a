//! Times work on the device, whatever passes it is made of.

use super::{Error, Gpu, resources};
use std::time::{Duration, Instant};

/// The bytes in a pair of timestamps.
const TIMESTAMP_PAIR_BYTES: u64 = 2 * wgpu::QUERY_SIZE as u64;

/// Times command buffers: by timestamp queries where they work, and else by the wall clock.
#[derive(Debug)]
pub struct GpuTimer {
    gpu: Gpu,
    timestamps: Option<TimestampQueries>,
}

impl GpuTimer {
    /// A timer for `gpu`. It tests timestamp queries first, as some drivers advertise them but return zero.
    pub fn new(gpu: &Gpu) -> Self {
        let works = |timestamps: &TimestampQueries| {
            timestamps.submit_between(gpu, []).is_ok_and(|[start, end]| 0 < start && start <= end)
        };
        let is_supported = gpu.device.features().contains(wgpu::Features::TIMESTAMP_QUERY);
        Self { gpu: gpu.clone(), timestamps: is_supported.then(|| TimestampQueries::new(&gpu.device)).filter(works) }
    }

    /// A timer that uses the wall clock, and so adds no commands of its own.
    pub fn wall_clock(gpu: &Gpu) -> Self {
        Self { gpu: gpu.clone(), timestamps: None }
    }

    /// The timing method, as text for a report.
    pub fn method(&self) -> &'static str {
        if self.timestamps.is_some() { "timestamp queries" } else { "wall time until done" }
    }

    /// Submits `commands`, waits for them to finish, and returns the time that the device spent on them.
    pub fn time(&mut self, commands: impl IntoIterator<Item = wgpu::CommandBuffer>) -> Result<Duration, Error> {
        let Some(timestamps) = &self.timestamps else {
            let start = Instant::now();
            self.gpu.queue.submit(commands);
            return self.gpu.wait().map(|()| start.elapsed());
        };
        let [start, end] = timestamps.submit_between(&self.gpu, commands)?;
        let nanoseconds = end.saturating_sub(start) as f64 * f64::from(self.gpu.queue.get_timestamp_period());
        Ok(Duration::from_nanos(nanoseconds as u64))
    }
}

#[derive(Debug)]
struct TimestampQueries {
    queries: wgpu::QuerySet,
    resolved: wgpu::Buffer,
    readback: wgpu::Buffer,
}

impl TimestampQueries {
    fn new(device: &wgpu::Device) -> Self {
        use wgpu::BufferUsages as Usages;
        Self {
            queries: device.create_query_set(&wgpu::QuerySetDescriptor {
                label: Some("carom"),
                ty: wgpu::QueryType::Timestamp,
                count: 2,
            }),
            resolved: resources::buffer(device, TIMESTAMP_PAIR_BYTES, Usages::QUERY_RESOLVE | Usages::COPY_SRC),
            readback: resources::buffer(device, TIMESTAMP_PAIR_BYTES, Usages::MAP_READ | Usages::COPY_DST),
        }
    }

    /// Submits `commands` between two timestamps, and returns both in ticks. It is one submission, so no idle time is
    /// counted.
    fn submit_between(
        &self,
        gpu: &Gpu,
        commands: impl IntoIterator<Item = wgpu::CommandBuffer>,
    ) -> Result<[u64; 2], Error> {
        let [mut before, mut after] = [0, 1].map(|index| self.write_timestamp(&gpu.device, index));
        // Unless a timestamp is resolved, Mesa's software adapter defers it to the next draw, past any compute pass.
        before.resolve_query_set(&self.queries, 0..1, &self.resolved, 0);
        after.resolve_query_set(&self.queries, 0..2, &self.resolved, 0);
        after.copy_buffer_to_buffer(&self.resolved, 0, &self.readback, 0, TIMESTAMP_PAIR_BYTES);
        // A mapping error is reported by `get_mapped_range` below.
        after.map_buffer_on_submit(&self.readback, wgpu::MapMode::Read, .., drop);
        gpu.queue.submit([before.finish()].into_iter().chain(commands).chain([after.finish()]));
        gpu.wait()?;
        let ticks = bytemuck::pod_read_unaligned(&self.readback.get_mapped_range(..).map_err(Error::device)?);
        self.readback.unmap();
        Ok(ticks)
    }

    /// Commands that write one timestamp. An empty pass carries it, as some adapters allow none outside a pass.
    fn write_timestamp(&self, device: &wgpu::Device, index: u32) -> wgpu::CommandEncoder {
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
