//! `negscope_interpret` and `negscope_interpret_parse`.

use core::ffi::{c_char, c_void};
use core::ptr;

use negscope_core::interpret::{MAX_ARGUMENTS, Parse, Reading};
use negscope_core::{Error, Label, Labelled, Offsets, Unit};

use crate::options::NegscopeOptions;
use crate::pointers;
use crate::results::{
    NegscopeCursor, NegscopeInterpretation, NegscopeReading, NegscopeResults, NegscopeSpan,
};
use crate::status::{
    NEGSCOPE_NULL_POINTER, NEGSCOPE_RESULTS_TOO_SMALL, NegscopeStatus, Stop, guard,
};
use crate::workspace::NegscopeWorkspace;
use crate::writer::ResultWriter;

/// Bytes that the sentences of nearly every reading fit in.
const USUAL_ROOM: usize = 4096;

/// A stretch of the text with a name: a word and its tag, a phrase and its category, or a role.
#[repr(C)]
pub struct NegscopeLabelled {
    /// Its place, in bytes.
    pub span: NegscopeSpan,
    /// Its name, ending in NUL.
    pub label: [c_char; 16],
}

/// One negated verb of a sentence, as your parser gives it.
#[repr(C)]
pub struct NegscopeParse {
    /// sizeof(negscope_parse).
    pub size: usize,
    /// The tokens in order, split as the Penn Treebank splits them, with its tags.
    pub words: *const NegscopeLabelled,
    /// The number of words.
    pub word_count: usize,
    /// The tree's phrases, each before those inside it. With none, they are guessed from the roles.
    pub phrases: *const NegscopeLabelled,
    /// The number of phrases.
    pub phrase_count: usize,
    /// The verb's PropBank roles in order, "V" and "ARGM-NEG" among them.
    pub roles: *const NegscopeLabelled,
    /// The number of roles; at most 24.
    pub role_count: usize,
}

const _: () =
    assert!(size_of::<Labelled>() == size_of::<NegscopeLabelled>() && size_of::<Label>() == 16);

/// As `negscope_tag`, and each negation of a verb also has its `reading`.
///
/// A reading needs about twenty times the length of its sentence; `results->needed` gives a size that is enough.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn negscope_interpret(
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
        crate::tag::run(
            workspace,
            (text, text_size),
            options,
            from,
            (buffer, buffer_size),
            results,
            |negations, writer, offsets| write(writer, offsets, |room| negations.interpret(room)),
        )
    }
}

/// Interprets one negated verb from your own tokens, tags, tree and roles, and lays the reading out
/// in `buffer`. After NEGSCOPE_RESULTS_TOO_SMALL, `*needed` is a size that is enough.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn negscope_interpret_parse(
    workspace: *mut NegscopeWorkspace,
    text: *const c_char,
    text_size: usize,
    parse: *const NegscopeParse,
    buffer: *mut c_void,
    buffer_size: usize,
    reading: *mut *const NegscopeReading,
    needed: *mut usize,
) -> NegscopeStatus {
    guard(|| {
        // SAFETY: the header's rules for pointers. The two kinds of labelled span have one layout.
        let (reading, needed, NegscopeWorkspace(workspace), text, parse, buffer) = unsafe {
            let (reading, needed) =
                (pointers::output(reading, ptr::null())?, pointers::output(needed, 0)?);
            let given = pointers::options(parse)?.ok_or(Stop(NEGSCOPE_NULL_POINTER))?;
            let parse = Parse {
                words: pointers::input(given.words.cast(), given.word_count)?,
                phrases: pointers::input(given.phrases.cast(), given.phrase_count)?,
                roles: pointers::input(given.roles.cast(), given.role_count)?,
            };
            (
                reading,
                needed,
                pointers::one_mut(workspace)?,
                pointers::text(text, text_size)?,
                parse,
                pointers::memory(buffer, buffer_size)?,
            )
        };
        let mut writer = ResultWriter::new(buffer);
        let written =
            write(&mut writer, &mut Offsets::new(text.as_bytes(), Unit::Bytes), |room| {
                workspace.interpret(text, parse, room).map(Some)
            })?;
        *needed = writer.shortfall().unwrap_or(0);
        *reading = written;
        if *needed > 0 { Err(Stop(NEGSCOPE_RESULTS_TOO_SMALL)) } else { Ok(()) }
    })
}

/// Has `interpret` write its sentences into the free part of the buffer, and then moves them to
/// their place. The result is NULL if there is no reading, or no room.
fn write(
    writer: &mut ResultWriter,
    offsets: &mut Offsets,
    mut interpret: impl FnMut(&mut [u8]) -> negscope_core::Result<Option<Reading>>,
) -> Result<*const NegscopeReading, Stop> {
    let mut size = USUAL_ROOM.min(writer.room() / 3);
    loop {
        let outcome = writer.with_scratch(size, |writer, room| {
            Ok(interpret(room)?.map(|reading| lay_out(&reading, writer, offsets)))
        });
        let text_size = match outcome {
            Err(Error::OutputTooSmall { needed }) if needed <= writer.room() => {
                size = needed;
                continue;
            }
            Err(Error::OutputTooSmall { needed }) => needed,
            Ok(Some(_)) if writer.shortfall().is_some() => size,
            outcome => return Ok(outcome?.unwrap_or(ptr::null())),
        };
        // A third of this holds the sentences, and the rest their copies and their records.
        const RECORDS: usize =
            (size_of::<NegscopeInterpretation>() + size_of::<usize>()) * (MAX_ARGUMENTS + 3);
        writer.lack(3 * text_size + 2 * RECORDS);
        return Ok(ptr::null());
    }
}

fn lay_out(
    reading: &Reading,
    writer: &mut ResultWriter,
    offsets: &mut Offsets,
) -> *const NegscopeReading {
    let mut string =
        |text: &str| writer.list(text.len() + 1, text.bytes().chain([0])).cast::<c_char>();
    let counterpart = string(reading.counterpart);
    let mut texts = [ptr::null(); MAX_ARGUMENTS + 1];
    texts
        .iter_mut()
        .zip(&reading.interpretations)
        .for_each(|(text, found)| *text = string(found.text));
    let interpretations = reading.interpretations.iter().zip(texts).map(|(found, text)| {
        let mut role = [0; 16];
        role.iter_mut()
            .zip(found.role.as_str().bytes())
            .for_each(|(slot, byte)| *slot = byte as c_char);
        NegscopeInterpretation {
            text,
            text_size: found.text.len(),
            span: offsets.in_unit(found.span).into(),
            role,
            score: found.score,
        }
    });
    let count = reading.interpretations.len();
    let interpretations = writer.list(count, interpretations);
    let verb = offsets.in_unit(reading.verb).into();
    writer.list(
        1,
        [NegscopeReading {
            verb,
            counterpart,
            counterpart_size: reading.counterpart.len(),
            interpretations,
            count,
        }],
    )
}
