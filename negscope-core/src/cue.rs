//! Which of the lexicon's candidates are cues.

use core::cmp::Reverse;

use crate::arena::Arena;
use crate::lexicon::{Candidate, CueClass, Doubt};
use crate::nn::activation::probability;
use crate::slices::Lenient;
use crate::tagger::Engine;
use crate::text::Token;
use crate::{Key, Model, Options};

/// The classifier gives each token a logit for being in a cue of each class.
pub(crate) const LABELS: usize = CueClass::ALL.len();

/// A candidate that was accepted.
pub(crate) struct Cue {
    pub candidate: Candidate,
    pub confidence: f32,
}

/// A walk over one run of tokens, from cue to cue.
pub(crate) struct CueFinder<'a> {
    next: usize,
    /// Nonzero for a token that closes a split cue, and so opens none.
    claimed: &'a mut [u8],
    logits: &'a mut [[f32; LABELS]],
    /// The classifier runs when the first doubtful candidate needs it.
    has_logits: bool,
}

impl<'a> CueFinder<'a> {
    pub fn carve(arena: &mut Arena<'a>, tokens: usize) -> Self {
        Self { next: 0, claimed: arena.take(tokens), logits: arena.take(tokens), has_logits: false }
    }

    pub fn restart(&mut self, tokens: usize) {
        (self.next, self.has_logits) = (0, false);
        self.claimed.part_mut(..tokens).fill(0);
    }

    /// The next cue of a class that is asked for. Cues of other classes still hide what they cover, which is
    /// how `not only` silences `not`.
    pub fn next(
        &mut self,
        model: &Model,
        text: &[u8],
        tokens: &[Token],
        options: Options,
        engine: &mut Engine,
    ) -> Option<Cue> {
        loop {
            let at = self.next
                + tokens.get(self.next..)?.iter().position(|token| {
                    model
                        .lexicon
                        .may_open(token.key, text.get(token.span.range()).unwrap_or_default())
                })?;
            self.next = at + 1;
            if self.claimed.item(at) == 0
                && let Some(cue) = self.best_at(model, text, tokens, at, options, engine)
            {
                self.next = cue.candidate.opening.end;
                if let Some(closing) = cue.candidate.closing {
                    self.claimed.put(closing, 1);
                }
                if options.classes.contains(cue.candidate.class) {
                    return Some(cue);
                }
            }
        }
    }

    /// The longest candidate that holds and, of equally long ones, the likeliest and then the closest.
    fn best_at(
        &mut self,
        model: &Model,
        text: &[u8],
        tokens: &[Token],
        at: usize,
        options: Options,
        engine: &mut Engine,
    ) -> Option<Cue> {
        let rank = |cue: &Cue| {
            (cue.candidate.tokens().count(), cue.confidence, Reverse(cue.candidate.closing))
        };
        let mut best: Option<Cue> = None;
        model.lexicon.candidates(text, tokens, at, model.text.reach(), |candidate| {
            let is_taken = options.accept_doubtful
                && candidate.spans.item(0).len() >= tokens.item(at).span.len();
            let confidence = if is_taken {
                1.0
            } else {
                self.confidence(model, text, tokens, &candidate, engine)
            };
            let cue = Cue { confidence, candidate };
            if cue.confidence > 0.5 && best.as_ref().is_none_or(|best| rank(&cue) > rank(best)) {
                best = Some(cue);
            }
        });
        best
    }

    /// A model with no classifier accepts every candidate: a dropped negation is the worse mistake.
    fn confidence(
        &mut self,
        model: &Model,
        text: &[u8],
        tokens: &[Token],
        candidate: &Candidate,
        engine: &mut Engine,
    ) -> f32 {
        let Some(classifier) = model.cues.as_ref().filter(|_| candidate.is_in_doubt(tokens)) else {
            return 1.0;
        };
        if !core::mem::replace(&mut self.has_logits, true) {
            for (kept, logits) in
                self.logits.iter_mut().zip(classifier.run(text, tokens, engine).iter())
            {
                *kept = logits.first_chunk().copied().unwrap_or_default();
            }
        }
        let weakest = candidate
            .tokens()
            .map(|at| self.logits.item(at).item(candidate.class as usize))
            .fold(f32::MAX, f32::min);
        probability(weakest)
    }
}

impl Candidate {
    /// Whether the classifier decides this candidate, in the sentence where it was found.
    pub fn is_in_doubt(&self, tokens: &[Token]) -> bool {
        match self.doubt {
            Doubt::Never => false,
            Doubt::InQuestions => {
                let question_mark = Key::of("?");
                tokens.iter().skip(self.opening.end).any(|token| token.key == question_mark)
            }
            Doubt::Always => true,
        }
    }
}
