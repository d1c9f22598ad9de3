//! Runs a model over passages, and scores it.

use negscope_core::text::TextRules;
use negscope_core::{Negations, Options, Result, Sentence, Span, Workspace};

use crate::measures::{Counts, Scores};
use crate::{Negation, Passage, Reading, Token};

/// What a model is asked for, and what it is given.
#[derive(Clone, Copy, Debug, Default)]
pub struct Task {
    /// The classes of cue, and whether scopes are wanted.
    pub options: Options,
    /// Keep the passage's cues, and predict only their scopes and events.
    pub gold_cues: bool,
    /// Add what each negated verb implies.
    pub interpret: bool,
}

impl Task {
    /// Negations, with the corpus's cues.
    pub fn with_gold_cues() -> Self {
        Self { gold_cues: true, ..Self::default() }
    }

    /// The passage's own negations of the classes asked for.
    pub fn gold(&self, passage: &Passage) -> Vec<Negation> {
        passage
            .negations
            .iter()
            .filter(|negation| self.options.classes.contains(negation.class))
            .cloned()
            .collect()
    }

    /// The model's negations for a passage, on the passage's own tokens if it has any.
    pub fn predict(&self, workspace: &mut Workspace, passage: &Passage) -> Result<Vec<Negation>> {
        if self.gold_cues {
            return self.scopes_of_gold_cues(workspace, passage);
        }
        let tokens = passage.token_spans();
        let negations = match &tokens {
            Some(tokens) => {
                workspace.tag_sentence(Sentence::new(&passage.text, tokens)?, self.options)?
            }
            None => workspace.tag(&passage.text, self.options)?,
        };
        self.collect(negations)
    }

    /// Copies out every negation that is left, with its reading if that is wanted.
    pub fn collect(&self, mut negations: Negations) -> Result<Vec<Negation>> {
        let mut found = Vec::new();
        while let Some(mut negation) = negations.next().map(Negation::from) {
            if self.interpret {
                negation.reading = Reading::collect(|buffer| negations.interpret(buffer))?;
            }
            found.push(negation);
        }
        Ok(found)
    }

    fn scopes_of_gold_cues(
        &self,
        workspace: &mut Workspace,
        passage: &Passage,
    ) -> Result<Vec<Negation>> {
        let sentences = passage.sentences(workspace.model().text_rules());
        let checked: Vec<Sentence> = sentences
            .iter()
            .map(|tokens| Sentence::new(&passage.text, tokens))
            .collect::<Result<_>>()?;
        let resolve = |gold: Negation| {
            let sentence =
                checked.get(gold.sentence_among(&sentences)).ok_or(negscope_core::Error::BadCue)?;
            Ok(Negation { class: gold.class, ..workspace.scope_of(*sentence, &gold.cue)?.into() })
        };
        self.gold(passage).into_iter().map(resolve).collect()
    }

    /// The *SEM measures of a model on a corpus.
    pub fn score(&self, workspace: &mut Workspace, passages: &[Passage]) -> Result<Scores> {
        let mut scores = Scores::default();
        for passage in passages {
            let tokens = passage.scoring_tokens(workspace.model().text_rules());
            scores.add(
                &passage.text,
                &tokens,
                &self.gold(passage),
                &self.predict(workspace, passage)?,
            );
        }
        Ok(scores)
    }
}

/// Counts the corpus's tagged tokens, and those to which the model gives the same part of speech.
pub fn tag_accuracy(workspace: &mut Workspace, passages: &[Passage]) -> Result<Counts> {
    let mut counts = Counts::default();
    for passage in passages {
        let mut gold = passage.tokens.iter().flatten().map(|token| token.tag.as_deref());
        workspace.parts_of_speech(
            Sentence::new(&passage.text, &passage.token_spans().unwrap_or_default())?,
            |found| {
                if let Some(wanted) = gold.next().flatten() {
                    counts.record(true, true, wanted == found);
                }
            },
        )?;
    }
    Ok(counts)
}

/// The tokens of each sentence of a text. No sentence is empty.
pub fn sentences(text: &str, rules: &TextRules) -> Vec<Vec<Span>> {
    let mut sentences: Vec<Vec<Span>> = Vec::new();
    for (token, opens_sentence) in rules.tokens(text) {
        match sentences.last_mut() {
            Some(sentence) if !opens_sentence => sentence.push(token.span),
            _ => sentences.push(vec![token.span]),
        }
    }
    sentences
}

impl Passage {
    /// The tokens of each sentence: the corpus's own, or else those that `rules` finds.
    pub fn sentences(&self, rules: &TextRules) -> Vec<Vec<Span>> {
        self.token_spans().map_or_else(|| sentences(&self.text, rules), |tokens| vec![tokens])
    }

    /// The tokens that the measures count: the corpus's own, or else those that `rules` finds.
    pub fn scoring_tokens(&self, rules: &TextRules) -> Vec<Token> {
        let found = || {
            rules
                .tokens(&self.text)
                .map(|(token, _)| Token { span: token.span, tag: None })
                .collect()
        };
        self.tokens.clone().unwrap_or_else(found)
    }
}

impl Negation {
    /// The position of the sentence in which the cue opens.
    pub fn sentence_among(&self, sentences: &[Vec<Span>]) -> usize {
        let start = self.cue.first().map_or(0, |cue| cue.start);
        sentences.partition_point(|tokens| tokens.last().is_none_or(|last| last.end <= start))
    }
}

impl From<negscope_core::Negation<'_>> for Negation {
    fn from(found: negscope_core::Negation) -> Self {
        Self {
            cue: found.cue.into(),
            scope: found.scope.into(),
            event: found.event.into(),
            confidence: Some(found.confidence),
            class: found.class,
            sentence: Some(found.sentence),
            reading: None,
        }
    }
}
