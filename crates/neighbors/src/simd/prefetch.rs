//! Asking for memory before it is needed.

/// Starts loading the beginning of `values` into the cache.
#[inline(always)]
pub(crate) fn prefetch<T>(values: &[T]) {
    prefetch_at(values.as_ptr().cast(), size_of_val(values));
}

/// The same for memory that cannot be borrowed. Any address will do, as nothing is read.
#[inline(always)]
pub(crate) fn prefetch_at(start: *const u8, bytes: usize) {
    const LINE: usize = 64;
    let bytes = bytes.min(32 * LINE);
    let fetch = |_offset: usize| {
        #[cfg(target_arch = "x86_64")]
        super::x86::prefetch_line(start.wrapping_add(_offset));
        #[cfg(target_arch = "aarch64")]
        super::arm::prefetch_line(start.wrapping_add(_offset));
    };
    (0..bytes.div_ceil(LINE)).for_each(|line| fetch(line * LINE));
    // Values that start inside a line end inside one more.
    fetch(bytes.saturating_sub(1));
}
