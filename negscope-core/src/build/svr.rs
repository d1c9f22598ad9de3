//! A support vector regressor, as a solver gives it.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use super::writer::Writer;
use crate::error::check;
use crate::svr::{MAX_FEATURES, Svr};
use crate::{Key, Result};

/// An RBF regressor over features that are either there or not.
#[derive(Clone, Debug, PartialEq)]
pub struct SvrDraft {
    /// The kernel is `exp(-gamma * features in only one vector)`.
    pub gamma: f32,
    /// What is added to every prediction.
    pub intercept: f32,
    /// Up to 65,536 support vectors: each one's coefficient and features.
    pub vectors: Vec<(f32, Vec<Key>)>,
}

impl SvrDraft {
    pub(super) fn write(&self, writer: &mut Writer) -> Result<()> {
        let fits = self.vectors.len() <= 1 << 16
            && self.vectors.iter().all(|(_, features)| features.len() <= MAX_FEATURES);
        check(fits, "regressor's size")?;
        let mut owners: BTreeMap<Key, Vec<u8>> = BTreeMap::new();
        for (number, (_, features)) in (0..=u16::MAX).zip(&self.vectors) {
            features.iter().for_each(|&feature| {
                owners.entry(feature).or_default().extend(number.to_le_bytes())
            });
        }
        let sizes: Vec<u8> =
            self.vectors.iter().map(|(_, features)| features.len() as u8).collect();
        writer.value(&(self.gamma, self.intercept, sizes));
        writer.tensor(self.vectors.iter().flat_map(|(coefficient, _)| coefficient.to_le_bytes()));
        writer.table(owners.into_iter());
        Ok(())
    }
}

impl From<Svr<'_>> for SvrDraft {
    fn from(svr: Svr) -> Self {
        let mut vectors: Vec<_> =
            svr.coefficients.iter().map(|&bytes| (f32::from_le_bytes(bytes), Vec::new())).collect();
        for (feature, owners) in svr.owners.entries::<&[u8]>() {
            for &owner in owners.as_chunks().0 {
                if let Some((_, features)) = vectors.get_mut(usize::from(u16::from_le_bytes(owner)))
                {
                    features.push(feature);
                }
            }
        }
        Self { gamma: svr.gamma, intercept: svr.intercept, vectors }
    }
}
