//! `negscope_model`.

use core::ffi::{CStr, c_char, c_void};
use core::mem::MaybeUninit;
use core::ptr;

use negscope_core::Model;

use crate::pointers;
use crate::status::{
    NEGSCOPE_MODEL_MEMORY_TOO_SMALL, NEGSCOPE_UNKNOWN_MODEL, NegscopeStatus, Stop, guard,
};

/// At least `negscope_model_size()` on a 32-bit target.
pub const NEGSCOPE_FIRMWARE_MODEL_SIZE: usize = 3840;
const _: () = assert!(
    size_of::<usize>() > 4 || pointers::room_for::<NegscopeModel>() <= NEGSCOPE_FIRMWARE_MODEL_SIZE
);

/// A model file that has been checked.
pub struct NegscopeModel(pub Model<'static>);

/// The bytes of memory that a model needs besides its file. Later releases may need more.
#[unsafe(no_mangle)]
pub extern "C" fn negscope_model_size() -> usize {
    pointers::room_for::<NegscopeModel>()
}

/// Checks a model file and makes a model of it in `memory`. The file is used where it lies, at any
/// address, and must not change while the model is in use. On failure `*model` is NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn negscope_model_load(
    file: *const c_void,
    file_size: usize,
    memory: *mut c_void,
    memory_size: usize,
    model: *mut *const NegscopeModel,
) -> NegscopeStatus {
    guard(|| {
        // SAFETY: the header's rules for pointers.
        let (model, file, memory) = unsafe {
            (
                pointers::output(model, ptr::null())?,
                pointers::input(file.cast::<u8>(), file_size)?,
                pointers::memory(memory, memory_size)?,
            )
        };
        *model = load(file, memory)?;
        Ok(())
    })
}

/// As `negscope_model_load`, for a model that is built in: "en", "en-tiny", "en-clinical",
/// "es-clinical", or one of the cue lists "de-cues", "es-cues" and "fr-cues".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn negscope_model_builtin(
    name: *const c_char,
    memory: *mut c_void,
    memory_size: usize,
    model: *mut *const NegscopeModel,
) -> NegscopeStatus {
    guard(|| {
        // SAFETY: the header's rules for pointers; `one` refuses NULL, and a C string ends in NUL.
        let (model, name, memory) = unsafe {
            (
                pointers::output(model, ptr::null())?,
                pointers::one(name).map(|_| CStr::from_ptr(name))?,
                pointers::memory(memory, memory_size)?,
            )
        };
        let file = name.to_str().ok().and_then(negscope_models::by_name);
        *model = load(file.ok_or(Stop(NEGSCOPE_UNKNOWN_MODEL))?, memory)?;
        Ok(())
    })
}

fn load(
    file: &'static [u8],
    mut memory: &mut [MaybeUninit<u8>],
) -> Result<*const NegscopeModel, Stop> {
    let place = pointers::take_place(&mut memory).ok_or(Stop(NEGSCOPE_MODEL_MEMORY_TOO_SMALL))?;
    Ok(place.write(NegscopeModel(Model::load(file)?)))
}
