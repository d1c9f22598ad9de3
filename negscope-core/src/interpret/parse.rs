//! A caller's own analysis of a sentence, in place of the model's.

use heapless::Vec;

use super::verb::VerbGroup;
use super::{Analysis, Features, MAX_ARGUMENTS, Reading, features};
use crate::english::{Word, Words};
use crate::text::check_spans;
use crate::{Error, Labelled, Result, Span, Workspace};

/// One negated verb of a sentence, as a parser gives it. Spans count bytes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Parse<'a> {
    /// The sentence's tokens in order, split as the Penn Treebank splits them, with its tags.
    pub words: &'a [Labelled],
    /// The tree's phrases, each before those inside it. With none, they are guessed from the roles.
    pub phrases: &'a [Labelled],
    /// The verb's PropBank roles in order, `V` and `ARGM-NEG` among them.
    pub roles: &'a [Labelled],
}

impl Workspace<'_> {
    /// Interprets a negated verb from the caller's own tokens, tags, tree and roles. No network runs.
    ///
    /// # Errors
    ///
    /// The model cannot interpret, a word or role is out of place, `V` or `ARGM-NEG` is missing, or
    /// `buffer` is too small for the sentences.
    pub fn interpret<'b>(
        &mut self,
        text: &str,
        parse: Parse,
        buffer: &'b mut [u8],
    ) -> Result<Reading<'b>> {
        let analysis = self.analyse_parse(text.as_bytes(), parse)?;
        self.read(text.as_bytes(), &analysis, parse.phrases, buffer)
    }

    /// Gives `each` every role and the verb, with the features that would score it. Trainers take theirs from here.
    ///
    /// # Errors
    ///
    /// As for [`Self::interpret`], though the model needs no regressor.
    pub fn interpretation_features(
        &mut self,
        text: &str,
        parse: Parse,
        mut each: impl FnMut(Labelled, Features),
    ) -> Result<()> {
        let analysis = self.analyse_parse(text.as_bytes(), parse)?;
        analysis.with_clause(
            self.model,
            text.as_bytes(),
            self.interpreter.words,
            parse.phrases,
            |clause, tree| {
                for denied in clause.arguments.iter().cloned().chain([clause.verb_as_role()]) {
                    each(
                        Labelled { span: clause.words.span(&denied.words), label: denied.role },
                        features::of(clause, tree, &denied),
                    );
                }
                Ok(())
            },
        )
    }

    fn analyse_parse(&mut self, text: &[u8], parse: Parse) -> Result<Analysis> {
        check_spans(text, parse.words.iter().map(|word| word.span), "word")?;
        check_spans(text, parse.roles.iter().map(|role| role.span), "role")?;
        if parse.roles.len() > MAX_ARGUMENTS {
            return Err(Error::PastLimit { what: "roles for one verb", limit: MAX_ARGUMENTS });
        }
        let named = |name| {
            parse.roles.iter().find(|role| role.label.as_str() == name).ok_or(Error::NoNegatedVerb)
        };
        let (verb, mark) = (named("V")?.span, named("ARGM-NEG")?.span);

        // Of a very long sentence, the part around the verb is read.
        let buffer = &mut *self.interpreter.words;
        let surplus = parse.words.len().saturating_sub(buffer.len());
        let at = parse.words.partition_point(|word| word.span.end <= verb.start);
        let near = parse.words.iter().skip(at.saturating_sub(buffer.len() / 2).min(surplus));
        let count = buffer
            .iter_mut()
            .zip(near)
            .map(|(slot, word)| *slot = Word::new(text, word.span, word.label))
            .count();
        let words = Words(buffer.get(..count).filter(|_| count > 0).ok_or(
            match self.model.dictionary {
                Some(_) => Error::NoNegatedVerb,
                None => Error::MissingStage("dictionary"),
            },
        )?);
        let positions = |span: Span| {
            words.0.partition_point(|word| word.span.end <= span.start)
                ..words.0.partition_point(|word| word.span.start < span.end)
        };
        let (verb, mark) = (positions(verb), positions(mark));
        if verb.is_empty() || mark.is_empty() || mark.contains(&verb.start) {
            return Err(Error::NoNegatedVerb);
        }
        let mut analysis = Analysis {
            words: count,
            verb: VerbGroup::with_verb(words, mark, verb.start),
            arguments: Vec::new(),
        };
        parse.roles.iter().for_each(|role| analysis.add(role.label, positions(role.span)));
        Ok(analysis)
    }
}
