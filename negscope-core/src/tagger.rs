//! The one tagger behind every task: features in, a logit per label out.

use heapless::Vec;

use crate::error::check;
use crate::format::{KeyIndex, Reader};
use crate::nn::{Logits, MAX_INPUTS, Network, Scratch};
use crate::slices::Lenient;
use crate::text::Token;
use crate::{Error, Feature, Kernel, Result};

#[derive(Clone, Debug)]
pub(crate) struct Tagger<'a> {
    /// Each feature with the values that it knows. Value `n` is row `n + 1` of its embedding.
    pub inputs: Vec<(Feature, KeyIndex<'a>), MAX_INPUTS>,
    pub network: Network<'a>,
}

/// A kernel and the memory for it to work in.
pub(crate) struct Engine<'a> {
    pub kernel: Kernel,
    pub scratch: Scratch<'a>,
}

impl<'a> Tagger<'a> {
    pub fn read(reader: &mut Reader<'a>, labels: usize) -> Result<Self> {
        let mut inputs: Vec<(Feature, KeyIndex), MAX_INPUTS> = Vec::new();
        for _ in 0..reader.value::<u8>("number of inputs")? {
            let input = (reader.value("feature")?, KeyIndex::read(reader, "vocabulary")?);
            inputs.push(input).map_err(|_| Error::InvalidModel("number of inputs"))?;
        }
        let network = Network::read(reader, inputs.iter().map(|(_, values)| values.len() + 1))?;
        check(network.labels == labels, "number of labels")?;
        Ok(Self { inputs, network })
    }

    pub fn needs_tags(&self) -> bool {
        self.inputs.iter().any(|(feature, _)| feature.needs_tags())
    }

    pub fn run<'e>(&self, text: &[u8], tokens: &[Token], engine: &'e mut Engine) -> Logits<'e> {
        self.run_batch(text, tokens, &[tokens.len()], engine)
    }

    /// Runs on several sentences. `lengths` says how many of `tokens` each has.
    pub fn run_batch<'e>(
        &self,
        text: &[u8],
        tokens: &[Token],
        lengths: &[usize],
        engine: &'e mut Engine,
    ) -> Logits<'e> {
        let row = |token: usize, input: usize| {
            let Some((feature, values)) = self.inputs.get(input) else { return 0 };
            values.find(feature.of(text, &tokens.item(token))).map_or(0, |at| at as u32 + 1)
        };
        self.network.run(engine.kernel, lengths, row, &mut engine.scratch)
    }
}
