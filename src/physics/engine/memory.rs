//! Habits that keep the engine off the allocator and ahead of the cache.

/// Makes `values` `len` copies of `value`, with room for `capacity`.
pub fn refill<T: Clone>(values: &mut Vec<T>, len: usize, value: T, capacity: usize) {
    values.clear();
    values.reserve(capacity);
    values.resize(len, value);
}

/// [`Vec::retain`] without a branch, for when it is a toss-up which values stay.
#[inline(always)]
pub fn keep_if<T: Copy>(values: &mut Vec<T>, keep: impl Fn(&T) -> bool) {
    let (slice, mut kept) = (values.as_mut_slice(), 0);
    for index in 0..slice.len() {
        let value = slice[index];
        slice[kept] = value;
        kept += usize::from(keep(&value));
    }
    values.truncate(kept);
}

/// Asks for `values[index]` to be brought into the cache, and does not wait. Any index is harmless.
///
/// Events come in time order, so they land all over a large table, and waiting for memory would take most of the time.
#[inline(always)]
pub fn prefetch<T>(values: &[T], index: usize) {
    let _address = values.as_ptr().wrapping_add(index);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE, and a prefetch neither reads, writes nor faults.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(_address.cast());
    }
}
