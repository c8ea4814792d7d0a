//! Opening an adapter and its device, and waiting for submitted work.

use super::{Error, failure::FailureState};

/// A wgpu adapter with its device and queue. Clones share the device.
///
/// Where wgpu would panic (device loss, out of memory or a validation error), the failure is recorded instead, and
/// [`Self::wait`] and [`Self::guard`] return it from then on. Open another `Gpu` to recover.
#[derive(Clone, Debug)]
pub struct Gpu {
    /// The adapter.
    pub adapter: wgpu::Adapter,
    /// Its device.
    pub device: wgpu::Device,
    /// The device's queue.
    pub queue: wgpu::Queue,
    failures: FailureState,
}

impl Gpu {
    /// Opens the best adapter, with no need of a display. `WGPU_BACKEND` and wgpu's other variables apply.
    pub fn headless() -> Result<Self, Error> {
        Self::new(&Self::instance(wgpu::InstanceDescriptor::new_without_display_handle_from_env()), None)
    }

    /// Creates an instance without validation of indirect draws, which carom never issues. That validation uses a
    /// compute shader, so no device would open on an OpenGL driver that advertises compute shaders but cannot compile
    /// it, as NVIDIA's does.
    pub(crate) fn instance(descriptor: wgpu::InstanceDescriptor) -> wgpu::Instance {
        let flags = descriptor.flags - wgpu::InstanceFlags::VALIDATION_INDIRECT_CALL;
        wgpu::Instance::new(wgpu::InstanceDescriptor { flags, ..descriptor })
    }

    /// Opens the best adapter that can draw to `surface`, with the highest limits that it supports.
    pub fn new(instance: &wgpu::Instance, surface: Option<&wgpu::Surface<'_>>) -> Result<Self, Error> {
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance),
            compatible_surface: surface,
            ..Default::default()
        };
        let adapter = pollster::block_on(instance.request_adapter(&options))?;
        let limits = adapter.limits();
        Self::with_limits(adapter, limits)
    }

    /// Opens `adapter` with the given limits.
    pub fn with_limits(adapter: wgpu::Adapter, required_limits: wgpu::Limits) -> Result<Self, Error> {
        let required_features =
            adapter.features() & (wgpu::Features::TIMESTAMP_QUERY | wgpu::Features::FLOAT32_BLENDABLE);
        let descriptor =
            wgpu::DeviceDescriptor { label: Some("carom"), required_features, required_limits, ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))?;
        Ok(Self { failures: FailureState::attach(&device), adapter, device, queue })
    }

    /// The adapter's name and backend, such as `llvmpipe on Vulkan`.
    pub fn describe(&self) -> String {
        let info = self.adapter.get_info();
        format!("{} on {:?}", info.name, info.backend)
    }

    /// Blocks until all submitted work is done.
    pub fn wait(&self) -> Result<(), Error> {
        self.poll(wgpu::PollType::wait_indefinitely())
    }

    /// Returns the device's failure if it has had one, without waiting. wgpu reports a loss only when it is polled.
    pub fn check(&self) -> Result<(), Error> {
        self.poll(wgpu::PollType::Poll)
    }

    fn poll(&self, poll_type: wgpu::PollType) -> Result<(), Error> {
        self.guard(|| self.device.poll(poll_type))?.map(drop).map_err(Error::device)
    }

    /// Runs `work`, which uses the device. If the device has failed by the end, returns that failure, even if it made
    /// `work` panic, as some wgpu and egui calls do. Your panic hook still sees such a panic, and can recognise it with
    /// [`is_guarding_failed_device`](super::is_guarding_failed_device).
    pub fn guard<T>(&self, work: impl FnOnce() -> T) -> Result<T, Error> {
        self.failures.guard(work).map_err(|error| {
            // A lost device rejects calls at once, but wgpu reports the loss itself only when it is polled.
            self.failures.guard(|| self.device.poll(wgpu::PollType::Poll)).err().unwrap_or(error)
        })
    }
}

/// Whether this is Mesa's software adapter, which the tile shaders are tuned to. Other software adapters, such as
/// Windows' WARP, can take many seconds to compile them.
pub(super) fn is_llvmpipe(adapter: &wgpu::AdapterInfo) -> bool {
    adapter.name.starts_with("llvmpipe")
}
