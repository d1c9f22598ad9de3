//! The calls that can be timed on a user's text, and their stages.

use std::hint::black_box;

use negscope_core::clinical::{CheckOptions, Finding};
use negscope_core::{Options, Result, Span, Workspace};

/// Letters in the shortest word that `check` is asked about.
const TARGET_LETTERS: usize = 8;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Task {
    /// Cues, scopes and events
    Tag,
    /// Those, and each negated verb's interpretations
    Interpret,
    /// The status of every word of eight letters or more
    Check,
    /// Each text against itself
    Compare,
}

/// How far a call goes. Each does the work of the one before it, and more.
#[derive(Clone, Copy)]
pub enum Stage {
    Cues,
    Scopes,
    Interpretations,
    Rules,
    Comparison,
}

pub struct Call<'a> {
    text: &'a str,
    targets: Vec<Finding>,
}

impl Task {
    pub fn stages(self) -> &'static [(&'static str, Stage)] {
        const TAGGING: [(&str, Stage); 3] = [
            ("cues", Stage::Cues),
            ("scopes", Stage::Scopes),
            ("interpretations", Stage::Interpretations),
        ];
        match self {
            Self::Tag => &TAGGING[..2],
            Self::Interpret => &TAGGING,
            Self::Check => &[("check", Stage::Rules)],
            Self::Compare => &[("compare", Stage::Comparison)],
        }
    }
}

impl<'a> Call<'a> {
    pub fn new(text: &'a str) -> Self {
        let words = text
            .split(|c: char| !c.is_ascii_alphabetic())
            .filter(|word| word.len() >= TARGET_LETTERS);
        let place = |word: &str| word.as_ptr().addr() - text.as_ptr().addr();
        Self {
            text,
            targets: words
                .map(|word| Finding::new(Span::new(place(word), place(word) + word.len())))
                .collect(),
        }
    }

    /// Returns the number of negations, findings or differences. `buffer` grows when it must.
    pub fn run(
        &mut self,
        stage: Stage,
        workspace: &mut Workspace,
        options: Options,
        buffer: &mut Vec<u8>,
    ) -> Result<usize> {
        match stage {
            Stage::Rules => workspace
                .check(self.text, CheckOptions::default(), &mut self.targets)
                .map(|()| self.targets.len()),
            Stage::Comparison => {
                Ok(workspace.reference(self.text)?.compare(self.text)?.differences().count())
            }
            Stage::Cues | Stage::Scopes | Stage::Interpretations => {
                let mut negations = workspace
                    .tag(self.text, options.with_cues_only(matches!(stage, Stage::Cues)))?;
                let mut count = 0;
                while black_box(negations.next()).is_some() {
                    count += 1;
                    if matches!(stage, Stage::Interpretations) {
                        while let Some(needed) =
                            room_needed(negations.interpret(buffer).map(black_box))?
                        {
                            buffer.resize(needed, 0);
                        }
                    }
                }
                Ok(count)
            }
        }
    }
}

fn room_needed<T>(outcome: Result<T>) -> Result<Option<usize>> {
    match outcome {
        Err(negscope_core::Error::OutputTooSmall { needed }) => Ok(Some(needed)),
        other => other.map(|_| None),
    }
}
