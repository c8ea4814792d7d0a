//! Allocation and prefetch helpers for the hot loops of the BVH and the ball engine.

/// Gives `buffer` a capacity of at least `capacity`. If it must grow, its contents are dropped.
pub fn reserve<T>(buffer: &mut Vec<T>, capacity: usize) {
    if buffer.capacity() < capacity {
        // Not `reserve_exact`, which would copy the old contents.
        *buffer = Vec::with_capacity(capacity);
        #[cfg(target_os = "linux")]
        ask_for_huge_pages(buffer.spare_capacity_mut());
    }
}

/// With 4 KiB pages, a tree of a million boxes spends longer on page faults than on building, and most steps of a
/// query miss the TLB. Many Linux systems give 2 MiB pages only when asked.
#[cfg(target_os = "linux")]
fn ask_for_huge_pages<T>(memory: &mut [T]) {
    const HUGE_PAGE: usize = 2 << 20;
    let start = memory.as_mut_ptr().cast::<u8>();
    let lead = start.align_offset(HUGE_PAGE);
    let length = size_of_val(memory).saturating_sub(lead) / HUGE_PAGE * HUGE_PAGE;
    if length > 0 {
        // SAFETY: the range lies inside `memory`, and this advice changes neither its contents nor its validity.
        // If it is refused, the pages stay small.
        unsafe { libc::madvise(start.add(lead).cast(), length, libc::MADV_HUGEPAGE) };
    }
}

/// Starts to bring `items[at]` into the cache, and does not wait. Any index is harmless. A large tree's queries and a
/// large table's events would otherwise spend most of their time on one miss after another.
#[inline(always)]
pub fn prefetch<T>(items: &[T], at: usize) {
    let _address = items.as_ptr().wrapping_add(at);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch is only a hint, harmless at any address, and every x86-64 processor has it.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(_address.cast());
    }
}

/// Makes `values` `len` copies of `value`, with at least `capacity`.
pub fn refill<T: Clone>(values: &mut Vec<T>, len: usize, value: T, capacity: usize) {
    values.clear();
    values.reserve(capacity);
    values.resize(len, value);
}

/// [`Vec::retain`] without a branch, for when the predicate is unpredictable.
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
