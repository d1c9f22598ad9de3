//! How far a cue reaches, and which event it negates.

use core::ops::Range;

use heapless::Vec;
use serde::{Deserialize, Serialize};

use crate::arena::Arena;
use crate::error::check;
use crate::format::Reader;
use crate::nn::activation::probability;
use crate::nn::{Logits, MAX_BATCH};
use crate::slices::Lenient;
use crate::tagger::{Engine, Tagger};
use crate::text::{Shape, Token};
use crate::{Key, Model, Result, Span};

/// The most spans in a cue that the caller gives.
pub const MAX_CUE_SPANS: usize = 16;

/// The scope network's label for a word in the scope.
pub const INSIDE: usize = 0;
/// Its label for a word on the other side of the scope's edge from the word before.
pub const EDGE: usize = 1;
/// Its label for a word of the negated event.
pub const EVENT: usize = 2;
/// The number of labels.
pub const LABELS: usize = 3;

/// How logits become spans.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Decoding {
    /// How much the edge logits count beside the inside ones. At 0 each word is decided alone, as in
    /// Fancellu et al.; above it, the decoder prefers whole spans.
    pub edge_weight: f32,
    /// The logit that the likeliest word of a scope must pass to be its event. With none, the model
    /// gives no events.
    pub event_threshold: Option<f32>,
}

impl Decoding {
    /// Labels each token 1 if it is in the scope and 0 if not, from its logits or, where the network
    /// does not decide it, `None`. This is Viterbi's algorithm: the labels have the highest sum of
    /// inside logits where they are 1, and weighted edge logits where they change.
    pub fn label<'a>(&self, logits: impl Iterator<Item = Option<&'a [f32]>>, labels: &mut [u8]) {
        const UNDECIDED: u8 = 0b100;
        let mut best: Option<[f32; 2]> = None;
        labels.fill(UNDECIDED);
        for (logits, came_from) in logits.zip(&mut *labels) {
            if let Some(&[inside, edge, ..]) = logits {
                let edge = best.map_or(0.0, |_| self.edge_weight * edge);
                let [outer, inner] = best.unwrap_or_default();
                // Bit `n` is the best previous label for label `n`.
                *came_from = u8::from(inner + edge > outer) | u8::from(inner > outer + edge) << 1;
                best = Some([outer.max(inner + edge), inner.max(outer + edge) + inside]);
            }
        }
        let mut label = best.map_or(0, |[outer, inner]| u8::from(inner > outer));
        for slot in labels.iter_mut().rev() {
            (*slot, label) =
                if *slot == UNDECIDED { (0, label) } else { (label, *slot >> label & 1) };
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct ScopeStage<'a> {
    pub decoding: Decoding,
    pub tagger: Tagger<'a>,
}

impl<'a> ScopeStage<'a> {
    pub fn read(reader: &mut Reader<'a>) -> Result<Self> {
        let decoding: Decoding = reader.value("decoder")?;
        let is_sound = (0.0..=100.0).contains(&decoding.edge_weight)
            && decoding.event_threshold.is_none_or(f32::is_finite);
        check(is_sound, "decoder")?;
        Ok(Self { decoding, tagger: Tagger::read(reader, LABELS)? })
    }
}

/// Whether the scope network decides a token. It decides neither the cue nor punctuation.
pub fn is_decided(token: &Token) -> bool {
    token.distance != 0 && !token.is_punctuation()
}

/// What the network found for one cue. The ranges are of [`ScopeFinder::spans`].
#[derive(Clone)]
pub(crate) struct Reach {
    pub scope: Range<usize>,
    pub event: Range<usize>,
    /// The probability of the least certain word's label.
    pub confidence: f32,
}

impl Reach {
    pub const UNASKED: Self = Self { scope: 0..0, event: 0..0, confidence: 1.0 };
}

/// The buffers for resolving a batch of cues.
pub(crate) struct ScopeFinder<'a> {
    /// Each cue's window, one after another.
    windows: &'a mut [Token],
    lengths: Vec<usize, MAX_BATCH>,
    labels: &'a mut [u8],
    spans: &'a mut [Span],
}

impl<'a> ScopeFinder<'a> {
    /// The most tokens that the network sees. An affix can cut two more pieces, and this has room for
    /// two affixes; past that, the far end of the reach gives way.
    pub fn window_size(reach: usize) -> usize {
        2 * reach + 1 + 4
    }

    /// The most tokens in a batch. Few windows are anywhere near their full size.
    pub fn batch_tokens(model: &Model) -> usize {
        const FULL_WINDOWS: usize = 4;
        let sentences =
            model.scopes.as_ref().map_or(1, |stage| stage.tagger.network.max_sentences());
        sentences.min(FULL_WINDOWS) * Self::window_size(model.text.reach())
    }

    pub fn carve(arena: &mut Arena<'a>, model: &Model) -> Self {
        Self {
            windows: arena.take(Self::batch_tokens(model)),
            lengths: Vec::new(),
            labels: arena.take(Self::window_size(model.text.reach())),
            // Spans of one kind never touch, so a scope and an event together have at most one more
            // than their window has tokens.
            spans: arena.take(Self::batch_tokens(model) + MAX_BATCH),
        }
    }

