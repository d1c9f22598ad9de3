//! Skips the sentences that hold no candidate cue. Most do not, and finding where they end costs far
//! more than looking at their words.

use crate::kernel::{Job, Simd};
use crate::lexicon::Lexicon;
use crate::text::{Lexer, Tokens};
use crate::{Classes, Kernel, Key, Model};

const BLOCK: usize = u64::BITS as usize;
/// Marks that always end a word, and are never part of one.
const INERT_MARKS: [u8; 6] = *b",;\"()-";

/// From the sentence that starts at `from`, the start of a sentence at or before the next candidate
/// of one of `classes`; or the end of the text.
pub(crate) fn next_sentence(
    model: &Model,
    kernel: Kernel,
    text: &[u8],
    from: usize,
    classes: Classes,
) -> usize {
    let (lexer, lexicon) = (Lexer { rules: model.text, text }, &model.lexicon);
    let mut marks =
        INERT_MARKS.map(|mark| Key::of([mark])).into_iter().chain([".", "—"].map(Key::of));
    if marks.any(|mark| lexicon.by_first_word.index.find(mark).is_some()) {
        return from;
    }
    let mut at = from;
    loop {
        kernel.run(Skim { lexicon, text, at: &mut at });
        let Some(token) = lexer.token_from(at) else { return text.len().max(from) };
        at = token.span.end;
        let word = text.get(token.span.range()).unwrap_or_default();
        if lexicon.may_open(token.key, word)
            && lexicon.may_hold(token.key, word, || lexer.token_from(at), classes)
        {
            return sentence_start(lexer, from, token.span.start);
        }
    }
}

/// Moves `at` to the next token that is not plainly an ASCII word or mark which opens no entry. It
/// is a job only to be compiled for the kernel's instructions.
struct Skim<'s> {
    lexicon: &'s Lexicon<'s>,
    text: &'s [u8],
    at: &'s mut usize,
}

impl Job for Skim<'_> {
    /// Bit masks give all the words of a block at once, so no word waits for the one before it.
    #[inline(always)]
    fn run<S: Simd>(self, _: S) {
        let Self { lexicon, text, at } = self;
        // The eight bytes after a block let its last word be read whole.
        while let Some(bytes) = text.get(*at..).and_then(<[u8]>::first_chunk::<{ BLOCK + 8 }>) {
            let letters = mask(bytes, |byte| byte.is_ascii_alphabetic());
            let inert = mask(bytes, |byte| {
                INERT_MARKS.iter().fold(byte <= b' ', |found, &mark| found | (byte == mark))
            });
            let stops = mask(bytes, |byte| byte == b'.') & inert >> 1;
            // A word that runs into any other byte, or into the next block, is the lexer's business.
            let plain = (letters | inert | stops).trailing_ones();
            let settled =
                u64::BITS - (inert & u64::MAX.unbounded_shr(u64::BITS - plain)).leading_zeros();
            let letters = letters & u64::MAX.unbounded_shr(u64::BITS - settled);
            let (mut starts, mut ends) = (letters & !(letters << 1), !letters & letters << 1);
            while starts != 0 {
                let (start, end) =
                    (starts.trailing_zeros() as usize, ends.trailing_zeros() as usize % BLOCK);
                let may_open =
                    |end| lexicon.by_first_word.index.may_have(Key::of_letters(bytes, start, end));
                let is_suspect = may_open(end)
                    | lexicon.patterns.may_match(bytes.get(start..end).unwrap_or_default());
                // A full stop may be an abbreviation's own.
                if is_suspect || stops >> end & 1 != 0 && may_open(end + 1) {
                    *at += start;
                    return;
                }
                (starts, ends) = (starts & (starts - 1), ends & ends.wrapping_sub(1));
            }
            *at += settled as usize;
            if plain < u64::BITS || settled == 0 {
                return;
            }
        }
    }
}

/// A bit for each byte of a block. The compiler vectorizes the test, and a multiply packs eight results.
#[inline(always)]
fn mask(block: &[u8; BLOCK + 8], test: impl Fn(u8) -> bool) -> u64 {
    let mut flags = [0; BLOCK];
    flags.iter_mut().zip(block).for_each(|(flag, &byte)| *flag = test(byte).into());
    let pack =
        |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    flags.as_chunks().0.iter().rev().fold(0, |mask, eight| mask << 8 | pack(eight))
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
