//! Every raw pointer becomes a reference here, after the checks that can be made.
//!
//! Each function needs what the header asks of C: a pointer that is not NULL leads to live memory
//! of the stated size, which nothing else changes while the reference lasts.

use core::ffi::{c_char, c_void};
use core::mem::MaybeUninit;

use crate::status::{
    NEGSCOPE_INVALID_ARGUMENT, NEGSCOPE_INVALID_UTF8, NEGSCOPE_NULL_POINTER, Stop,
};

fn check<T>(pointer: *const T, count: usize) -> Result<(), Stop> {
    if pointer.is_null() {
        Err(Stop(NEGSCOPE_NULL_POINTER))
    } else if !pointer.is_aligned() || count > isize::MAX as usize / size_of::<T>() {
        Err(Stop(NEGSCOPE_INVALID_ARGUMENT))
    } else {
        Ok(())
    }
}

pub unsafe fn input<'a, T>(pointer: *const T, count: usize) -> Result<&'a [T], Stop> {
    if count == 0 {
        return Ok(&[]);
    }
    check(pointer, count)?;
    // SAFETY: it is aligned, not NULL and not too long, and the caller vouches for the rest.
    Ok(unsafe { core::slice::from_raw_parts(pointer, count) })
}

pub unsafe fn one<'a, T>(pointer: *const T) -> Result<&'a T, Stop> {
    // SAFETY: passed on from the caller.
    Ok(&unsafe { input(pointer, 1) }?[0])
}

pub unsafe fn one_mut<'a, T>(pointer: *mut T) -> Result<&'a mut T, Stop> {
    check(pointer, 1)?;
    // SAFETY: it is aligned and not NULL, and the caller vouches for the rest.
    Ok(unsafe { &mut *pointer })
}

/// An option struct, whose first field is its size, or `None` for NULL.
pub unsafe fn options<'a, T>(pointer: *const T) -> Result<Option<&'a T>, Stop> {
    if pointer.is_null() {
        return Ok(None);
    }
    // SAFETY: every release's struct begins with its size, which is all that is read here.
    if *unsafe { one(pointer.cast::<usize>()) }? != size_of::<T>() {
        return Err(Stop(NEGSCOPE_INVALID_ARGUMENT));
    }
    // SAFETY: the struct has this release's size.
    unsafe { one(pointer) }.map(Some)
}

pub unsafe fn text<'a>(pointer: *const c_char, size: usize) -> Result<&'a str, Stop> {
    // SAFETY: passed on from the caller.
    str::from_utf8(unsafe { input(pointer.cast(), size) }?).map_err(|_| Stop(NEGSCOPE_INVALID_UTF8))
}

/// Sets an out-parameter to `initial`, so that it has a known value even if the call fails.
pub unsafe fn output<'a, T>(pointer: *mut T, initial: T) -> Result<&'a mut T, Stop> {
    // SAFETY: passed on from the caller, and `MaybeUninit` asks nothing of the old contents.
    Ok(unsafe { one_mut(pointer.cast::<MaybeUninit<T>>()) }?.write(initial))
}

/// An array that the call fills, with any contents.
pub unsafe fn outputs<'a, T>(
    pointer: *mut T,
    count: usize,
) -> Result<&'a mut [MaybeUninit<T>], Stop> {
    if count == 0 {
        return Ok(&mut []);
    }
    check(pointer, count)?;
    // SAFETY: it is aligned, not NULL and not too long, and the caller vouches for the rest.
    Ok(unsafe { core::slice::from_raw_parts_mut(pointer.cast(), count) })
}

/// Memory that the caller lends, with any alignment and contents.
pub unsafe fn memory<'a>(
    pointer: *mut c_void,
    size: usize,
) -> Result<&'a mut [MaybeUninit<u8>], Stop> {
    // SAFETY: passed on from the caller.
    unsafe { outputs(pointer.cast(), size) }
}

/// The bytes that hold a `T` at any address.
pub const fn room_for<T>() -> usize {
    size_of::<T>() + align_of::<T>() - 1
}

/// Takes an aligned place for a `T` from the front of `memory`, if it has [`room_for`] one.
pub fn take_place<'a, T>(memory: &mut &'a mut [MaybeUninit<u8>]) -> Option<&'a mut MaybeUninit<T>> {
    let room = memory.split_off_mut(..room_for::<T>())?;
    let slack = room.as_ptr().addr().wrapping_neg() % align_of::<T>();
    // SAFETY: after the slack, `room` has an aligned `T`'s worth of bytes, borrowed for `'a`.
    Some(unsafe { &mut *room[slack..].as_mut_ptr().cast() })
}
