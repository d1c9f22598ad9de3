//! `negscope_workspace`.

use core::ffi::c_void;
use core::mem::MaybeUninit;
use core::ptr;

use negscope_core::Workspace;

use crate::model::NegscopeModel;
use crate::pointers;
use crate::status::{NEGSCOPE_WORKSPACE_TOO_SMALL, NegscopeStatus, Stop, guard};

/// Enough for a workspace on a 32-bit target that is built without the `compare` feature, with
/// "en-tiny" or a model from `negscope rules --rules-only`.
#[allow(dead_code, reason = "it is for C")]
pub const NEGSCOPE_FIRMWARE_WORKSPACE_SIZE: usize = 20480;

/// The buffers that one thread works in.
pub struct NegscopeWorkspace(pub Workspace<'static>);

/// The bytes of memory that a workspace for `model` needs, whatever the text.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn negscope_workspace_size(
    model: *const NegscopeModel,
    size: *mut usize,
) -> NegscopeStatus {
    guard(|| {
        // SAFETY: the header's rules for pointers.
        let (size, model) = unsafe { (pointers::output(size, 0)?, pointers::one(model)?) };
        *size = pointers::room_for::<NegscopeWorkspace>() + model.0.workspace_size();
        Ok(())
    })
}

/// Makes a workspace for `model` in `memory`. On failure `*workspace` is NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn negscope_workspace_init(
    model: *const NegscopeModel,
    memory: *mut c_void,
    memory_size: usize,
    workspace: *mut *mut NegscopeWorkspace,
) -> NegscopeStatus {
    guard(|| {
        // SAFETY: the header's rules for pointers.
        let (workspace, NegscopeModel(model), mut memory) = unsafe {
            (
                pointers::output(workspace, ptr::null_mut())?,
                pointers::one(model)?,
                pointers::memory(memory, memory_size)?,
            )
        };
        let parts = pointers::take_place(&mut memory).zip(memory.get_mut(..model.workspace_size()));
        let (place, buffers) = parts.ok_or(Stop(NEGSCOPE_WORKSPACE_TOO_SMALL))?;
        buffers.fill(MaybeUninit::new(0));
        // SAFETY: every byte was just written.
        let buffers = unsafe { buffers.assume_init_mut() };
        *workspace = place.write(NegscopeWorkspace(Workspace::new(model, buffers)?));
        Ok(())
    })
}
