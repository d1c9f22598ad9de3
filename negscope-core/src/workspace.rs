//! One thread's memory, and the calls that use it.

use crate::arena::Arena;
use crate::cue::CueFinder;
use crate::nn::{Logits, ScratchSize};
use crate::pipeline::{Negation, Negations, Options};
use crate::roles::RoleDecoder;
use crate::scope::{MAX_CUE_SPANS, Reach, ScopeFinder, ScopeStage};
use crate::segment::{Cursor, Segment, Source};
use crate::slices::Lenient;
use crate::tagger::Engine;
use crate::text::{Sentence, Token};
use crate::{CueClass, Error, Kernel, Model, Result, Span, clinical, interpret};

/// The buffers that one thread works in, carved from memory that the caller owns.
pub struct Workspace<'a> {
    pub(crate) model: &'a Model<'a>,
    pub(crate) segment: Segment<'a>,
    pub(crate) cues: CueFinder<'a>,
    pub(crate) scopes: ScopeFinder<'a>,
    pub(crate) clinical: clinical::Buffers<'a>,
    pub(crate) roles: RoleDecoder<'a>,
    pub(crate) interpreter: interpret::Buffers<'a>,
    #[cfg(feature = "compare")]
    pub(crate) comparer: crate::compare::Buffers<'a>,
    pub(crate) engine: Engine<'a>,
}

impl<'a> Workspace<'a> {
    /// Makes a workspace in `memory`, whose contents and alignment do not matter. This takes no
    /// time to speak of, so a workspace need not outlive a call.
    ///
    /// # Errors
    ///
    /// `memory` is shorter than [`Model::workspace_size`].
    pub fn new(model: &'a Model<'a>, memory: &'a mut [u8]) -> Result<Self> {
        let given = memory.len();
        let mut arena = Arena::new(memory);
        let workspace = Self::carve(model, &mut arena);
        let needed = arena.needed();
        if given < needed { Err(Error::WorkspaceTooSmall { needed }) } else { Ok(workspace) }
    }

    pub(crate) fn size(model: &'a Model<'a>) -> usize {
        let mut arena = Arena::new(&mut []);
        Self::carve(model, &mut arena);
        arena.needed()
    }

    fn carve(model: &'a Model<'a>, arena: &mut Arena<'a>) -> Self {
        let reach = model.text.reach();
        let mut scratch = ScratchSize::default();
        for tagger in model.tags.iter().map(|tags| &tags.tagger).chain(&model.cues) {
            scratch.fit(&tagger.network, Segment::capacity(reach));
        }
        if let Some(scopes) = &model.scopes {
            scratch.fit(&scopes.tagger.network, ScopeFinder::batch_tokens(model));
        }
        if let Some(roles) = &model.roles {
            scratch.fit(&roles.tagger.network, ScopeFinder::window_size(reach));
        }
        // A stage that the model lacks takes no memory.
        let tokens_if = |is_there: bool| if is_there { Segment::capacity(reach) } else { 0 };
        Self {
            model,
            segment: Segment::carve(arena, reach),
            cues: CueFinder::carve(arena, Segment::capacity(reach)),
            scopes: ScopeFinder::carve(arena, model),
            clinical: clinical::Buffers::carve(arena, tokens_if(model.clinical.is_some())),
            roles: RoleDecoder::carve(arena, tokens_if(model.roles.is_some())),
            interpreter: interpret::Buffers::carve(
                arena,
                tokens_if(model.dictionary.is_some()),
                model.scores.map_or(0, |svr| svr.support_vectors()),
            ),
            #[cfg(feature = "compare")]
            comparer: crate::compare::Buffers::carve(arena, model.dictionary.is_some()),
            engine: Engine { kernel: Kernel::fastest(), scratch: scratch.carve(arena) },
        }
    }

    /// The model that this workspace serves.
    pub fn model(&self) -> &'a Model<'a> {
        self.model
    }

    /// The kernel in use; at first, the fastest.
    pub fn kernel(&self) -> Kernel {
        self.engine.kernel
    }

    /// Uses another kernel. Only the speed changes.
    pub fn set_kernel(&mut self, kernel: Kernel) {
        self.engine.kernel = kernel;
    }

