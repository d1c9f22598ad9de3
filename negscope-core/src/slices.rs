//! Indexing that cannot crash the host. An index out of range is a fault of ours: a debug build
//! stops at it, so that tests and fuzzers find it, and a release build reads nothing there.

use core::slice::SliceIndex;

pub(crate) trait Lenient<T> {
    /// `self[range]`.
    fn part(&self, range: impl SliceIndex<[T], Output = [T]>) -> &[T];
    /// `self[range]`, to change.
    fn part_mut(&mut self, range: impl SliceIndex<[T], Output = [T]>) -> &mut [T];
    /// `self[at]`.
    fn item(&self, at: usize) -> T
    where
        T: Copy + Default;
    /// `self[at] = value`.
    fn put(&mut self, at: usize, value: T);
}

#[inline(always)]
#[cfg_attr(debug_assertions, track_caller)]
fn expected<T>(found: Option<T>) -> Option<T> {
    debug_assert!(found.is_some(), "an index is out of range");
    found
}

impl<T> Lenient<T> for [T] {
    #[inline(always)]
    fn part(&self, range: impl SliceIndex<[T], Output = [T]>) -> &[T] {
        expected(self.get(range)).unwrap_or_default()
    }

    #[inline(always)]
    fn part_mut(&mut self, range: impl SliceIndex<[T], Output = [T]>) -> &mut [T] {
        expected(self.get_mut(range)).unwrap_or_default()
    }

    #[inline(always)]
    fn item(&self, at: usize) -> T
    where
        T: Copy + Default,
    {
        expected(self.get(at)).copied().unwrap_or_default()
    }

    #[inline(always)]
    fn put(&mut self, at: usize, value: T) {
        if let Some(slot) = expected(self.get_mut(at)) {
            *slot = value;
        }
    }
}

/// As many of the first items as fit. heapless's own `collect` panics on more.
pub(crate) fn first_few<T, const N: usize>(items: impl Iterator<Item = T>) -> heapless::Vec<T, N> {
    let mut few = heapless::Vec::new();
    items.take(N).for_each(|item| drop(few.push(item)));
    few
}

/// Adds an item after all that `may_precede` it, if there is room.
pub(crate) fn insert_in_order<T, const N: usize>(
    list: &mut heapless::Vec<T, N>,
    item: T,
    may_precede: impl Fn(&T, &T) -> bool,
) {
    list.push(item).ok();
    let mut rest = list.as_mut_slice();
    while let [.., before, last] = rest
        && !may_precede(before, last)
    {
        core::mem::swap(before, last);
        rest.split_off_last_mut();
    }
}

/// Heapsort, because the standard library's sorts can panic, and each use adds kilobytes to firmware.
pub(crate) fn sort_by_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    let swap = |heap: &mut [T], a, b| {
        heap.get_disjoint_mut([a, b]).map(|[a, b]| core::mem::swap(a, b)).is_ok()
    };
    let sift = |heap: &mut [T], mut at: usize| loop {
        let key_at = |at: usize| heap.get(at).map(&key);
        let child = 2 * at + 1 + usize::from(key_at(2 * at + 2) > key_at(2 * at + 1));
        if key_at(child) <= key_at(at) || !swap(heap, at, child) {
            break;
        }
        at = child;
    };
    if !items.is_sorted_by_key(&key) {
        (0..items.len() / 2).rev().for_each(|at| sift(items, at));
        for end in (1..items.len()).rev() {
            swap(items, 0, end);
            sift(items.part_mut(..end), 0);
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn sorts_as_the_standard_library_does() {
        let mut rng = fastrand::Rng::with_seed(1);
        for length in 0..50 {
            let mut ours: [u8; 50] = core::array::from_fn(|_| rng.u8(..20));
            let mut expected = ours;
            super::sort_by_key(&mut ours[..length], |&item| item);
            expected[..length].sort_unstable();
            assert_eq!(ours, expected);
        }
    }
}
