//! One text's negations, each with the word that it negates.

use bytemuck::{Pod, Zeroable};

use super::heads::Reader;
use super::vocabulary::{Part, part, spelling, stem};
use crate::arena::Arena;
use crate::dictionary::Dictionary;
use crate::text::Tokens;
use crate::{CueClass, Cursor, Error, Options, Result, Span, Workspace};

/// The most tokens in a text that is compared, if either text has a negation.
pub const MAX_TOKENS: usize = 4096;
/// The most negations in such a text.
pub const MAX_NEGATIONS: usize = 256;
/// Stands for no position.
pub(super) const NOWHERE: usize = usize::MAX;

pub(super) const CLASSES: [CueClass; 2] = [CueClass::Negation, CueClass::Implicit];

fn options() -> Options {
    // The classifier might accept a word in one text, and not in the other.
    Options { accept_doubtful: true, ..Options::default() }.with_classes(CLASSES)
}

/// A token, as far as a comparison cares.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Term {
    pub span: Span,
    /// Of an affixed cue, its root's.
    pub stem: u32,
    /// The number of its phrase. Stops, commas and conjunctions divide phrases.
    pub phrase: u16,
    pub part: u8,
    /// Nonzero if a negation has this term as its head.
    pub is_head: u8,
}

impl Term {
    pub fn is(&self, part: Part) -> bool {
        self.part == part as u8
    }
}

/// How plainly a cue negates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Force {
    /// A word such as `not` or `without`.
    Plain,
    /// `not all` or `not always`.
    Partial,
    /// A verb that negates a clause, such as `failed to`.
    Implied,
    /// An affix, or a word such as `lack`. Often a positive word says the same.
    Lexical,
    /// A word such as `reject` or `rather than`, or a `no` that only answers.
    Faint,
    /// Two negations that cancel. With an affix they may still stand for one, as in `not illegal`
    /// and `not a crime`.
    Cancelled,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Denial {
    pub cue: Span,
    /// The scope, with any further spans joined to the last. All are empty until the network is asked.
    pub scope: [Span; 4],
    /// Where tagging finds this negation again.
    pub cursor: [usize; 2],
    /// The position of the negated term.
    pub head: usize,
    /// The position of the next term of content, which stands in for a head that was reworded.
    pub second: usize,
    pub force: usize,
    /// Nonzero if the cue stands before `think` or `want`, and belongs after it.
    pub is_raised: u16,
    /// Nonzero for `not` and `n't`.
    pub is_verbal: u16,
    /// Nonzero for `not to`, which leaves the verb before it affirmed.
    pub is_infinitive: u32,
    /// Where the other text has that term with no negation of its own.
    pub echo: usize,
    /// The same for the second term.
    pub second_echo: usize,
    /// The most words that its phrase shares with a phrase of the other text that negates nothing.
    pub shared_with_affirmed: usize,
    /// The negation of the other text that stands for this one, or to which it moved.
    pub partner: usize,
    /// How sure it is that the other text gets this negation wrong.
    pub severity: f32,
    /// Nonzero for a cancelled affix.
    pub may_stand_alone: u16,
    /// Nonzero once the other text is known to account for it.
    pub is_settled: u16,
}

impl Denial {
    pub fn force(&self) -> Force {
        use Force::*;
        [Plain, Partial, Implied, Lexical, Faint].get(self.force).copied().unwrap_or(Cancelled)
    }
}

#[derive(Default)]
pub(super) struct Profile<'a> {
    term_buffer: &'a mut [Term],
    denial_buffer: &'a mut [Denial],
    /// `None` until the terms are needed.
    term_count: Option<usize>,
    denial_count: usize,
}

impl<'a> Profile<'a> {
    pub fn carve(arena: &mut Arena<'a>, is_needed: bool) -> Self {
        let room = |limit| if is_needed { limit } else { 0 };
        Self {
            term_buffer: arena.take(room(MAX_TOKENS)),
            denial_buffer: arena.take(room(MAX_NEGATIONS)),
            ..Self::default()
        }
    }

    pub fn terms(&self) -> &[Term] {
        self.term_buffer.get(..self.term_count.unwrap_or(0)).unwrap_or_default()
    }

    pub fn denials(&self) -> &[Denial] {
        self.denial_buffer.get(..self.denial_count).unwrap_or_default()
    }

    pub fn denials_mut(&mut self) -> &mut [Denial] {
        self.denial_buffer.get_mut(..self.denial_count).unwrap_or_default()
    }

