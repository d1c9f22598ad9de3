//! The one shape that every corpus is read into.

use negscope_core::{CueClass, Span};
use serde::{Deserialize, Serialize};

use crate::Reading;

/// A text with its negations.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Passage {
    /// The text, which all spans point into.
    pub text: String,
    /// The corpus's own tokens, which make the passage one sentence. Running text has none.
    pub tokens: Option<Vec<Token>>,
    /// The negations, in any order.
    pub negations: Vec<Negation>,
}

/// A token as a corpus gives it.
#[derive(Clone, Debug, PartialEq)]
pub struct Token {
    /// Its place in the passage.
    pub span: Span,
    /// Its Penn Treebank tag, where the corpus has one.
    pub tag: Option<String>,
}

/// A negation that owns its spans.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Negation {
    /// The words or affix that negate.
    pub cue: Vec<Span>,
    /// What is negated, without the cue.
    pub scope: Vec<Span>,
    /// The negated event or property, if one is stated as fact.
    #[serde(default)]
    pub event: Vec<Span>,
    /// The model's confidence; a corpus has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub confidence: Option<f32>,
    /// The kind of cue.
    #[serde(default)]
    pub class: CueClass,
    /// The sentence in which the model found it.
    #[serde(skip)]
    pub sentence: Option<Span>,
    /// What it implies, if that was asked for and it negates a verb.
    #[serde(flatten, skip_deserializing)]
    pub reading: Option<Reading>,
}

impl Passage {
    /// Adds a token to a sentence that is given word by word, and returns its place.
    pub fn push_token(&mut self, word: &str, tag: Option<&str>) -> Span {
        if !self.text.is_empty() {
            self.text.push(' ');
        }
        let span = Span::new(self.text.len(), self.text.len() + word.len());
        self.text.push_str(word);
        self.tokens.get_or_insert_default().push(Token { span, tag: tag.map(str::to_owned) });
        span
    }

    /// The places of the corpus's own tokens.
    pub fn token_spans(&self) -> Option<Vec<Span>> {
        Some(self.tokens.as_ref()?.iter().map(|token| token.span).collect())
    }
}

impl Token {
    /// Whether the *SEM measures leave this token out: by its tag or, lacking one, by its text.
    pub fn is_punctuation(&self, text: &str) -> bool {
        let name = self.tag.as_deref().unwrap_or(&text[self.span.range()]);
        matches!(name, "-LRB-" | "-RRB-") || !name.contains(char::is_alphanumeric)
    }
}

impl Negation {
    /// Every span of the cue, the scope, the event and the reading.
    pub fn spans_mut(&mut self) -> impl Iterator<Item = &mut Span> {
        let reading = self.reading.iter_mut().flat_map(Reading::spans_mut);
        self.cue.iter_mut().chain(&mut self.scope).chain(&mut self.event).chain(reading)
    }

    /// The negation with its spans in order, apart and free of outer spaces, and with its cue taken
    /// out of its scope. It is `None` if no cue is left.
    pub(crate) fn tidied(self, text: &str) -> Option<Self> {
        let cue = tidy(self.cue, &[], text);
        let (scope, event) = (tidy(self.scope, &cue, text), tidy(self.event, &cue, text));
        (!cue.is_empty()).then_some(Self { cue, scope, event, ..self })
    }
}

fn tidy(mut spans: Vec<Span>, holes: &[Span], text: &str) -> Vec<Span> {
    spans.sort_unstable();
    spans.dedup_by(|next, kept| {
        let touches = next.start <= kept.end;
        if touches {
            kept.end = kept.end.max(next.end);
        }
        touches
    });
    let mut pieces = Vec::new();
    for mut rest in spans {
        for hole in holes.iter().filter_map(|hole| hole.overlap(rest)).collect::<Vec<_>>() {
            pieces.push(Span::new(rest.start, hole.start));
            rest.start = hole.end;
        }
        pieces.push(rest);
    }
    let trim = |span: Span| {
        let words = text[span.range()].trim_start();
        Span::new(span.end - words.len(), span.end - words.len() + words.trim_end().len())
    };
    pieces.into_iter().map(trim).filter(|span| !span.is_empty()).collect()
}
