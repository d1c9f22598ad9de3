//! `negscope_tag`.

use core::ffi::{c_char, c_void};
use core::ptr;

use negscope_core::{Cursor, Negation, Negations, Offsets, Sentence};

use crate::options::{NegscopeOptions, Request};
use crate::pointers;
use crate::results::{
    NegscopeCursor, NegscopeNegation, NegscopeReading, NegscopeResults, NegscopeSpan,
};
use crate::status::{
    NEGSCOPE_INVALID_ARGUMENT, NEGSCOPE_INVALID_UTF8, NEGSCOPE_MORE, NEGSCOPE_RESULTS_TOO_SMALL,
    NegscopeStatus, Stop, guard,
};
use crate::workspace::NegscopeWorkspace;
use crate::writer::ResultWriter;

/// Finds the negations of a text of any length, and lays them out in `buffer`.
///
/// `options` may be NULL. Pass NULL for `from` to begin a text. If the buffer fills, the call returns
/// NEGSCOPE_MORE: use the results, and call again with `&results->next`. The answers do not depend
/// on the buffer's size; a negation takes about 160 bytes, and 16 KiB always holds one.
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
    // SAFETY: the header's rules for pointers.
    unsafe {
        run(
            workspace,
            (text, text_size),
            options,
            from,
            (buffer, buffer_size),
            results,
            |_, _, _| Ok(ptr::null()),
        )
    }
}

/// The body of `negscope_tag`, with `read` to give each negation its reading.
pub unsafe fn run(
    workspace: *mut NegscopeWorkspace,
    (text, text_size): (*const c_char, usize),
    options: *const NegscopeOptions,
    from: *const NegscopeCursor,
    (buffer, buffer_size): (*mut c_void, usize),
    results: *mut NegscopeResults,
    read: impl Fn(
        &mut Negations,
        &mut ResultWriter,
        &mut Offsets,
    ) -> Result<*const NegscopeReading, Stop>,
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
        // The first call has checked the text. Its size, in the last field, catches most mix-ups.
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
            writer.begin();
            let (slot, mut written) =
                (writer.slot(), lay_out(&negation, &mut writer, &mut offsets));
            written.reading = read(&mut negations, &mut writer, &mut offsets)
                .inspect_err(|_| *results = NegscopeResults::empty())?;
            if let Some(needed) = writer.shortfall() {
                results.needed = needed;
                results.next.opaque =
                    [cursor.context, cursor.next, offsets.offset_in_unit(cursor.next), text.len()];
                return Err(Stop(if results.count > 0 {
                    NEGSCOPE_MORE
                } else {
                    NEGSCOPE_RESULTS_TOO_SMALL
                }));
            }
            slot.map(|slot| slot.write(written));
            (results.negations, results.count) = (writer.array(), results.count + 1);
        }
    })
}

fn lay_out(
    negation: &Negation,
    writer: &mut ResultWriter,
    offsets: &mut Offsets,
) -> NegscopeNegation {
    let lists = [negation.cue, negation.scope, negation.event];
    let [cue, scope, event] = lists.map(|spans| {
        writer
            .list(spans.len(), spans.iter().map(|&span| NegscopeSpan::from(offsets.in_unit(span))))
    });
    let [cue_count, scope_count, event_count] = lists.map(<[_]>::len);
    NegscopeNegation {
        cue,
        cue_count,
        scope,
        scope_count,
        event,
        event_count,
        sentence: offsets.in_unit(negation.sentence).into(),
        reading: ptr::null(),
        confidence: negation.confidence,
        cue_class: 1 << negation.class as u32,
    }
}
