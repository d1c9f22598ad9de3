//! A status from the model's own cues and scopes, for models that have no rules.

use super::{Finding, Status};
use crate::chars::{char_at, is_word_part};
use crate::slices::Lenient;
use crate::{CueClass, Cursor, Options, Result, Span, Workspace};

/// Marks each target that a scope covers. Of several cues, the nearest decides.
pub(super) fn check(
    workspace: &mut Workspace,
    text: &[u8],
    findings: &mut [Finding],
) -> Result<()> {
    let options =
        Options::default().with_classes([CueClass::Negation, CueClass::Implicit, CueClass::Hedge]);
    let mut negations = workspace.resume(text, options, Cursor::default())?;
    while let Some(negation) = negations.next() {
        let cue = negation.cue.item(0);
        let is_joined =
            char_at(text, cue.end).is_some_and(|(next, _)| next == '-' || is_word_part(next));
        let first =
            findings.partition_point(|finding| finding.bytes.start < negation.sentence.start);
        for finding in findings
            .part_mut(first..)
            .iter_mut()
            .take_while(|finding| finding.bytes.start < negation.sentence.end)
        {
            let target = finding.bytes;
            // A target is taken as written, unless it opens with a whole word that negates the rest.
            let is_own = target.overlap(cue).is_some() && (cue.start > target.start || is_joined);
            let distance = |cue: Span| cue.start.abs_diff(target.start);
            if !is_own
                && target.covered_by(negation.scope).is_some()
                && (finding.cue.is_empty() || distance(cue) < distance(finding.cue))
            {
                finding.status = if negation.class == CueClass::Hedge {
                    Status::Uncertain
                } else {
                    Status::Negated
                };
                finding.cue = cue;
            }
        }
    }
    Ok(())
}
