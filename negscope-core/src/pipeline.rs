//! From text to negations, one at a time.

use heapless::Vec;

use crate::cue::Cue;
use crate::interpret::Reading;
use crate::scope::{Reach, ScopeStage};
use crate::segment::{Cursor, Source};
use crate::slices::Lenient;
use crate::{Classes, CueClass, Result, Span, Workspace, skim};

/// What to look for. The default is negations, with their scopes and events.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// The classes of cue to report.
    pub classes: Classes,
    /// Leave scopes and events empty, and skip the network that finds them.
    pub cues_only: bool,
    /// Report every `not` of a question, though most of them deny nothing.
    pub all_in_questions: bool,
}

impl Options {
    /// The same options, for other classes of cue.
    pub fn with_classes(self, classes: impl IntoIterator<Item = CueClass>) -> Self {
        Self { classes: classes.into_iter().collect(), ..self }
    }

    /// The same options, with or without scopes and events.
    pub fn with_cues_only(self, cues_only: bool) -> Self {
        Self { cues_only, ..self }
    }
}

/// One negation. Every list of spans is in order, and counts bytes from the start of the text.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Negation<'a> {
    /// The kind of cue.
    pub class: CueClass,
    /// The words or affix that negate: one span, or two for the likes of `neither … nor`.
    pub cue: &'a [Span],
    /// Whether the cue is only part of a word.
    pub is_affix: bool,
    /// What is negated. It leaves the cue out, can have gaps, and is empty for a lone `No.`
    pub scope: &'a [Span],
    /// The negated event or property, where the sentence states it as fact.
    pub event: &'a [Span],
    /// From 0 to 1: the cue's probability times that of the least certain word of the answer.
    pub confidence: f32,
    /// The sentence or, of a very long one, the part that was read for this cue.
    pub sentence: Span,
}

/// The negations of one text. Each borrows the workspace, so this is not an [`Iterator`]: call
/// [`Self::next`] in a `while let`.
pub struct Negations<'w, 'a> {
    workspace: &'w mut Workspace<'a>,
    source: Source<'w>,
    options: Options,
    scopes: Option<&'a ScopeStage<'a>>,
    cursor: Cursor,
    cue: Vec<Span, 2>,
}

impl<'w, 'a> Negations<'w, 'a> {
    pub(crate) fn new(
        workspace: &'w mut Workspace<'a>,
        source: Source<'w>,
        options: Options,
        cursor: Cursor,
    ) -> Result<Self> {
        let scopes = if options.cues_only { None } else { Some(workspace.scope_stage()?) };
        let mut negations = Self { workspace, source, options, scopes, cursor, cue: Vec::new() };
        negations.read_segment();
        Ok(negations)
    }

    /// The next negation, or `None` at the end of the text.
    #[expect(clippy::should_implement_trait, reason = "the item borrows from the iterator")]
    pub fn next(&mut self) -> Option<Negation<'_>> {
        self.cue.clear();
        let Cue { candidate, confidence } = self.next_cue()?;
        let sentence = self.workspace.segment.span();
        self.cue = candidate.spans;
        let is_affix = self.workspace.segment.splits(candidate.opening.start, &self.cue);
        let reach = match self.scopes {
            Some(stage) => {
                self.workspace.reach(stage, self.source.text(), candidate.opening.start, &self.cue)
            }
            None => Reach { confidence: 1.0, ..Reach::default() },
        };
        let confidence = confidence * reach.confidence;
        Some(Negation {
            class: candidate.class,
            cue: &self.cue,
            is_affix,
            scope: reach.scope,
            event: reach.event,
            confidence,
            sentence,
        })
    }

    /// What the negation that [`Self::next`] gave last implies, or `None` if it negates no verb. The
    /// sentences go into `buffer`; ten times the length of the sentence is nearly always enough.
    ///
    /// # Errors
    ///
    /// The model cannot interpret, or [`Error::OutputTooSmall`](crate::Error::OutputTooSmall) says
    /// how many bytes `buffer` needs. The call can then be repeated.
    pub fn interpret<'b>(&mut self, buffer: &'b mut [u8]) -> Result<Option<Reading<'b>>> {
        self.workspace.interpret_cue(self.source.text(), &self.cue, buffer)
    }

    /// Where [`Workspace::resume`] would go on with the negation that [`Self::next`] gives next.
    pub fn cursor(&self) -> Cursor {
        self.cursor
    }

    fn next_cue(&mut self) -> Option<Cue> {
        loop {
            let Workspace { model, segment, cues, engine, .. } = &mut *self.workspace;
            while let Some(cue) =
                cues.next(model, self.source.text(), segment.tokens(), self.options, engine)
                && cue.candidate.opening.start < segment.own_tokens
            {
                let opening = cue.candidate.spans.item(0);
                if opening.start >= self.cursor.next {
                    self.cursor.next = opening.end;
                    return Some(cue);
                }
            }
            let following = segment.following?;
            self.cursor =
                Cursor { context: following.context, next: following.next.max(self.cursor.next) };
            self.read_segment();
        }
    }

    fn read_segment(&mut self) {
        let Workspace { model, segment, cues, engine, .. } = &mut *self.workspace;
        if let Source::Text(text) = self.source
            && self.cursor.context == self.cursor.next
        {
            let start = skim::next_sentence(
                model,
                engine.kernel,
                text,
                self.cursor.context,
                self.options.classes,
            );
            self.cursor = Cursor { context: start, next: start };
        }
        segment.fill(&model.text, self.source, self.cursor.context);
        cues.restart(segment.tokens().len());
    }
}
