//! Reads a note sentence by sentence, and judges the targets in each.

use super::judge::{answer_after, judge};
use super::layout::Layout;
use super::reach::{KINDS, Reader, Verdict};
use super::triggers::{Line, Trigger};
use super::veto::Veto;
use super::{ClinicalStage, Finding, Meaning, Status, learned, targets};
use crate::arena::Arena;
use crate::segment::{Cursor, Source};
use crate::slices::Lenient;
use crate::{Result, Span, Unit, Workspace};

/// What decides. Anything but the default is for measuring a model's parts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Method {
    /// Rules and networks, as the model combines them.
    #[default]
    Both,
    /// The rules alone.
    Rules,
    /// The model's cues and scopes alone. They give a status and no flags.
    Network,
}

/// How to read a note and its targets.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct CheckOptions<'a> {
    /// The heading of the section that the text came from, or nothing.
    pub section: &'a str,
    /// What the offsets of targets and cues count.
    pub unit: Unit,
    /// What decides.
    pub method: Method,
}

impl<'a> CheckOptions<'a> {
    /// The same options, for text from under a heading such as `Family history`.
    pub fn with_section(self, section: &'a str) -> Self {
        Self { section, ..self }
    }

    /// The same options, with offsets in another unit.
    pub fn with_unit(self, unit: Unit) -> Self {
        Self { unit, ..self }
    }

    /// The same options, with another method.
    pub fn with_method(self, method: Method) -> Self {
        Self { method, ..self }
    }
}

pub(crate) struct Buffers<'a> {
    triggers: &'a mut [Trigger],
    /// The network's inside logit for each token, for one cue.
    logits: &'a mut [f32],
}

impl<'a> Buffers<'a> {
    pub fn carve(arena: &mut Arena<'a>, tokens: usize) -> Self {
        Self { triggers: arena.take(tokens), logits: arena.take(tokens) }
    }
}

impl Workspace<'_> {
    /// Answers for each finding, whose `span` is its target. Targets may overlap and come in any
    /// order, and keep their order.
    ///
    /// # Errors
    ///
    /// [`Error::BadSpan`](crate::Error::BadSpan) names the first target that is empty, reversed, out
    /// of range or inside a character. A model with neither rules nor scopes is refused too.
    pub fn check(
        &mut self,
        text: &str,
        options: CheckOptions,
        findings: &mut [Finding],
    ) -> Result<()> {
        let stage = self.model.clinical.as_ref().filter(|_| options.method != Method::Network);
        let is_learned =
            stage.is_none_or(|stage| stage.settings.learned_cues && options.method == Method::Both);
        if is_learned {
            self.scope_stage()?;
        }
        let text = text.as_bytes();
        targets::prepare(text, options.unit, findings)?;
        if is_learned {
            learned::check(self, text, findings)?;
        }
        if let Some(stage) = stage {
            self.apply_rules(stage, text, options, findings);
        }
        targets::finish(text, options.unit, findings);
        Ok(())
    }

    fn apply_rules(
        &mut self,
        stage: &ClinicalStage,
        text: &[u8],
        options: CheckOptions,
        mut findings: &mut [Finding],
    ) {
        let Self { model, segment, scopes, engine, clinical: Buffers { triggers, logits }, .. } =
            self;
        let mut layout = Layout::new(stage, &model.text, options.section.as_bytes());
        let mut following = Some(Cursor::default());
        while let Some(cursor) = following.filter(|_| !findings.is_empty()) {
            segment.fill(&model.text, Source::Text(text), cursor.context);
            following = segment.following;
            let line = Line { text, tokens: segment.tokens() };
            let triggers = triggers.part_mut(..line.tokens.len());
            stage.find_triggers(line, triggers);
            let reader = Reader { line, triggers };
            if cursor.context == cursor.next && !line.tokens.is_empty() {
                layout.enter(reader);
            }
            // A target that opens in the space after a sentence belongs to the next one.
            let end =
                line.tokens.part(..segment.own_tokens).last().map_or(0, |token| token.span.end);
            let own;
            let count = findings.partition_point(|finding| finding.bytes.start < end);
            (own, findings) = findings.split_at_mut_checked(count).unwrap_or_default();
            if !own.is_empty() {
                let veto_below =
                    stage.settings.veto_below.filter(|_| options.method == Method::Both);
                let mut network = Veto { model, scopes, engine, logits, veto_below, cue: 0..0 };
                let answer = answer_after(stage, model, segment, line);
                for finding in own {
                    record(
                        finding,
                        judge(stage, reader, &layout, answer, finding.bytes, &mut network),
                    );
                }
            }
            layout.leave(reader);
        }
    }
}

fn record(finding: &mut Finding, Verdict { meaning, cues }: Verdict) {
    let [status, historical, hypothetical, other_person] =
        core::array::from_fn(|kind| meaning.meets(KINDS.item(kind)).then_some(cues.item(kind)));
    if let Some(cue) = status {
        (finding.status, finding.cue) = match meaning {
            _ if meaning.meets(Meaning::NEGATED) => (Status::Negated, cue),
            _ if meaning.meets(Meaning::UNCERTAIN) => (Status::Uncertain, cue),
            _ => (Status::Affirmed, Span::default()),
        };
    }
    (finding.historical, finding.historical_cue) =
        (historical.is_some(), historical.unwrap_or_default());
    (finding.hypothetical, finding.hypothetical_cue) =
        (hypothetical.is_some(), hypothetical.unwrap_or_default());
    (finding.other_person, finding.other_person_cue) =
        (other_person.is_some(), other_person.unwrap_or_default());
}
