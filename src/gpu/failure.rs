//! Turns a device's failures into errors. By default, wgpu panics on most of them.

use super::Error;
use std::cell::RefCell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Mutex, PoisonError};

thread_local! {
    /// The failure state of the device whose `guard` this thread is inside.
    static GUARDED: RefCell<Option<FailureState>> = const { RefCell::new(None) };
}

/// Whether this thread is inside [`Gpu::guard`](super::Gpu::guard) for a device that has failed. A panic there becomes
/// an [`Error`], so a panic hook need not print it.
pub fn is_guarding_failed_device() -> bool {
    GUARDED.try_with(|failures| failures.borrow().iter().any(|failures| failures.check().is_err())) == Ok(true)
}

/// A failure, in rising order of priority: each kind also causes the kinds before it, which would hide the root cause.
#[derive(Clone, Debug)]
enum DeviceFailure {
    Validation(Arc<wgpu::Error>),
    Lost,
    OutOfMemory,
}

/// The highest-priority failure of one device so far. Clones share the state.
#[derive(Clone, Debug, Default)]
pub struct FailureState(Arc<Mutex<Option<DeviceFailure>>>);

impl FailureState {
    /// Installs error and device-lost callbacks on `device` that record into the returned state.
    pub fn attach(device: &wgpu::Device) -> Self {
        let failures = Self::default();
        let (errors, losses) = (failures.clone(), failures.clone());
        device.on_uncaptured_error(Arc::new(move |error| {
            errors.record(match error {
                wgpu::Error::OutOfMemory { .. } => DeviceFailure::OutOfMemory,
                _ => DeviceFailure::Validation(Arc::new(error)),
            });
        }));
        // wgpu loses the device when one of its internal allocations fails, and only the message says so.
        device.set_device_lost_callback(move |_, cause| {
            losses.record(if cause.eq_ignore_ascii_case("out of memory") {
                DeviceFailure::OutOfMemory
            } else {
                DeviceFailure::Lost
            });
        });
        failures
    }

    fn record(&self, failure: DeviceFailure) {
        let mut recorded = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if matches!(
            (&*recorded, &failure),
            (None, _) | (Some(DeviceFailure::Validation(_)), DeviceFailure::Lost) | (_, DeviceFailure::OutOfMemory)
        ) {
            *recorded = Some(failure);
        }
    }

    pub fn check(&self) -> Result<(), Error> {
        match &*self.0.lock().unwrap_or_else(PoisonError::into_inner) {
            None => Ok(()),
            Some(DeviceFailure::Validation(cause)) => Err(Error::Device(cause.clone())),
            Some(DeviceFailure::Lost) => Err(Error::Lost),
            Some(DeviceFailure::OutOfMemory) => Err(Error::OutOfMemory),
        }
    }

    /// Runs `work`, and returns the device's failure if it has had one. A panic on a failed device is only a symptom,
    /// so it is swallowed. Any other panic propagates.
    pub fn guard<T>(&self, work: impl FnOnce() -> T) -> Result<T, Error> {
        let outer = GUARDED.replace(Some(self.clone()));
        let outcome = panic::catch_unwind(AssertUnwindSafe(work));
        GUARDED.set(outer);
        self.check()?;
        Ok(outcome.unwrap_or_else(|payload| panic::resume_unwind(payload)))
    }
}
