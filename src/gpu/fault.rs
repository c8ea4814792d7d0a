//! Turns a device's failures into errors. Left to itself, wgpu panics on most of them.

use super::Error;
use std::cell::RefCell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Mutex, PoisonError};

thread_local! {
    /// The device whose work this thread is guarding.
    static GUARDED: RefCell<Option<Faults>> = const { RefCell::new(None) };
}

/// Whether this thread is inside [`Gpu::guard`](super::Gpu::guard) for a device that has failed. A panic there becomes
/// an [`Error`], so a panic hook need not print it.
pub fn is_guarding_failed_device() -> bool {
    GUARDED.try_with(|faults| faults.borrow().iter().any(|faults| faults.check().is_err())) == Ok(true)
}

/// What went wrong, from the least telling to the most: each brings those before it in its wake.
#[derive(Clone, Debug)]
enum Fault {
    Refusal(Arc<wgpu::Error>),
    Loss,
    NoMemory,
}

/// The most telling failure of one device so far. Clones share it.
#[derive(Clone, Debug, Default)]
pub struct Faults(Arc<Mutex<Option<Fault>>>);

impl Faults {
    /// Has `device` report here.
    pub fn of(device: &wgpu::Device) -> Self {
        let faults = Self::default();
        let (errors, losses) = (faults.clone(), faults.clone());
        device.on_uncaptured_error(Arc::new(move |error| {
            errors.note(match error {
                wgpu::Error::OutOfMemory { .. } => Fault::NoMemory,
                _ => Fault::Refusal(Arc::new(error)),
            });
        }));
        // wgpu gives a device up when its own bookkeeping finds no memory, and says so only in words.
        device.set_device_lost_callback(move |_, cause| {
            losses.note(if cause.eq_ignore_ascii_case("out of memory") { Fault::NoMemory } else { Fault::Loss });
        });
        faults
    }

    fn note(&self, fault: Fault) {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if matches!((&*known, &fault), (None, _) | (Some(Fault::Refusal(_)), Fault::Loss) | (_, Fault::NoMemory)) {
            *known = Some(fault);
        }
    }

    pub fn check(&self) -> Result<(), Error> {
        match &*self.0.lock().unwrap_or_else(PoisonError::into_inner) {
            None => Ok(()),
            Some(Fault::Refusal(cause)) => Err(Error::Device(cause.clone())),
            Some(Fault::Loss) => Err(Error::Lost),
            Some(Fault::NoMemory) => Err(Error::OutOfMemory),
        }
    }

    /// Runs `work`, and returns the device's failure if it has had one. A panic on a failed device is only a
    /// symptom, so it goes no further. Any other does.
    pub fn guard<T>(&self, work: impl FnOnce() -> T) -> Result<T, Error> {
        let outer = GUARDED.replace(Some(self.clone()));
        let outcome = panic::catch_unwind(AssertUnwindSafe(work));
        GUARDED.set(outer);
        self.check()?;
        Ok(outcome.unwrap_or_else(|payload| panic::resume_unwind(payload)))
    }
}
