//! The scope network's second opinion on how far a negation reaches.

use core::ops::Range;

use super::triggers::Line;
use crate::Model;
use crate::scope::{INSIDE, ScopeFinder};
use crate::slices::Lenient;
use crate::tagger::Engine;

/// Answers for the cues of one sentence.
pub(super) struct Veto<'r, 'a> {
    pub model: &'r Model<'a>,
    pub scopes: &'r mut ScopeFinder<'a>,
    pub engine: &'r mut Engine<'a>,
    pub logits: &'r mut [f32],
    pub veto_below: Option<f32>,
    /// The tokens of the cue that `logits` are for. Targets come in order, so each cue runs once.
    pub cue: Range<usize>,
}

impl Veto<'_, '_> {
    pub fn vetoes(&mut self, line: Line, cue: Range<usize>, target: usize) -> bool {
        let (Some(threshold), Some(stage)) = (self.veto_below, &self.model.scopes) else {
            return false;
        };
        if self.cue != cue {
            let reach = self.model.text.reach();
            let window = self.scopes.only_window(
                line.text,
                line.tokens,
                cue.start,
                &[line.span(cue.start, cue.len())],
                reach,
            );
            // Past its window, the network has no opinion.
            self.logits.part_mut(..line.tokens.len()).fill(f32::MAX);
            let logits = stage.tagger.run(line.text, window, self.engine);
            self.logits
                .part_mut(cue.start.saturating_sub(reach)..)
                .iter_mut()
                .zip(logits.iter())
                .for_each(|(kept, logits)| *kept = logits.item(INSIDE));
            self.cue = cue;
        }
        line.is_word(target) && self.logits.item(target) < threshold
    }
}
