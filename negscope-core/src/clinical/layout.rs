//! What carries from one sentence of a note to the next: its section, and the lead-in of a list.

use super::reach::{Reader, Verdict};
use super::triggers::{Line, Trigger};
use super::{Action, ClinicalStage, Meaning};
use crate::Span;
use crate::chars::{chars, is_lower};
use crate::slices::{Lenient, first_few};
use crate::text::{Shape, TextRules, Token, Tokens};

/// Tokens in the longest line that is taken for a heading that no rule knows.
const LONGEST_HEADING: usize = 6;

/// A list after the likes of `Denies:`.
#[derive(Clone, Copy)]
struct List {
    lead_in: Verdict,
    /// Whether its items have bullets or numbers; unknown before the first.
    has_bullets: Option<bool>,
}

#[derive(Default)]
pub(super) struct Layout {
    pub section: Verdict,
    /// The heading had text after it on its line. Such a section is short.
    is_inline: bool,
    /// A sentence has come since the heading.
    has_body: bool,
    list: Option<List>,
    /// The last sentence was only a list's number.
    after_number: bool,
    after_full_stop: bool,
    /// What a list's lead-in says of the sentence in hand.
    pub lead_in: Verdict,
}

impl Layout {
    /// Starts in the section that the caller names: the longest heading within the name.
    pub fn new(stage: &ClinicalStage, rules: &TextRules, section: &[u8]) -> Self {
        // Other tools name sections as identifiers, such as `family_history`.
        let words = Tokens::new(*rules, section, 0)
            .map(|(token, _)| token)
            .filter(|token| section.item(token.span.start) != b'_');
        let tokens: heapless::Vec<Token, 16> = first_few(words);
        let (mut longest, mut meaning) = (0, Meaning::NONE);
        for at in 0..tokens.len() {
            stage.matches(tokens.part(at..), |rule, length| {
                if rule.action() == Action::Heading && length > longest {
                    (longest, meaning) = (length, rule.forward);
                }
            });
        }
        Self { section: Verdict::of(meaning, Span::default()), ..Self::default() }
    }

    /// Moves on to a sentence, before its targets are judged.
    pub fn enter(&mut self, Reader { line, triggers }: Reader) {
        let breaks = line.breaks_before(0);
        let has_bullet = self.after_number
            || is_number(line)
            || !line.is_word(0) && !matches!(line.mark(0), b'"' | b'(');
        let label = label(line).map(|length| triggers.part(..length));
        if breaks > 0 {
            // `Mother:` and `Denies:` divide a section, and do not end it.
            let is_new_topic = label.is_some_and(|label| {
                label.iter().all(|trigger| trigger.rule.forward == Meaning::NONE)
            }) && !has_bullet;
            let fills_line = label.is_some_and(|label| label.len() + 1 >= triggers.len());
            let is_capitals = label
                .is_some_and(|label| label.len() > 1 || line.tokens.item(0).span.len() > 4)
                && is_capitals(line, label.map_or(0, <[_]>::len));
            if is_new_topic && (self.is_inline || fills_line || is_capitals)
                || self.is_inline && breaks > 1
            {
                self.section = Verdict::default();
            } else if self.is_inline && !has_bullet
                || breaks > 1 && self.has_body && turns_to_patient(triggers)
            {
                // Wrongly giving the patient's finding to a relative hides it, so that claim ends first.
                self.section = self.section.only(Meaning::HISTORICAL);
            }
            self.list = self.list.filter(|list| match list.has_bullets {
                None => label.is_none() || has_bullet,
                Some(true) => has_bullet,
                Some(false) => {
                    breaks == 1 && !self.after_full_stop && label.is_none() && !has_bullet
                }
            });
            if let Some(list) = &mut self.list {
                list.has_bullets.get_or_insert(has_bullet);
            }
        }
        if self.is_inline && turns_to_patient(triggers) {
            self.section = self.section.only(Meaning::HISTORICAL);
        }
        self.has_body = true;
        self.lead_in = self
            .list
            .filter(|_| breaks > 0 || self.after_number)
            .map(|list| list.lead_in)
            .unwrap_or_default();
    }

    /// Takes note of what a sentence leaves for those after it.
    pub fn leave(&mut self, reader @ Reader { line, triggers }: Reader) {
        let count = triggers.len();
        let last_mark = line.mark(count.saturating_sub(1));
        if let Some(at) =
            triggers.iter().rposition(|trigger| trigger.rule.action() == Action::Heading)
        {
            let (rule, length) = (triggers.item(at).rule, usize::from(triggers.item(at).length));
            let after = at + length + usize::from(!line.is_word(at + length));
            self.is_inline = line.breaks_before(after) == 0;
            self.has_body = self.is_inline;
            let carried = if self.is_inline {
                rule.forward - Meaning::STATUS - Meaning::HYPOTHETICAL
            } else {
                rule.forward
            };
            (self.section, self.list) = (Verdict::of(carried, line.span(at, length)), None);
        }
        let is_lone_cue = count > 0
            && usize::from(triggers.item(0).length) == count
            && triggers.item(0).rule.action() == Action::Cue;
        if last_mark == b':' || is_lone_cue {
            let lead_in = reader.walk_left(count, count, |_| false);
            if !lead_in.met_heading && lead_in.verdict.meaning != Meaning::NONE {
                self.list = Some(List {
                    lead_in: lead_in.verdict,
                    has_bullets: is_lone_cue.then_some(true),
                });
            }
        }
        (self.after_number, self.after_full_stop) = (is_number(line), last_mark == b'.');
    }
}

/// Whether a sentence opens with the likes of `The patient presents`, and names no one else.
fn turns_to_patient(triggers: &[Trigger]) -> bool {
    triggers.item(0).stops_forward.meets(Meaning::OTHER_PERSON)
        && !triggers.iter().any(|trigger| trigger.rule.forward.meets(Meaning::OTHER_PERSON))
}

fn is_number(line: Line) -> bool {
    matches!(line.tokens, [number, _] if number.shape() == Shape::Number)
        && matches!(line.mark(1), b'.' | b')')
}

/// The tokens of the label that opens a sentence: a few before a colon, or a short line of capitals.
fn label(line: Line) -> Option<usize> {
    let count = line.tokens.len();
    let is_title = || {
        count <= LONGEST_HEADING
            && line.is_word(0)
            && line.is_word(count - 1)
            && line.span(0, count).len() > 5
            && line.breaks_before(0) > 1
            && is_capitals(line, count)
    };
    (1..count.min(LONGEST_HEADING + 1))
        .find(|&at| line.mark(at) == b':')
        .or_else(|| is_title().then_some(count))
}

fn is_capitals(line: Line, tokens: usize) -> bool {
    !chars(line.text.part(line.span(0, tokens).range())).any(|(_, c)| is_lower(c))
}
