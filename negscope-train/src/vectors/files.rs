//! GloVe and word2vec files.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use negscope_core::Key;

pub fn read(path: &Path) -> Result<Vec<(Key, Vec<f32>)>> {
    let vectors = if path.extension().is_some_and(|extension| extension == "bin") {
        std::fs::read(path)
            .map_err(Into::into)
            .and_then(|bytes| binary(&bytes).context("it is not in word2vec's binary form"))
    } else {
        text(&negscope_corpus::files::read(path)?)
    };
    vectors.with_context(|| format!("cannot read the vectors in {}", path.display()))
}

/// word2vec's first line: the number of words, and of values in a vector.
fn header(line: &str) -> Option<(usize, usize)> {
    let (words, width) = line.trim().split_once(' ')?;
    Some((words.parse().ok()?, width.parse().ok()?))
}

/// A word and its values on each line, after word2vec's header if there is one.
fn text(file: &str) -> Result<Vec<(Key, Vec<f32>)>> {
    let mut lines = (1..).zip(file.lines()).filter(|(_, line)| !line.trim().is_empty()).peekable();
    lines.next_if(|(_, line): &(usize, _)| header(line).is_some());
    let width = lines.peek().map_or(0, |(_, line)| line.split_ascii_whitespace().count() - 1);
    let entry = |(number, line): (usize, &str)| {
        // Some GloVe words hold spaces, so the values are counted from the end.
        let cells: Vec<&str> = line.split_ascii_whitespace().collect();
        let (word, values) = cells.split_at(cells.len().saturating_sub(width));
        let vector: Vec<f32> = values
            .iter()
            .filter_map(|value| value.parse().ok())
            .filter(|value: &f32| value.is_finite())
            .collect();
        ensure!(
            width > 0 && !word.is_empty() && vector.len() == width,
            "line {number} is not a word and {width} numbers"
        );
        Ok((Key::of(word.join(" ")), vector))
    };
    lines.map(entry).collect()
}

/// After the header, each word, a space, and its values as little-endian floats.
fn binary(file: &[u8]) -> Option<Vec<(Key, Vec<f32>)>> {
    let (first_line, mut rest) = file.split_at(file.iter().position(|&byte| byte == b'\n')?);
    let (words, width) = header(str::from_utf8(first_line).ok()?)?;
    let entry = |_| {
        let (word, after) = rest.split_at(rest.iter().position(|&byte| byte == b' ')?);
        let values;
        (values, rest) = after[1..].split_at_checked(width.checked_mul(4)?)?;
        Some((
            Key::of(word.trim_ascii()),
            values.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect(),
        ))
    };
    (0..words).map(entry).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn all_three_forms_give_the_same_vectors() {
        let expected = vec![(Key::of("not"), vec![1.0, -0.5]), (Key::of("sé"), vec![0.25, 2.0])];
        assert_eq!(text("not 1 -0.5\r\nsé 0.25 2\n").unwrap(), expected);
        assert_eq!(text("2 2\nnot 1 -0.5 \nsé 0.25 2 ").unwrap(), expected);
        let floats = |values: [f32; 2]| values.map(f32::to_le_bytes).concat();
        let file =
            [b"2 2\nnot ".to_vec(), floats([1.0, -0.5]), "\nsé ".into(), floats([0.25, 2.0])]
                .concat();
        assert_eq!(binary(&file).unwrap(), expected);
        assert_eq!(binary(&file[..file.len() - 1]), None);
    }

    #[test]
    fn a_short_line_is_named() {
        assert_eq!(
            text("a 1 2\nb 1\n").unwrap_err().to_string(),
            "line 2 is not a word and 2 numbers"
        );
    }
}
