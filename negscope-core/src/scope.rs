//! How far a cue reaches, and which event it negates.

use serde::{Deserialize, Serialize};

use crate::arena::Arena;
use crate::error::check;
use crate::format::Reader;
use crate::nn::activation::probability;
use crate::slices::Lenient;
use crate::tagger::{Engine, Tagger};
use crate::text::{Shape, Token};
use crate::{Key, Result, Span};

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

/// The spans that the network found for one cue.
#[derive(Default)]
pub(crate) struct Reach<'a> {
    pub scope: &'a [Span],
    pub event: &'a [Span],
    /// The probability of the least certain word's label.
    pub confidence: f32,
}

/// The buffers for resolving one cue.
pub(crate) struct ScopeFinder<'a> {
    window: &'a mut [Token],
    labels: &'a mut [u8],
    spans: &'a mut [Span],
}

impl<'a> ScopeFinder<'a> {
    /// The most tokens that the network sees. An affix can cut two more pieces, and this has room for
    /// two affixes; past that, the far end of the reach gives way.
    pub fn window_size(reach: usize) -> usize {
        2 * reach + 1 + 4
    }

    pub fn carve(arena: &mut Arena<'a>, reach: usize) -> Self {
        let size = Self::window_size(reach);
        // Spans of one kind never touch, so a scope and an event together have no more than this.
        Self { window: arena.take(size), labels: arena.take(size), spans: arena.take(size + 1) }
    }

    /// Lays out what the network sees: the tokens within `reach` of token `at`, where the cue opens,
    /// with affixes split off and every token told its distance from the cue.
    pub fn window(
        &mut self,
        text: &[u8],
        tokens: &[Token],
        at: usize,
        cue: &[Span],
        reach: usize,
    ) -> &[Token] {
        let near = tokens.part(at.saturating_sub(reach)..tokens.len().min(at + reach + 1));
        let pieces = near
            .iter()
            .flat_map(|token| token.span.split_at_cue(cue).map(move |piece| (token, piece)));
        let (mut count, mut first_in_cue, mut last_in_cue) = (0, None, 0);
        for (slot, (token, (span, in_cue))) in self.window.iter_mut().zip(pieces) {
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
            (1..).zip(self.window.part_mut(..first_in_cue.unwrap_or(0)).iter_mut().rev())
        {
            token.distance = -before;
        }
        self.window.part(..count)
    }

    /// Resolves the cue of the last [`Self::window`], which had `count` tokens.
    pub fn resolve(
        &mut self,
        stage: &ScopeStage,
        text: &[u8],
        count: usize,
        engine: &mut Engine,
    ) -> Reach<'_> {
        let (window, inside) = (self.window.part(..count), self.labels.part_mut(..count));
        let logits = stage.tagger.run(text, window, engine);
        stage.decoding.label(
            window
                .iter()
                .zip(logits.iter())
                .map(|(token, logits)| is_decided(token).then_some(logits)),
            inside,
        );

        let (mut weakest, mut likeliest_event) =
            (f32::MAX, stage.decoding.event_threshold.unwrap_or(f32::MAX));
        for ((_, logits), &inside) in window
            .iter()
            .zip(logits.iter())
            .zip(&*inside)
            .filter(|((token, _), _)| is_decided(token))
        {
            weakest =
                weakest.min(if inside == 1 { logits.item(INSIDE) } else { -logits.item(INSIDE) });
            if inside == 1 {
                likeliest_event = likeliest_event.max(logits.item(EVENT));
            }
        }
        // The likeliest word needs only to pass the threshold; any other must be likelier than not.
        let event_floor = if stage.decoding.event_threshold.is_some() {
            likeliest_event.min(0.0)
        } else {
            f32::MAX
        };
        let scope = join(window, inside.iter().map(|&inside| inside == 1), self.spans);
        let (scope, free) = self.spans.split_at_mut_checked(scope).unwrap_or_default();
        let in_event = inside
            .iter()
            .zip(logits.iter())
            .map(|(&inside, logits)| inside == 1 && logits.item(EVENT) >= event_floor);
        let event = join(window, in_event, free);
        Reach { scope, event: free.part(..event), confidence: probability(weakest) }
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
