//! Parts of speech.

use crate::Result;
use crate::error::check;
use crate::format::Reader;
use crate::slices::Lenient;
use crate::tagger::{Engine, Tagger};
use crate::text::Token;

#[derive(Clone, Debug)]
pub(crate) struct TagStage<'a> {
    /// The tags, with a space between each two.
    pub names: &'a str,
    /// Each tag's number in a coarser set.
    pub coarse: &'a [u8],
    pub tagger: Tagger<'a>,
}

impl<'a> TagStage<'a> {
    pub fn read(reader: &mut Reader<'a>) -> Result<Self> {
        let (names, coarse): (&str, &[u8]) = reader.value("tag set")?;
        let tagger = Tagger::read(reader, coarse.len())?;
        check(
            names.split_ascii_whitespace().count() == coarse.len() && !tagger.needs_tags(),
            "tag set",
        )?;
        Ok(Self { names, coarse, tagger })
    }

    pub fn run(&self, text: &[u8], tokens: &mut [Token], engine: &mut Engine) {
        let logits = self.tagger.run(text, tokens, engine);
        for (token, logits) in tokens.iter_mut().zip(logits.iter()) {
            let best = (0..logits.len())
                .max_by(|&a, &b| logits.item(a).total_cmp(&logits.item(b)))
                .unwrap_or(0);
            (token.tag, token.coarse_tag) = (best as u8, self.coarse.item(best));
        }
    }

    pub fn name(&self, token: &Token) -> &'a str {
        self.names.split_ascii_whitespace().nth(token.tag.into()).unwrap_or_default()
    }
}
