//! `negscope_check`.

use core::ffi::c_char;
use core::mem::offset_of;

use negscope_core::clinical::{CheckOptions, Finding, Status};
use negscope_core::{Error, Span};

use crate::results::NegscopeSpan;
use crate::status::{NegscopeStatus, guard};
use crate::workspace::NegscopeWorkspace;
use crate::{options, pointers};

/// The finding is stated, and neither denied nor doubted.
pub const NEGSCOPE_AFFIRMED: u32 = 0;
/// It is denied, ruled out, resolved or stopped.
pub const NEGSCOPE_NEGATED: u32 = 1;
/// It is possible, suspected or not yet excluded.
pub const NEGSCOPE_UNCERTAIN: u32 = 2;

/// How to read a note. Every field but `size` has its default at zero.
#[repr(C)]
pub struct NegscopeCheckOptions {
    /// sizeof(negscope_check_options).
    pub size: usize,
    /// The heading of the section that the text came from, such as "Family history".
    pub section: *const c_char,
    /// The bytes in `section`.
    pub section_size: usize,
    /// The NEGSCOPE_UNIT_ that targets and cues count.
    pub unit: u32,
}

/// What a note says of one target. Each cue is the words or heading behind an answer; it is empty
/// where there is none, or where your `section` is the reason.
#[repr(C)]
pub struct NegscopeFinding {
    /// The target.
    pub span: NegscopeSpan,
    /// What makes it negated or uncertain.
    pub cue: NegscopeSpan,
    /// What makes it historical.
    pub historical_cue: NegscopeSpan,
    /// What makes it hypothetical.
    pub hypothetical_cue: NegscopeSpan,
    /// What makes it another person's.
    pub other_person_cue: NegscopeSpan,
    /// NEGSCOPE_AFFIRMED, NEGSCOPE_NEGATED or NEGSCOPE_UNCERTAIN.
    pub status: u32,
    /// It belongs to the past.
    pub historical: bool,
    /// It stands under a condition, or in advice about what may happen.
    pub hypothetical: bool,
    /// It is about someone other than the patient.
    pub other_person: bool,
    /// It is affirmed, not hypothetical, and about the patient.
    pub present: bool,
    /// The call's own scratch space.
    pub reserved: [usize; 3],
}

// Core works in the caller's array, so its type must be this one.
const _: () = {
    assert!(
        size_of::<Finding>() == size_of::<NegscopeFinding>()
            && align_of::<Finding>() == align_of::<NegscopeFinding>()
    );
    assert!(offset_of!(Finding, other_person_cue) == offset_of!(NegscopeFinding, other_person_cue));
    assert!(offset_of!(Finding, status) == offset_of!(NegscopeFinding, status));
    assert!(offset_of!(Finding, present) == offset_of!(NegscopeFinding, present));
    assert!(
        Status::Affirmed as u32 == NEGSCOPE_AFFIRMED
            && Status::Negated as u32 == NEGSCOPE_NEGATED
            && Status::Uncertain as u32 == NEGSCOPE_UNCERTAIN
    );
};

/// Says whether the patient has each of `count` targets, and fills `count` findings in their order.
///
/// Targets may overlap and come in any order; the two arrays may not overlap. `options` may be NULL.
/// After NEGSCOPE_INVALID_SPAN, `*bad_target` is the index of the first target at fault; it may be
/// NULL too. After any failure the findings mean nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn negscope_check(
    workspace: *mut NegscopeWorkspace,
    text: *const c_char,
    text_size: usize,
    options: *const NegscopeCheckOptions,
    targets: *const NegscopeSpan,
    count: usize,
    findings: *mut NegscopeFinding,
    bad_target: *mut usize,
) -> NegscopeStatus {
    guard(|| {
        // SAFETY: the header's rules for pointers. The two kinds of finding have one layout.
        let (NegscopeWorkspace(workspace), text, targets, findings, bad_target) = unsafe {
            (
                pointers::one_mut(workspace)?,
                pointers::text(text, text_size)?,
                pointers::input(targets, count)?,
                pointers::outputs(findings.cast::<Finding>(), count)?,
                (!bad_target.is_null()).then(|| pointers::output(bad_target, 0)).transpose()?,
            )
        };
        let mut wanted = CheckOptions::default();
        // SAFETY: the header's rules for pointers.
        if let Some(given) = unsafe { pointers::options(options) }? {
            // SAFETY: likewise.
            wanted = wanted
                .with_section(unsafe { pointers::text(given.section, given.section_size) }?)
                .with_unit(options::unit(given.unit)?);
        }
        for (finding, target) in findings.iter_mut().zip(targets) {
            finding.write(Finding::new(Span::new(target.start, target.end)));
        }
        // SAFETY: there are as many targets as findings, so each was just written.
        let checked = workspace.check(text, wanted, unsafe { findings.assume_init_mut() });
        if let (Err(Error::BadSpan { index, .. }), Some(bad_target)) = (checked, bad_target) {
            *bad_target = index;
        }
        Ok(checked?)
    })
}
