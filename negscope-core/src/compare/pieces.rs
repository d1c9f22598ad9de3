//! A decoder's tokens as running text: SentencePiece pieces, `@@` pieces and Moses escapes.

use crate::{Error, Result, Span};

/// The most bytes in a text that has such tokens.
pub const MAX_JOINED_BYTES: usize = 32 * 1024;

const WORD_START: &str = "▁";
const JOINS: [(&str, &str); 13] = [
    ("@@ ", ""),
    (" @-@ ", "-"),
    // Moses splits `don't` at its apostrophe.
    (" &apos;t ", "'t "),
    (" 't ", "'t "),
    (" ' t ", "'t "),
    ("&apos;", "'"),
    ("&quot;", "\""),
    ("&amp;", "&"),
    ("&lt;", "<"),
    ("&gt;", ">"),
    ("&#91;", "["),
    ("&#93;", "]"),
    ("&#124;", "|"),
];

/// Each stretch of a text with what it stands for. No stretch grows.
fn steps(text: &str) -> impl Iterator<Item = (Span, &str)> {
    let is_sentence_piece =
        text.as_bytes().windows(WORD_START.len()).any(|bytes| bytes == WORD_START.as_bytes());
    let mut at = 0;
    core::iter::from_fn(move || {
        let rest = text.get(at..)?;
        let first = rest.get(..rest.chars().next()?.len_utf8())?;
        let joined = |&(from, to): &(&str, &'static str)| match (
            from.strip_suffix(' '),
            to.strip_suffix(' '),
        ) {
            // The space after a `'t` is only its end, and belongs to the next step.
            (Some(from), Some(to)) => {
                let after = rest.strip_prefix(from)?;
                (after.is_empty() || after.starts_with(' ')).then_some((from.len(), to))
            }
            _ => rest.starts_with(from).then_some((from.len(), to)),
        };
        let (length, meaning) = match first {
            " " if is_sentence_piece => (1, ""),
            WORD_START => (first.len(), " "),
            " " | "@" | "&" => JOINS.iter().find_map(joined).unwrap_or((1, first)),
            _ => (first.len(), first),
        };
        at += length;
        Some((Span::new(at - length, at), meaning))
    })
}

fn has_pieces(text: &str) -> bool {
    // One pass that the compiler vectorizes clears nearly all plain text.
    let pairs = text.bytes().zip(text.bytes().skip(1));
    let is_suspect = pairs.fold(false, |found, (a, b)| {
        found | (a == b'@') | (a == b'&') | (a == 0xE2) & (b == 0x96) | (a == b' ') & (b == b'\'')
    });
    is_suspect && steps(text).any(|(span, meaning)| span.len() != meaning.len())
}

/// Joins a text's pieces in `buffer`, and returns their length; or `None` for a text with no pieces.
pub(super) fn join(text: &str, buffer: &mut [u8]) -> Result<Option<usize>> {
    if !has_pieces(text) {
        return Ok(None);
    }
    let too_long =
        Error::PastLimit { what: "bytes in a text of subword pieces", limit: MAX_JOINED_BYTES };
    let room = buffer.get_mut(..text.len()).ok_or(too_long)?;
    let bytes = steps(text).flat_map(|(_, meaning)| meaning.bytes());
    Ok(Some(room.iter_mut().zip(bytes).map(|(slot, byte)| *slot = byte).count()))
}

/// The place in `text` of a span of its joined form.
pub(super) fn in_original(text: &str, joined: Span) -> Span {
    let (mut at, mut found) = (0, None);
    for (span, meaning) in steps(text) {
        if at >= joined.end {
            break;
        }
        at += meaning.len();
        if at > joined.start && !meaning.is_empty() {
            found.get_or_insert(span).end = span.end;
        }
    }
    // A step can begin with the space that it removes.
    let found = found.unwrap_or_default();
    Span::new(found.start + usize::from(text.as_bytes().get(found.start) == Some(&b' ')), found.end)
}

/// The tokens that a span of bytes touches, counted from 0, in a text whose tokens spaces divide.
pub fn token_positions(text: &str, span: Span) -> Span {
    let opened_before =
        |at: usize| text.get(..at).map_or(0, |before| before.split_ascii_whitespace().count());
    let first =
        text.get(span.range()).and_then(|words| words.chars().next()).map_or(0, char::len_utf8);
    Span::new(opened_before(span.start + first).saturating_sub(1), opened_before(span.end))
}
