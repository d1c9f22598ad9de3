//! Lays results out in the caller's buffer.

use core::marker::PhantomData;
use core::mem::MaybeUninit;
use core::ptr;

/// No result needs a stricter alignment.
const WORD: usize = size_of::<usize>();

/// Fills a buffer with one array from its front, and with what that points to from its back. Once
/// something does not fit, it writes no more, and only counts.
pub struct ResultWriter<'a> {
    /// Every write and every pointer given to C derives from this one, which is aligned.
    start: *mut u8,
    /// These three are multiples of a word.
    size: usize,
    front: usize,
    back: usize,
    /// The most that was asked for at once since [`Self::begin`], and what was in use then.
    peak: usize,
    begun_at: usize,
    buffer: PhantomData<&'a mut [MaybeUninit<u8>]>,
}

impl<'a> ResultWriter<'a> {
    pub fn new(buffer: &'a mut [MaybeUninit<u8>]) -> Self {
        let slack = buffer.as_ptr().addr().wrapping_neg() % WORD;
        let aligned = buffer.get_mut(slack..).unwrap_or_default();
        let size = aligned.len() / WORD * WORD;
        Self {
            start: aligned.as_mut_ptr().cast(),
            size,
            front: 0,
            back: 0,
            peak: 0,
            begun_at: 0,
            buffer: PhantomData,
        }
    }

    /// Marks the start of a result, which a later call could put in an empty buffer.
    pub fn begin(&mut self) {
        self.begun_at = self.front + self.back;
    }

    /// If something did not fit: a size of buffer that holds all since [`Self::begin`], at any address.
    pub fn shortfall(&self) -> Option<usize> {
        (self.peak > self.size).then(|| self.peak - self.begun_at + WORD - 1)
    }

    /// Puts up to `count` items at the back, and returns where; NULL if they do not fit.
    pub fn list<T>(&mut self, count: usize, items: impl IntoIterator<Item = T>) -> *const T {
        const { assert!(align_of::<T>() <= WORD) };
        self.back += (count * size_of::<T>()).next_multiple_of(WORD);
        if !self.fits() {
            return ptr::null();
        }
        let list = self.start.wrapping_add(self.size - self.back).cast::<T>();
        for (index, item) in items.into_iter().take(count).enumerate() {
            // SAFETY: the place is aligned, and within the bytes that were just taken from the back.
            unsafe { list.add(index).write(item) };
        }
        list
    }

    /// Takes the next place in the array at the front, if it fits.
    pub fn slot<T>(&mut self) -> Option<&'a mut MaybeUninit<T>> {
        const { assert!(align_of::<T>() <= WORD && size_of::<T>().is_multiple_of(WORD)) };
        let place = self.start.wrapping_add(self.front);
        self.front += size_of::<T>();
        // SAFETY: the place is aligned, and within the bytes that were just taken from the front.
        self.fits().then(|| unsafe { &mut *place.cast() })
    }

    /// The array at the front.
    pub fn array<T>(&self) -> *const T {
        self.start.cast()
    }

    fn fits(&mut self) -> bool {
        self.peak = self.peak.max(self.front + self.back);
        self.peak <= self.size
    }
}

#[cfg(feature = "interpret")]
impl ResultWriter<'_> {
    /// The bytes that are free.
    pub fn room(&self) -> usize {
        if self.peak > self.size { 0 } else { self.size - self.front - self.back }
    }

    /// Counts bytes that would be needed, though they are not free.
    pub fn lack(&mut self, bytes: usize) {
        self.back += bytes.next_multiple_of(WORD);
        self.fits();
    }

    /// Lends `work` up to `size` free bytes, which are free again afterwards. It may add only lists.
    pub fn with_scratch<T>(
        &mut self,
        size: usize,
        work: impl FnOnce(&mut Self, &mut [u8]) -> T,
    ) -> T {
        let (front, size) = (self.front, size.min(self.room()));
        let place = self.start.wrapping_add(front.min(self.size));
        self.front += size.next_multiple_of(WORD);
        // SAFETY: the bytes were free, are initialized here, and count as taken until `work` returns.
        let scratch = unsafe {
            place.write_bytes(0, size);
            core::slice::from_raw_parts_mut(place, size)
        };
        let outcome = work(self, scratch);
        self.front = front;
        outcome
    }
}
