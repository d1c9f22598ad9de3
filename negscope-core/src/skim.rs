//! Skips the sentences that hold no candidate cue. Most do not, and finding where they end costs far
//! more than looking at their words.

use core::ops::{ControlFlow, Range};

use crate::kernel::{Job, Simd};
use crate::lexicon::Lexicon;
use crate::text::{Lexer, Token, Tokens};
use crate::{Classes, Kernel, Key, Model};

const BLOCK: usize = u64::BITS as usize;
/// Marks that always end a word, and are never part of one.
const INERT_MARKS: [u8; 10] = *b",;:!\"()-_*";

/// Whether no entry opens with a mark that skimming passes over.
pub(crate) fn suits(lexicon: &Lexicon) -> bool {
    let mut marks =
        INERT_MARKS.map(|mark| Key::of([mark])).into_iter().chain([".", "—"].map(Key::of));
    marks.all(|mark| lexicon.by_first_word.index.find(mark).is_none())
}

/// From the sentence that starts at `from`: the bytes from the start of a sentence to the next
/// candidate of one of `classes`. With no candidate left, both are the end of the text.
pub(crate) fn next_sentence(
    model: &Model,
    kernel: Kernel,
    text: &[u8],
    from: usize,
    classes: Classes,
) -> Range<usize> {
    if !model.can_skim {
        return from..from;
    }
    let (lexer, mut found) = (Lexer { rules: model.text, text }, None);
    kernel.run(Skim {
        reader: Reader { lexicon: &model.lexicon, lexer, classes },
        from,
        found: &mut found,
    });
    let end = text.len().max(from);
    found.map_or(end..end, |candidate| sentence_start(lexer, from, candidate)..candidate)
}

/// Looks closely at what the masks cannot settle.
struct Reader<'s> {
    lexicon: &'s Lexicon<'s>,
    lexer: Lexer<'s>,
    classes: Classes,
}

impl Reader<'_> {
    /// Reads the tokens from `at` to `end`, and one at least. It goes on with the place after them,
    /// or breaks with that of a candidate, or with none at the end of the text.
    #[inline(never)]
    fn read(&self, mut at: usize, end: usize) -> ControlFlow<Option<usize>, usize> {
        let Self { lexicon, lexer, classes } = self;
        while let Some(Token { span, key, .. }) = lexer.token_from(at) {
            let word = lexer.text.get(span.range()).unwrap_or_default();
            if lexicon.may_open(key, word)
                && lexicon.may_hold(key, word, || lexer.token_from(span.end), *classes)
            {
                return ControlFlow::Break(Some(span.start));
            }
            at = span.end;
            if at >= end {
                return ControlFlow::Continue(at);
            }
        }
        ControlFlow::Break(None)
    }
}

/// Finds the next candidate. It is a job only to be compiled for the kernel's instructions.
struct Skim<'s> {
    reader: Reader<'s>,
    from: usize,
    found: &'s mut Option<usize>,
}

impl Job for Skim<'_> {
    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let mut at = self.from;
        *self.found = loop {
            match self.reader.skim_block(simd, at) {
                ControlFlow::Continue(next) => at = next,
                ControlFlow::Break(found) => break found,
            }
        };
    }
}

impl Reader<'_> {
    /// Bit masks give all the plain words of a block at once, so no word waits for the one before it.
    #[inline(always)]
    fn skim_block(&self, simd: impl Simd, at: usize) -> ControlFlow<Option<usize>, usize> {
        let Self { lexicon, lexer, .. } = self;
        // The eight bytes after a block let its last word be read whole.
        let Some(bytes) = lexer.text.get(at..).and_then(<[u8]>::first_chunk::<{ BLOCK + 8 }>)
        else {
            return self.read(at, at);
        };
        let letters = mask(simd, bytes, |byte| byte.is_ascii_alphabetic());
        let mut inert = mask(simd, bytes, |byte| {
            INERT_MARKS.iter().fold(byte <= b' ', |found, &mark| found | (byte == mark))
        });
        // Curly double quotes and the long dash.
        let wide = mask(simd, bytes, |byte| byte == 0xE2)
            & mask(simd, bytes, |byte| byte == 0x80) >> 1
            & mask(simd, bytes, |byte| (byte == 0x94) | (byte & !1 == 0x9C)) >> 2;
        inert |= wide | wide << 1 | wide << 2;
        let stops = mask(simd, bytes, |byte| byte == b'.') & inert >> 1;
        // A word that runs into any other byte, or into the next block, is left for later.
        let plain = (letters | inert | stops).trailing_ones();
        let settled =
            u64::BITS - (inert & u64::MAX.unbounded_shr(u64::BITS - plain)).leading_zeros();
        let letters = letters & u64::MAX.unbounded_shr(u64::BITS - settled);
        let (mut starts, mut ends) = (letters & !(letters << 1), !letters & letters << 1);
        let mut suspects = 0;
        while starts != 0 {
            let (start, end) =
                (starts.trailing_zeros() as usize, ends.trailing_zeros() as usize % BLOCK);
            let may_open =
                |end| lexicon.by_first_word.index.may_have(Key::of_letters(bytes, start, end));
            // A full stop may be an abbreviation's own.
            let is_suspect = may_open(end)
                | lexicon.patterns.may_match(bytes.get(start..end).unwrap_or_default())
                | (stops >> end & 1 != 0 && may_open(end + 1));
            suspects |= u64::from(is_suspect) << start;
            (starts, ends) = (starts & (starts - 1), ends & ends.wrapping_sub(1));
        }
        while suspects != 0 {
            let start = suspects.trailing_zeros();
            self.read(
                at + start as usize,
                at + (start + (letters >> start).trailing_ones()) as usize,
            )?;
            suspects &= suspects - 1;
        }
        let next = at + settled as usize;
        let is_cut_by_block = settled > 0 && plain >= u64::BITS - 2;
        if is_cut_by_block { ControlFlow::Continue(next) } else { self.read(next, next) }
    }
}

/// A bit for each byte of a block. The compiler vectorizes the test.
#[inline(always)]
fn mask(simd: impl Simd, block: &[u8; BLOCK + 8], test: impl Fn(u8) -> bool) -> u64 {
    let mut flags = [0; BLOCK];
    flags
        .iter_mut()
        .zip(block)
        .for_each(|(flag, &byte)| *flag = if test(byte) { u8::MAX } else { 0 });
    simd.top_bits(flags)
}

/// The start of a sentence from `from` to `limit`, as late as is cheap to be sure of.
fn sentence_start(lexer: Lexer, from: usize, limit: usize) -> usize {
    let mut before = lexer.text.get(from..limit).unwrap_or_default();
    while let Some(stop) = before.iter().rposition(|byte| matches!(byte, b'.' | b'!' | b'?')) {
        let word = before
            .iter()
            .take(stop)
            .rposition(u8::is_ascii_whitespace)
            .map_or(0, |space| space + 1);
        let (earlier, rest) = before.split_at_checked(word).unwrap_or_default();
        // After a word in small letters, nothing earlier bears on where the sentence ends.
        if let [b'a'..=b'z', b'a'..=b'z', ..] = rest {
            const CLOSING_MARKS: usize = 4;
            let after_stop = Tokens::new(lexer.rules, lexer.text, from + word)
                .skip_while(|(token, _)| token.span.start <= from + stop);
            if let Some((first, _)) = after_stop
                .take(CLOSING_MARKS)
                .find(|(token, opens)| *opens && token.span.start <= limit)
            {
                return first.span.start;
            }
        }
        before = earlier;
    }
    from
}