    /// The terms of each phrase.
    pub fn phrases(&self) -> impl Iterator<Item = &[Term]> {
        let mut rest = self.terms();
        core::iter::from_fn(move || {
            let phrase = rest.first()?.phrase;
            rest.split_off(..rest.partition_point(|term| term.phrase == phrase))
        })
    }

    /// The terms of the phrase in which a negation's cue stands.
    pub fn phrase_of(&self, denial: &Denial) -> &[Term] {
        let terms = self.terms();
        let Some(cue) = terms.get(terms.partition_point(|term| term.span.end <= denial.cue.start))
        else {
            return &[];
        };
        terms
            .get(
                terms.partition_point(|term| term.phrase < cue.phrase)
                    ..terms.partition_point(|term| term.phrase <= cue.phrase),
            )
            .unwrap_or_default()
    }

    pub fn head(&self, denial: &Denial) -> Option<&Term> {
        self.terms().get(denial.head)
    }

    /// Begins with a new text, and finds its cues.
    pub fn find_cues(&mut self, workspace: &mut Workspace, text: &[u8]) -> Result<()> {
        (self.term_count, self.denial_count) = (None, 0);
        let mut negations =
            workspace.resume(text, options().with_cues_only(true), Cursor::default())?;
        loop {
            let Cursor { context, next } = negations.cursor();
            let Some(negation) = negations.next() else { return Ok(()) };
            let too_many =
                Error::PastLimit { what: "negations in a compared text", limit: MAX_NEGATIONS };
            let force =
                if negation.class == CueClass::Implicit { Force::Faint } else { Force::Plain };
            *self.denial_buffer.get_mut(self.denial_count).ok_or(too_many)? = Denial {
                cue: negation.cue.first().copied().unwrap_or_default(),
                cursor: [context, next],
                force: force as usize,
                ..Denial::zeroed()
            };
            self.denial_count += 1;
        }
    }

    /// Reads the text's terms, unless that is done, and finds what each cue negates.
    pub fn find_heads(
        &mut self,
        workspace: &Workspace,
        dictionary: Dictionary,
        text: &[u8],
    ) -> Result<()> {
        if self.term_count.is_some() {
            return Ok(());
        }
        let (mut count, mut phrase) = (0, 0);
        for (token, _) in Tokens::new(workspace.model.text, text, 0) {
            let too_many =
                Error::PastLimit { what: "tokens in a compared text", limit: MAX_TOKENS };
            let word = spelling(text.get(token.span.range()).unwrap_or_default());
            let part = part(word);
            let stem = if part == Part::Content { stem(word, dictionary) } else { 0 };
            phrase += u16::from(matches!(part, Part::Stop | Part::Link));
            *self.term_buffer.get_mut(count).ok_or(too_many)? =
                Term { span: token.span, stem, phrase, part: part as u8, is_head: 0 };
            count += 1;
        }
        self.term_count = Some(count);
        let terms = self.term_buffer.get_mut(..count).unwrap_or_default();
        let denials = self.denial_buffer.get_mut(..self.denial_count).unwrap_or_default();
        let mut reader = Reader { text, terms, dictionary };
        denials.iter_mut().for_each(|denial| reader.strip_cue(denial));
        denials.iter_mut().for_each(|denial| reader.find_head(denial));
        self.denial_count = reader.cancel(denials);
        for denial in denials.iter().take(self.denial_count) {
            if let Some(head) = reader.terms.get_mut(denial.head) {
                head.is_head = 1;
            }
        }
        Ok(())
    }

    /// Asks the network for the scope of each negation that is `wanted` and has none yet.
    pub fn find_scopes(
        &mut self,
        workspace: &mut Workspace,
        text: &[u8],
        wanted: impl Fn(&Denial) -> bool,
    ) -> Result<()> {
        let is_missing =
            |denial: &Denial| denial.scope[0].is_empty() && denial.force() != Force::Cancelled;
        for denial in
            self.denials_mut().iter_mut().filter(|denial| is_missing(denial) && wanted(denial))
        {
            let [context, next] = denial.cursor;
            let mut negations = workspace.resume(text, options(), Cursor { context, next })?;
            let spans = negations.next().map_or(&[][..], |negation| negation.scope);
            denial.scope.fill(denial.cue);
            denial.scope.iter_mut().zip(spans).for_each(|(kept, span)| *kept = *span);
            if let ([.., kept], [_, _, _, _, .., last]) = (&mut denial.scope, spans) {
                kept.end = last.end;
            }
        }
        Ok(())
    }
}
