//! Carves typed buffers out of the caller's bytes.

use crate::slices::Lenient;

use bytemuck::Pod;

/// Every buffer starts on a cache line, which also suits every type.
const ALIGNMENT: usize = 64;

/// Hands out buffers and counts what they take.
///
/// Past the end of its memory it hands out empty ones and keeps counting. So carving from no memory
/// at all measures a layout, and the size and the layout cannot disagree.
pub(crate) struct Arena<'a> {
    free: &'a mut [u8],
    needed: usize,
}

impl<'a> Arena<'a> {
    pub fn new(memory: &'a mut [u8]) -> Self {
        let slack = memory.as_ptr().addr().wrapping_neg() % ALIGNMENT;
        // The worst slack is always counted, so that a size is enough at any address.
        Self { free: memory.get_mut(slack..).unwrap_or_default(), needed: ALIGNMENT - 1 }
    }

    pub fn take<T: Pod>(&mut self, count: usize) -> &'a mut [T] {
        let size = count * size_of::<T>();
        let padded = size.next_multiple_of(ALIGNMENT);
        self.needed += padded;
        let Some((taken, free)) = core::mem::take(&mut self.free).split_at_mut_checked(padded)
        else {
            return &mut [];
        };
        self.free = free;
        bytemuck::try_cast_slice_mut(taken.part_mut(..size)).unwrap_or_default()
    }

    /// The bytes that the buffers taken so far call for.
    pub fn needed(&self) -> usize {
        self.needed
    }
}
