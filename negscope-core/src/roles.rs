//! A verb's semantic roles, as PropBank labels them.

use core::ops::Range;

use crate::arena::Arena;
use crate::error::check;
use crate::format::Reader;
use crate::slices::Lenient;
use crate::tagger::Tagger;
use crate::text::span_of;
use crate::{Error, Label, Labelled, Result, Sentence, Span, Workspace};

/// The most roles that a model can know.
pub const MAX_ROLES: usize = 32;
/// The network's label for a word in no role.
pub const OUTSIDE: usize = 0;

/// The network's label for the first word of a role. The next label is for its other words.
pub const fn opening(role: usize) -> usize {
    1 + 2 * role
}

#[derive(Clone, Debug)]
pub(crate) struct RoleStage<'a> {
    /// The roles, with a space between each two.
    pub names: &'a str,
    pub tagger: Tagger<'a>,
}

impl<'a> RoleStage<'a> {
    pub fn read(reader: &mut Reader<'a>) -> Result<Self> {
        let names: &str = reader.value("roles")?;
        let count = names.split_ascii_whitespace().count();
        check(count <= MAX_ROLES, "roles")?;
        Ok(Self { names, tagger: Tagger::read(reader, opening(count))? })
    }
}

/// For each token, what Viterbi's algorithm needs to retrace its steps.
pub struct RoleDecoder<'a> {
    /// The best label of the token before, and in the end the token's own.
    labels: &'a mut [u8],
    /// Bit `n` is set if the best way into role `n`'s later words is from one of them.
    stays: &'a mut [u32],
}

impl<'a> RoleDecoder<'a> {
    /// A decoder for as many tokens as each buffer has items.
    pub fn new(labels: &'a mut [u8], stays: &'a mut [u32]) -> Self {
        Self { labels, stays }
    }

    pub(crate) fn carve(arena: &mut Arena<'a>, tokens: usize) -> Self {
        Self::new(arena.take(tokens), arena.take(tokens))
    }

    /// From each token's logits, each role's number and tokens.
    pub fn decode<'l>(
        &mut self,
        logits: impl ExactSizeIterator<Item = &'l [f32]>,
        verb: usize,
    ) -> impl Iterator<Item = (usize, Range<usize>)> {
        let labels = self.label(logits, verb);
        labels.iter().enumerate().filter(|(_, label)| *label % 2 == 1).map(|(at, &label)| {
            let later_words =
                labels.iter().skip(at + 1).take_while(|&&next| next == label + 1).count();
            (usize::from(label / 2), at..at + 1 + later_words)
        })
    }

    /// The likeliest labels in which every role has a first word, and none covers the verb.
    fn label<'l>(
        &mut self,
        logits: impl ExactSizeIterator<Item = &'l [f32]>,
        verb: usize,
    ) -> &[u8] {
        let count = logits.len();
        let best_of = |scores: &[f32]| {
            (0..).zip(scores).fold((0, f32::MIN), |best, (label, &score)| {
                if score > best.1 { (label, score) } else { best }
            })
        };
        let mut scores = [f32::MIN; opening(MAX_ROLES)];
        scores[OUTSIDE] = 0.0;
        let trail = self.labels.iter_mut().zip(&mut *self.stays);
        for (at, (logits, (best_before, stays))) in logits.zip(trail).enumerate() {
            let best;
            ((*best_before, best), *stays) = (best_of(&scores), 0);
            let [outside, roles @ ..] = &mut scores;
            let [outside_logit, role_logits @ ..] = logits else { break };
            *outside = best + outside_logit;
            let roles = roles.as_chunks_mut().0.iter_mut().zip(role_logits.as_chunks().0);
            for (role, (scores @ &mut [first, later], [first_logit, later_logit])) in
                roles.enumerate()
            {
                *stays |= u32::from(later > first) << role;
                *scores = [best + first_logit, first.max(later) + later_logit];
                if at == verb {
                    *scores = [f32::MIN; 2];
                }
            }
        }
        let mut label = best_of(&scores).0;
        for (slot, stays) in self.labels.iter_mut().zip(&*self.stays).take(count).rev() {
            let best_before = core::mem::replace(slot, label);
            let is_later_word = label > 0 && label % 2 == 0;
            label = if is_later_word {
                label - u8::from(stays >> (label / 2 - 1) & 1 == 0)
            } else {
                best_before
            };
        }
        self.labels.get(..count).unwrap_or_default()
    }
}

impl Workspace<'_> {
    /// Gives each role of the verb at `verb`, one of the sentence's tokens, to `each`, in order.
    ///
    /// # Errors
    ///
    /// The model has no role labeller, or `verb` is not on a token.
    pub fn roles(
        &mut self,
        sentence: Sentence,
        verb: Span,
        mut each: impl FnMut(Labelled),
    ) -> Result<()> {
        let at = self.fill_around(sentence, &[verb])?;
        self.roles_in_segment(sentence.text, at, |label, _, span| each(Labelled { span, label }))
    }

    /// Gives each role of the segment's token `verb` to `each`, with its tokens and its bytes.
    pub(crate) fn roles_in_segment(
        &mut self,
        text: &[u8],
        verb: usize,
        mut each: impl FnMut(Label, Range<usize>, Span),
    ) -> Result<()> {
        let stage = self.model.roles.as_ref().ok_or(Error::MissingStage("role"))?;
        self.add_tags(text);
        let (tokens, reach) = (self.segment.tokens(), self.model.text.reach());
        let span = tokens.get(verb).ok_or(Error::BadCue)?.span;
        let window = self.scopes.only_window(text, tokens, verb, &[span], reach);
        let first = verb.saturating_sub(reach);
        let logits = stage.tagger.run(text, window, &mut self.engine);
        for (role, words) in self.roles.decode(logits.iter(), verb - first) {
            let words = first + words.start..first + words.end;
            let name = stage.names.split_ascii_whitespace().nth(role);
            each(Label::new(name.unwrap_or_default()), words.clone(), span_of(tokens.part(words)));
        }
        Ok(())
    }
}
