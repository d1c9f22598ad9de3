//! Offsets as other languages count them.

use crate::Span;
use crate::slices::Lenient;

/// What an offset counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Unit {
    /// Bytes of UTF-8, as Rust, C and Go count.
    #[default]
    Bytes,
    /// Unicode code points, as Python counts.
    Chars,
    /// UTF-16 code units, as Java, C# and JavaScript count.
    Utf16,
}

/// A name that is not a [`Unit`]'s.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the units are bytes, chars and utf16")]
pub struct UnknownUnit;

impl core::str::FromStr for Unit {
    type Err = UnknownUnit;

    fn from_str(name: &str) -> Result<Self, UnknownUnit> {
        match name {
            "bytes" => Ok(Self::Bytes),
            "chars" => Ok(Self::Chars),
            "utf16" => Ok(Self::Utf16),
            _ => Err(UnknownUnit),
        }
    }
}

impl Unit {
    /// What a byte of UTF-8 adds to a count. A character counts at its first byte.
    fn weight(self, byte: u8) -> usize {
        match self {
            Self::Bytes => 1,
            Self::Chars => usize::from(!is_continuation(byte)),
            Self::Utf16 => usize::from(!is_continuation(byte)) + usize::from(byte >= 0xF0),
        }
    }

    fn count(self, bytes: &[u8]) -> usize {
        match self {
            Self::Bytes => bytes.len(),
            _ => bytes.iter().map(|&byte| self.weight(byte)).sum(),
        }
    }
}

pub(crate) fn is_continuation(byte: u8) -> bool {
    byte & 0xC0 == 0x80
}

/// Converts between byte offsets and another unit. It walks from the last offset asked for, so
/// offsets that come roughly in order cost one pass over the text.
#[derive(Clone, Debug)]
pub struct Offsets<'a> {
    text: &'a [u8],
    unit: Unit,
    byte: usize,
    counted: usize,
}

impl<'a> Offsets<'a> {
    /// Starts at the beginning of a UTF-8 text.
    pub fn new(text: &'a [u8], unit: Unit) -> Self {
        Self::resume(text, unit, 0, 0)
    }

    /// Starts at a byte whose offset in `unit` is known to be `counted`.
    pub fn resume(text: &'a [u8], unit: Unit, byte: usize, counted: usize) -> Self {
        Self { text, unit, byte: byte.min(text.len()), counted }
    }

    /// A byte offset in the other unit.
    pub fn offset_in_unit(&mut self, byte: usize) -> usize {
        let byte = byte.min(self.text.len());
        self.counted = if byte >= self.byte {
            self.counted.saturating_add(self.unit.count(self.text.part(self.byte..byte)))
        } else {
            self.counted.saturating_sub(self.unit.count(self.text.part(byte..self.byte)))
        };
        self.byte = byte;
        self.counted
    }

    /// A span of bytes in the other unit.
    pub fn in_unit(&mut self, span: Span) -> Span {
        Span::new(self.offset_in_unit(span.start), self.offset_in_unit(span.end))
    }

    /// A span of the other unit in bytes, unless it is reversed, out of range or inside a character.
    pub fn in_bytes(&mut self, span: Span) -> Option<Span> {
        let found = Span::new(self.offset_in_bytes(span.start)?, self.offset_in_bytes(span.end)?);
        (found.start <= found.end).then_some(found)
    }

    fn offset_in_bytes(&mut self, wanted: usize) -> Option<usize> {
        // No unit counts more than one for a byte on average, so these jumps close in quickly.
        while self.counted > wanted && self.byte > 0 {
            self.offset_in_unit(self.byte.saturating_sub(self.counted - wanted));
        }
        while self.byte < self.text.len()
            && (self.counted < wanted || is_continuation(self.text.item(self.byte)))
        {
            self.offset_in_unit(self.byte + (wanted.saturating_sub(self.counted) / 2).max(1));
        }
        (self.counted == wanted).then_some(self.byte)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "aé€😀b😀";

    #[test]
    fn converts_both_ways_in_any_order() {
        let bytes = [0, 1, 3, 6, 10, 11, 15];
        for (unit, counted) in [
            (Unit::Bytes, bytes),
            (Unit::Chars, [0, 1, 2, 3, 4, 5, 6]),
            (Unit::Utf16, [0, 1, 2, 3, 5, 6, 8]),
        ] {
            let mut offsets = Offsets::new(TEXT.as_bytes(), unit);
            for (start, end) in
                (0..7).rev().flat_map(|start| (start..7).map(move |end| (start, end)))
            {
                let (in_bytes, in_unit) =
                    (Span::new(bytes[start], bytes[end]), Span::new(counted[start], counted[end]));
                assert_eq!(offsets.in_unit(in_bytes), in_unit);
                assert_eq!(offsets.in_bytes(in_unit), Some(in_bytes));
            }
        }
    }

    #[test]
    fn refuses_spans_that_do_not_fit() {
        let in_bytes =
            |unit, start, end| Offsets::new(TEXT.as_bytes(), unit).in_bytes(Span::new(start, end));
        assert_eq!(in_bytes(Unit::Bytes, 0, 2), None);
        assert_eq!(in_bytes(Unit::Utf16, 0, 4), None);
        assert_eq!(in_bytes(Unit::Chars, 0, 7), None);
        assert_eq!(in_bytes(Unit::Chars, 0, usize::MAX), None);
        assert_eq!(in_bytes(Unit::Chars, 2, 1), None);
    }
}