    pub fn clear(&mut self) {
        self.lengths.clear();
    }

    /// Whether the batch has room for one more window, whatever its size.
    pub fn has_room(&self, reach: usize) -> bool {
        self.lengths.iter().sum::<usize>() + Self::window_size(reach) <= self.windows.len()
    }

    pub fn spans(&self, range: &Range<usize>) -> &[Span] {
        self.spans.part(range.clone())
    }

    /// Starts a new batch with [`Self::add_window`].
    pub fn only_window(
        &mut self,
        text: &[u8],
        tokens: &[Token],
        at: usize,
        cue: &[Span],
        reach: usize,
    ) -> &[Token] {
        self.clear();
        self.add_window(text, tokens, at, cue, reach)
    }

    /// Lays out what the network sees: the tokens within `reach` of token `at`, where the cue opens,
    /// with affixes split off and every token told its distance from the cue.
    pub fn add_window(
        &mut self,
        text: &[u8],
        tokens: &[Token],
        at: usize,
        cue: &[Span],
        reach: usize,
    ) -> &[Token] {
        let start = self.lengths.iter().sum();
        let window = self.windows.part_mut(start..start + Self::window_size(reach));
        let near = tokens.part(at.saturating_sub(reach)..tokens.len().min(at + reach + 1));
        let pieces = near
            .iter()
            .flat_map(|token| token.span.split_at_cue(cue).map(move |piece| (token, piece)));
        let (mut count, mut first_in_cue, mut last_in_cue) = (0, None, 0);
        for (slot, (token, (span, in_cue))) in window.iter_mut().zip(pieces) {
            *slot = *token;
            if span != token.span {
                *slot = Token::new(span, Key::of(text.part(span.range())), Shape::Piece);
                (slot.tag, slot.coarse_tag) = (token.tag, token.coarse_tag);
            }
            if in_cue {
                (first_in_cue, last_in_cue) = (first_in_cue.or(Some(count)), count);
            }
            slot.distance = (count - last_in_cue) as i32;
            count += 1;
        }
        for (before, token) in
            (1..).zip(window.part_mut(..first_in_cue.unwrap_or(0)).iter_mut().rev())
        {
            token.distance = -before;
        }
        self.lengths.push(count).ok();
        window.part(..count)
    }

    /// Resolves the cue of each window in the batch.
    pub fn resolve(
        &mut self,
        stage: &ScopeStage,
        text: &[u8],
        engine: &mut Engine,
        mut each: impl FnMut(Reach),
    ) {
        let logits = stage.tagger.run_batch(text, self.windows, &self.lengths, engine);
        let (mut start, mut spans) = (0, 0);
        for &length in &self.lengths {
            let (window, logits) =
                (self.windows.part(start..start + length), logits.of(start..start + length));
            let reach = stage.decoding.reach(
                window,
                logits,
                self.labels.part_mut(..length),
                self.spans,
                spans,
            );
            (start, spans) = (start + length, reach.event.end);
            each(reach);
        }
    }
}

impl Decoding {
    /// Decodes one window, and writes its spans from `spans[first]` on.
    fn reach(
        &self,
        window: &[Token],
        logits: Logits,
        inside: &mut [u8],
        spans: &mut [Span],
        first: usize,
    ) -> Reach {
        let decided = || {
            window
                .iter()
                .zip(logits.iter())
                .map(|(token, logits)| is_decided(token).then_some(logits))
        };
        self.label(decided(), inside);

        let (mut weakest, mut likeliest_event) =
            (f32::MAX, self.event_threshold.unwrap_or(f32::MAX));
        for (logits, &inside) in decided().zip(&*inside) {
            let Some(logits) = logits else { continue };
            weakest =
                weakest.min(if inside == 1 { logits.item(INSIDE) } else { -logits.item(INSIDE) });
            if inside == 1 {
                likeliest_event = likeliest_event.max(logits.item(EVENT));
            }
        }
        // The likeliest word needs only to pass the threshold; any other must be likelier than not.
        let event_floor = self.event_threshold.map_or(f32::MAX, |_| likeliest_event.min(0.0));
        let in_scope = inside.iter().map(|&inside| inside == 1);
        let in_event = in_scope
            .clone()
            .zip(logits.iter())
            .map(|(inside, logits)| inside && logits.item(EVENT) >= event_floor);
        let scope = first..first + join(window, in_scope, spans.part_mut(first..));
        let event = scope.end..scope.end + join(window, in_event, spans.part_mut(scope.end..));
        Reach { scope, event, confidence: probability(weakest) }
    }
}

/// Joins neighbouring marked words, and the punctuation between them, into spans. Returns their number.
fn join(window: &[Token], marked: impl Iterator<Item = bool>, spans: &mut [Span]) -> usize {
    let (mut count, mut is_open) = (0, false);
    for (token, marked) in window.iter().zip(marked) {
        if marked && is_open {
            spans.put(count - 1, Span { end: token.span.end, ..spans.item(count - 1) });
        } else if marked {
            spans.put(count, token.span);
            count += 1;
        }
        is_open = marked || is_open && token.is_punctuation() && token.distance != 0;
    }
    count
}
