//! Puts the caller's targets in text order and in bytes, and back again. The findings themselves
//! are the only memory there is, so each step sorts them.

use super::Finding;
use crate::slices::sort_by_key;
use crate::{Error, Offsets, Result, Span, Unit};

/// Clears the findings, checks their spans, and sorts them by where they start.
pub(super) fn prepare(text: &[u8], unit: Unit, findings: &mut [Finding]) -> Result<()> {
    for (index, finding) in findings.iter_mut().enumerate() {
        *finding = Finding { index, ..Finding::new(finding.span) };
    }
    // An offset that does not fit leaves its span empty. Ends and starts each take a pass in their
    // own order, so that long targets cost no more than short ones.
    let mut offsets = Offsets::new(text, unit);
    let mut in_bytes =
        |offset: usize| offsets.in_bytes(Span::new(offset, offset)).map(|span| span.start);
    sort_by_key(findings, |finding| finding.span.end);
    findings
        .iter_mut()
        .for_each(|finding| finding.bytes.end = in_bytes(finding.span.end).unwrap_or(0));
    sort_by_key(findings, |finding| finding.span.start);
    findings.iter_mut().for_each(|finding| {
        finding.bytes.start = in_bytes(finding.span.start).unwrap_or(usize::MAX)
    });

    let Some(index) = findings
        .iter()
        .filter(|finding| finding.bytes.is_empty())
        .map(|finding| finding.index)
        .min()
    else {
        return Ok(());
    };
    restore_order(findings);
    Err(Error::BadSpan { what: "target", index })
}

/// Gives the cues in the caller's unit, and the findings in the caller's order.
pub(super) fn finish(text: &[u8], unit: Unit, findings: &mut [Finding]) {
    let cues: [fn(&mut Finding) -> &mut Span; 4] = [
        |f| &mut f.cue,
        |f| &mut f.historical_cue,
        |f| &mut f.hypothetical_cue,
        |f| &mut f.other_person_cue,
    ];
    for cue in cues.into_iter().filter(|_| unit != Unit::Bytes) {
        sort_by_key(findings, |finding| *cue(&mut { *finding }));
        let mut offsets = Offsets::new(text, unit);
        findings.iter_mut().map(cue).for_each(|span| *span = offsets.in_unit(*span));
    }
    for finding in &mut *findings {
        finding.present = finding.status == super::Status::Affirmed
            && !finding.hypothetical
            && !finding.other_person;
    }
    restore_order(findings);
}

fn restore_order(findings: &mut [Finding]) {
    sort_by_key(findings, |finding| finding.index);
    findings.iter_mut().for_each(|finding| (finding.index, finding.bytes) = Default::default());
}
