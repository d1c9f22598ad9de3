//! `negscope_tag`.

use std::ffi::{c_char, c_void};

use negscope_core::{Cursor, Offsets, Sentence};

use crate::options::{NegscopeOptions, Request};
use crate::pointers;
use crate::results::{NegscopeCursor, NegscopeResults, ResultWriter};
use crate::status::{
    NEGSCOPE_INVALID_ARGUMENT, NEGSCOPE_INVALID_UTF8, NEGSCOPE_MORE, NEGSCOPE_RESULTS_TOO_SMALL,
    NegscopeStatus, Stop, guard,
};
use crate::workspace::NegscopeWorkspace;

/// Finds the negations of a text of any length, and lays them out in `buffer`.
///
/// `options` may be NULL. Pass NULL for `from` to begin a text. If the buffer fills, the call returns
/// NEGSCOPE_MORE: use the results, and call again with `&results->next`. The answers do not depend
/// on the buffer's size; a negation takes about 150 bytes, and 16 KiB always holds one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn negscope_tag(
    workspace: *mut NegscopeWorkspace,
    text: *const c_char,
    text_size: usize,
    options: *const NegscopeOptions,
    from: *const NegscopeCursor,
    buffer: *mut c_void,
    buffer_size: usize,
    results: *mut NegscopeResults,
) -> NegscopeStatus {
    guard(|| {
        // SAFETY: the header's rules for pointers. `from` may point into `results`, so it is copied first.
        let (from, results, NegscopeWorkspace(workspace), text, request, buffer) = unsafe {
            (
                (!from.is_null()).then(|| from.read_unaligned()),
                pointers::output(results, NegscopeResults::empty())?,
                pointers::one_mut(workspace)?,
                pointers::input(text.cast::<u8>(), text_size)?,
                Request::read(options)?,
                pointers::memory(buffer, buffer_size)?,
            )
        };
        let checked = || str::from_utf8(text).map_err(|_| Stop(NEGSCOPE_INVALID_UTF8));
        // The last field ties a cursor to its text, which the first call has checked already.
        let [context, next, counted, _] = match from {
            Some(NegscopeCursor { opaque })
                if opaque[3] == text.len() && opaque[0] <= opaque[1] && opaque[1] <= text.len() =>
            {
                opaque
            }
            Some(NegscopeCursor { opaque: [0, 0, 0, 0] }) | None => checked().map(|_| [0; 4])?,
            Some(_) => return Err(Stop(NEGSCOPE_INVALID_ARGUMENT)),
        };
        let mut negations = match request.tokens {
            [] => workspace.resume(text, request.options, Cursor { context, next })?,
            tokens => workspace.resume_sentence(
                Sentence::new(checked()?, tokens)?,
                request.options,
                Cursor { context, next },
            )?,
        };
        let mut offsets = Offsets::resume(text, request.unit, next, counted);
        let mut writer = ResultWriter::new(buffer);
        loop {
            let cursor = negations.cursor();
            let Some(negation) = negations.next() else { return Ok(()) };
            if !writer.push(&negation, &mut offsets, results) {
                results.next.opaque =
                    [cursor.context, cursor.next, offsets.offset_in_unit(cursor.next), text.len()];
                return Err(Stop(if results.count > 0 {
                    NEGSCOPE_MORE
                } else {
                    NEGSCOPE_RESULTS_TOO_SMALL
                }));
            }
        }
    })
}
