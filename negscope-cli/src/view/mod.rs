//! A negation as people read it: its sentence, with the cue, scope and event marked.

pub mod html;
pub mod terminal;

use negscope_core::Span;
use negscope_corpus::Negation;

/// What a stretch of a sentence is.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Plain,
    Cue,
    Scope,
    /// The event is part of the scope.
    Event,
}

/// The sentence in stretches of one role, each on one line and free of control characters.
fn stretches(text: &str, negation: &Negation) -> Vec<(Role, String)> {
    let sentence = negation.sentence.unwrap_or(Span::new(0, text.len()));
    let roles = [
        (Role::Cue, &negation.cue),
        (Role::Event, &negation.event),
        (Role::Scope, &negation.scope),
    ];
    let edges = roles
        .iter()
        .flat_map(|(_, spans)| *spans)
        .chain([&sentence])
        .flat_map(|span| [span.start, span.end]);
    let mut edges: Vec<usize> =
        edges.map(|edge| edge.clamp(sentence.start, sentence.end)).collect();
    edges.sort_unstable();
    edges.dedup();
    let stretch = |edges: &[usize]| {
        let span = Span::new(edges[0], edges[1]);
        let role = roles
            .iter()
            .find(|(_, spans)| span.covered_by(spans).is_some())
            .map_or(Role::Plain, |(role, _)| *role);
        (role, one_line(&text[span.range()]))
    };
    edges.windows(2).map(stretch).collect()
}

/// Each run of spaces and control characters becomes one space, so text cannot steer a terminal.
pub fn one_line(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    for c in text.chars() {
        if !(c.is_whitespace() || c.is_control()) {
            line.push(c);
        } else if !line.ends_with(' ') {
            line.push(' ');
        }
    }
    line
}
