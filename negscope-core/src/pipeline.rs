//! From text to negations, one at a time.

use core::ops::Range;

use heapless::Vec;

use crate::cue::Cue;
use crate::interpret::Reading;
use crate::nn::MAX_BATCH;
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
    /// Report every whole word that context would decide, such as the `not` of a question.
    pub(crate) accept_doubtful: bool,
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
    /// Where the search for cues stands.
    cursor: Cursor,
    /// Where skimming found a candidate. To skim again before it would take quadratic time.
    skimmed_to: usize,
    /// The byte that the workspace's segment starts at.
    loaded: usize,
    /// Interpreting has put an earlier segment in the place of the search's.
    is_displaced: bool,
    /// Negations are found ahead, since a network is faster on several at once.
    batch: Vec<Found, MAX_BATCH>,
    /// How many of the batch have been given out.
    given: usize,
}

/// A negation in the batch.
struct Found {
    /// Where a search would find it next.
    cursor: Cursor,
    /// Where its segment starts.
    context: usize,
    cue: Cue,
    is_affix: bool,
    sentence: Span,
    reach: Reach,
}

impl<'w, 'a> Negations<'w, 'a> {
    pub(crate) fn new(
        workspace: &'w mut Workspace<'a>,
        source: Source<'w>,
        options: Options,
        cursor: Cursor,
    ) -> Result<Self> {
        let scopes = if options.cues_only { None } else { Some(workspace.scope_stage()?) };
        let mut negations = Self {
            workspace,
            source,
            options,
            scopes,
            cursor,
            skimmed_to: 0,
            loaded: 0,
            is_displaced: false,
            batch: Vec::new(),
            given: 0,
        };
        negations.read_segment();
        Ok(negations)
    }

    /// The next negation, or `None` at the end of the text.
    #[expect(clippy::should_implement_trait, reason = "the item borrows from the iterator")]
    pub fn next(&mut self) -> Option<Negation<'_>> {
        if self.given >= self.batch.len() {
            self.find_batch();
        }
        let Found { cue, is_affix, sentence, reach, .. } = self.batch.get(self.given)?;
        self.given += 1;
        Some(Negation {
            class: cue.candidate.class,
            cue: &cue.candidate.spans,
            is_affix: *is_affix,
            scope: self.workspace.scopes.spans(&reach.scope),
            event: self.workspace.scopes.spans(&reach.event),
            confidence: cue.confidence * reach.confidence,
            sentence: *sentence,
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
        let found = self.batch.get(self.given.wrapping_sub(1));
        if let Some(&Found { context, .. }) = found.filter(|found| found.context != self.loaded) {
            self.workspace.segment.fill(&self.workspace.model.text, self.source, context);
            (self.loaded, self.is_displaced) = (context, true);
        }
        let cue = found.map_or(&[][..], |found| &found.cue.candidate.spans);
        self.workspace.interpret_cue(self.source.text(), cue, buffer)
    }

    /// Where [`Workspace::resume`] would go on with the negation that [`Self::next`] gives next.
    pub fn cursor(&self) -> Cursor {
        self.batch.get(self.given).map_or(self.cursor, |found| found.cursor)
    }

    /// Batches start small and grow, so a caller who stops early has wasted little.
    fn find_batch(&mut self) {
        let most = self.scopes.map_or(1, |stage| stage.tagger.network.max_sentences());
        let (size, text) = ((4 * self.batch.len()).clamp(1, most.max(1)), self.source.text());
        self.given = 0;
        self.batch.clear();
        self.workspace.scopes.clear();
        if self.is_displaced {
            self.read_segment();
        }
        while self.batch.len() < size
            && self.workspace.scopes.has_room(self.workspace.model.text.reach())
        {
            let cursor = self.cursor;
            let Some(cue) = self.next_cue() else { break };
            let (at, spans) = (cue.candidate.opening.start, &cue.candidate.spans);
            if let Some(stage) = self.scopes {
                self.workspace.add_window(stage, text, at, spans);
            }
            let segment = &self.workspace.segment;
            let (is_affix, sentence) = (segment.splits(at, spans), segment.span());
            self.batch
                .push(Found {
                    cursor,
                    context: self.loaded,
                    cue,
                    is_affix,
                    sentence,
                    reach: Reach::UNASKED,
                })
                .ok();
        }
        if let Some(stage) = self.scopes.filter(|_| !self.batch.is_empty()) {
            let (Workspace { scopes, engine, .. }, mut batch) =
                (&mut *self.workspace, self.batch.iter_mut());
            scopes.resolve(stage, text, engine, |reach| {
                if let Some(found) = batch.next() {
                    found.reach = reach;
                }
            });
        }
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
            && self.cursor.context >= self.skimmed_to
        {
            let Range { start, end } = skim::next_sentence(
                model,
                engine.kernel,
                text,
                self.cursor.context,
                self.options.classes,
            );
            (self.cursor, self.skimmed_to) = (Cursor { context: start, next: start }, end);
        }
        segment.fill(&model.text, self.source, self.cursor.context);
        cues.restart(segment.tokens().len());
        (self.loaded, self.is_displaced) = (self.cursor.context, false);
    }
}
