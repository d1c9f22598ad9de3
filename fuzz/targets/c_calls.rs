//! Sequences of C calls on one workspace, with buffers of any size and alignment, and any spans.
#![no_main]
#![allow(dead_code, reason = "the C ABI is compiled whole")]

#[path = "../../negscope-ffi/src"]
mod abi {
    pub mod check;
    pub mod compare;
    pub mod interpret;
    pub mod model;
    pub mod options;
    pub mod pointers;
    pub mod results;
    pub mod status;
    pub mod tag;
    pub mod workspace;
    pub mod writer;
}

use std::ffi::{CStr, c_void};
use std::ptr::{null, null_mut};

use abi::*;
use libfuzzer_sys::arbitrary::{Result, Unstructured};
use results::{NegscopeCursor, NegscopeResults, NegscopeSpan};
use status::{NEGSCOPE_INTERNAL_ERROR, NEGSCOPE_OK};

const WORDS: [&str; 16] = [
    "He", "did", "n't", "not", "go", "never", "é😀", ".", "unfair", "no", "is", "▁", "@@", "any",
    "\n", "neither",
];
const LABELS: [&str; 8] = ["V", "ARGM-NEG", "ARG0", "ARG1", "ARGM-TMP", "VB", "NP", "MD"];

/// Exactly `size` bytes at an odd address, so that the sanitizer sees any step past them.
fn memory(size: usize, kept: &mut Vec<Vec<u8>>) -> *mut c_void {
    kept.push(vec![0xA5; size + 1]);
    kept.last_mut().unwrap()[1..].as_mut_ptr().cast()
}

fn text(input: &mut Unstructured) -> Result<Vec<u8>> {
    let mut text = Vec::new();
    for &byte in input.arbitrary::<&[u8]>()? {
        text.extend(if byte < 0xE0 {
            [WORDS[usize::from(byte) % 16], " "].concat().into_bytes()
        } else {
            vec![byte - 0x70]
        });
    }
    Ok(text)
}

fn spans(input: &mut Unstructured) -> Result<Vec<interpret::NegscopeLabelled>> {
    let mut end = 0usize;
    let span = |(gap, length, name): (i8, u8, u8)| {
        let start = end.wrapping_add_signed((gap / 16).into());
        end = start.wrapping_add(usize::from(length % 8));
        let mut label = [if name > 0xF0 { -1 } else { 0 }; 16];
        label
            .iter_mut()
            .zip(LABELS[usize::from(name) % 8].bytes())
            .for_each(|(slot, byte)| *slot = byte as _);
        interpret::NegscopeLabelled { span: NegscopeSpan { start, end }, label }
    };
    Ok(input.arbitrary::<Vec<_>>()?.into_iter().map(span).collect())
}

/// Every pointer below leads to live memory of the stated size, as the header asks.
unsafe fn call(
    input: &mut Unstructured,
    workspace: *mut workspace::NegscopeWorkspace,
) -> Result<i32> {
    let (bytes, mut kept) = (text(input)?, Vec::new());
    let (data, size, unit) = (bytes.as_ptr().cast(), bytes.len(), input.int_in_range(0..=4)?);
    let room = input.int_in_range(0..=6000)?;
    let (buffer, words, mut needed) = (memory(room, &mut kept), spans(input)?, 0);
    let places: Vec<NegscopeSpan> = words.iter().map(|word| word.span).collect();
    Ok(unsafe {
        match input.int_in_range(0..=4)? {
            0 => {
                let options = options::NegscopeOptions {
                    size: size_of::<options::NegscopeOptions>(),
                    classes: input.int_in_range(0..=16)?,
                    unit,
                    tokens: places.as_ptr(),
                    token_count: places.len(),
                    cues_only: input.int_in_range(0..=1)?,
                };
                let [context, next, counted] = input.arbitrary::<[u8; 3]>()?.map(usize::from);
                let from = NegscopeCursor {
                    opaque: if input.arbitrary()? {
                        [context, next, counted, size]
                    } else {
                        [0; 4]
                    },
                };
                let run = if input.arbitrary()? {
                    tag::negscope_tag
                } else {
                    interpret::negscope_interpret
                };
                let mut found = NegscopeResults::empty();
                let status = run(workspace, data, size, &options, &from, buffer, room, &mut found);
                for negation in (0..found.count).map(|at| &*found.negations.add(at)) {
                    assert!((*negation.cue).start <= (*negation.cue).end);
                    assert!(
                        negation.reading.as_ref().is_none_or(|reading| CStr::from_ptr(
                            reading.counterpart
                        )
                        .count_bytes()
                            <= reading.counterpart_size)
                    );
                }
                status
            }
            1 => {
                let (phrases, roles) = (spans(input)?, spans(input)?);
                let parse = interpret::NegscopeParse {
                    size: size_of::<interpret::NegscopeParse>(),
                    words: words.as_ptr(),
                    word_count: words.len(),
                    phrases: phrases.as_ptr(),
                    phrase_count: phrases.len(),
                    roles: roles.as_ptr(),
                    role_count: roles.len(),
                };
                interpret::negscope_interpret_parse(
                    workspace,
                    data,
                    size,
                    &parse,
                    buffer,
                    room,
                    &mut null(),
                    &mut needed,
                )
            }
            2 => {
                let options = check::NegscopeCheckOptions {
                    size: size_of::<check::NegscopeCheckOptions>(),
                    section: data,
                    section_size: size / 2,
                    unit,
                };
                let mut findings = Vec::with_capacity(places.len());
                check::negscope_check(
                    workspace,
                    data,
                    size,
                    &options,
                    places.as_ptr(),
                    places.len(),
                    findings.as_mut_ptr(),
                    &mut needed,
                )
            }
            kind => {
                let other = text(input)?;
                let list = [&other, &bytes].map(|text| compare::NegscopeText {
                    data: text.as_ptr().cast(),
                    size: text.len(),
                });
                let options = compare::NegscopeCompareOptions {
                    size: size_of::<compare::NegscopeCompareOptions>(),
                    unit,
                };
                if kind == 3 {
                    compare::negscope_compare(
                        workspace,
                        compare::NegscopeText { data, size },
                        list.as_ptr(),
                        2,
                        &options,
                        Vec::with_capacity(2).as_mut_ptr(),
                        buffer,
                        room,
                        &mut needed,
                    )
                } else {
                    let source = compare::NegscopeTally {
                        words: input.arbitrary()?,
                        implied: input.arbitrary()?,
                    };
                    compare::negscope_compare_source(
                        workspace,
                        source,
                        list.as_ptr(),
                        2,
                        Vec::with_capacity(2).as_mut_ptr(),
                    )
                }
            }
        }
    })
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let (mut input, mut kept, file) =
        (Unstructured::new(input), Vec::new(), negscope_fuzz::SMALL_MODEL);
    let (mut model, mut workspace, mut size) = (null(), null_mut(), model::negscope_model_size());
    // SAFETY: `kept` holds the model's and the workspace's memory to the end.
    unsafe {
        assert_eq!(
            model::negscope_model_load(
                file.as_ptr().cast(),
                file.len(),
                memory(size, &mut kept),
                size,
                &mut model
            ),
            NEGSCOPE_OK
        );
        workspace::negscope_workspace_size(model, &mut size);
        workspace::negscope_workspace_init(model, memory(size, &mut kept), size, &mut workspace);
        while !input.is_empty()
            && let Ok(status) = call(&mut input, workspace)
        {
            assert_ne!(status, NEGSCOPE_INTERNAL_ERROR);
        }
    }
});