    /// Finds the negations of a text of any length, in the order of their cues.
    ///
    /// # Errors
    ///
    /// Scopes are asked of a model that has no scope network.
    pub fn tag<'w>(&'w mut self, text: &'w str, options: Options) -> Result<Negations<'w, 'a>> {
        self.resume(text.as_bytes(), options, Cursor::default())
    }

    /// Goes on from a [`Negations::cursor`] of the same text and options. It takes bytes so that a
    /// foreign caller need not validate a long text again for every piece.
    ///
    /// # Errors
    ///
    /// As for [`Self::tag`].
    pub fn resume<'w>(
        &'w mut self,
        text: &'w [u8],
        options: Options,
        cursor: Cursor,
    ) -> Result<Negations<'w, 'a>> {
        Negations::new(self, Source::Text(text), options, cursor)
    }

    /// Finds the negations of one sentence, on the caller's own tokens.
    ///
    /// # Errors
    ///
    /// As for [`Self::tag`].
    pub fn tag_sentence<'w>(
        &'w mut self,
        sentence: Sentence<'w>,
        options: Options,
    ) -> Result<Negations<'w, 'a>> {
        self.resume_sentence(sentence, options, Cursor::default())
    }

    /// Goes on from a [`Negations::cursor`] of the same sentence and options.
    ///
    /// # Errors
    ///
    /// As for [`Self::tag`].
    pub fn resume_sentence<'w>(
        &'w mut self,
        sentence: Sentence<'w>,
        options: Options,
        cursor: Cursor,
    ) -> Result<Negations<'w, 'a>> {
        Negations::new(self, Source::Sentence(sentence), options, cursor)
    }

    /// Finds the scope and event of a cue that the caller has found. Its spans may be parts of tokens.
    ///
    /// # Errors
    ///
    /// The model has no scope network, or the cue's spans do not fit the sentence.
    pub fn scope_of<'w>(&'w mut self, sentence: Sentence, cue: &'w [Span]) -> Result<Negation<'w>> {
        let stage = self.scope_stage()?;
        let at = self.fill_around(sentence, cue)?;
        let (span, is_affix) = (self.segment.span(), self.segment.splits(at, cue));
        let mut reach = Reach::UNASKED;
        self.scopes.clear();
        self.add_window(stage, sentence.text, at, cue);
        self.scopes.resolve(stage, sentence.text, &mut self.engine, |found| reach = found);
        Ok(Negation {
            class: CueClass::Negation,
            cue,
            is_affix,
            scope: self.scopes.spans(&reach.scope),
            event: self.scopes.spans(&reach.event),
            confidence: reach.confidence,
            sentence: span,
        })
    }

    /// Gives each token's part of speech to `each`, in order.
    ///
    /// # Errors
    ///
    /// The model has no part-of-speech tagger.
    pub fn parts_of_speech(
        &mut self,
        sentence: Sentence,
        mut each: impl FnMut(&'a str),
    ) -> Result<()> {
        let tags = self.model.tags.as_ref().ok_or(Error::MissingStage("part-of-speech"))?;
        let mut following = Some(Cursor::default());
        while let Some(cursor) = following {
            self.segment.fill(&self.model.text, Source::Sentence(sentence), cursor.context);
            self.add_tags(sentence.text);
            let own = self.segment.tokens().part(..self.segment.own_tokens);
            own.iter()
                .filter(|token| token.span.start >= cursor.next)
                .for_each(|token| each(tags.name(token)));
            following = self.segment.following;
        }
        Ok(())
    }

    /// The tokens that a scope network would see for a cue, tagged if the model has a tagger.
    /// Trainers take their features from these.
    ///
    /// # Errors
    ///
    /// The cue's spans do not fit the sentence.
    pub fn scope_window(&mut self, sentence: Sentence, cue: &[Span]) -> Result<&[Token]> {
        let at = self.fill_around(sentence, cue)?;
        self.add_tags(sentence.text);
        Ok(self.scopes.only_window(
            sentence.text,
            self.segment.tokens(),
            at,
            cue,
            self.model.text.reach(),
        ))
    }

    /// Runs the scope network alone, for timing it or checking it against a trainer. `lengths` are
    /// the sentences', and `rows` holds a table row for each input of each of their tokens.
    ///
    /// # Errors
    ///
    /// The model has no scope network, or it cannot take so many sentences or tokens at once.
    pub fn scope_logits(&mut self, rows: &[u32], lengths: &[usize]) -> Result<Logits<'_>> {
        let network = &self.scope_stage()?.tagger.network;
        let tokens = lengths.iter().fold(0usize, |sum, &length| sum.saturating_add(length));
        for (what, count, limit) in [
            ("sentences in a batch", lengths.len(), network.max_sentences()),
            ("tokens in a batch", tokens, ScopeFinder::batch_tokens(self.model)),
        ] {
            if count > limit {
                return Err(Error::PastLimit { what, limit });
            }
        }
        let row =
            |token, input| rows.get(token * network.embeddings.len() + input).copied().unwrap_or(0);
        Ok(network.run(self.engine.kernel, lengths, row, &mut self.engine.scratch))
    }

    pub(crate) fn scope_stage(&self) -> Result<&'a ScopeStage<'a>> {
        self.model.scopes.as_ref().ok_or(Error::MissingStage("scope"))
    }

    /// Adds to the batch the cue that opens at token `at` of the segment.
    pub(crate) fn add_window(&mut self, stage: &ScopeStage, text: &[u8], at: usize, cue: &[Span]) {
        if stage.tagger.needs_tags() {
            self.add_tags(text);
        }
        self.scopes.add_window(text, self.segment.tokens(), at, cue, self.model.text.reach());
    }

    pub(crate) fn add_tags(&mut self, text: &[u8]) {
        if let Some(tags) = &self.model.tags
            && !core::mem::replace(&mut self.segment.has_tags, true)
        {
            tags.run(text, self.segment.tokens_mut(), &mut self.engine);
        }
    }

    /// Takes in the tokens around a given cue, and returns the position of its first.
    pub(crate) fn fill_around(&mut self, sentence: Sentence, cue: &[Span]) -> Result<usize> {
        sentence.check_cue(cue)?;
        let opening = cue.first().filter(|_| cue.len() <= MAX_CUE_SPANS).ok_or(Error::BadCue)?;
        let at = sentence.tokens.partition_point(|token| token.end <= opening.start);
        sentence.tokens.get(at).and_then(|token| token.overlap(*opening)).ok_or(Error::BadCue)?;
        let first = at.saturating_sub(2 * self.model.text.reach());
        self.segment.fill(
            &self.model.text,
            Source::Sentence(sentence),
            sentence.tokens.item(first).start,
        );
        Ok(at - first)
    }
}
