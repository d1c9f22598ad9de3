//! A support vector regressor with an RBF kernel, over features that are either there or not.
//!
//! The squared distance between two such vectors is the number of features in only one of them. So
//! the file lists the support vectors that have each feature, and a prediction only counts.

use crate::error::check;
use crate::format::{Reader, Table};
use crate::slices::Lenient;
use crate::{Key, Result};

/// The most features in one vector.
pub const MAX_FEATURES: usize = 127;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Svr<'a> {
    pub gamma: f32,
    pub intercept: f32,
    /// Each support vector's coefficient, as a little-endian float.
    pub coefficients: &'a [[u8; 4]],
    /// The number of features in each.
    sizes: &'a [u8],
    /// For each feature, the support vectors that have it, as little-endian 16-bit numbers.
    pub owners: Table<'a>,
}

impl<'a> Svr<'a> {
    pub fn read(reader: &mut Reader<'a>) -> Result<Self> {
        const FIELD: &str = "regressor";
        let (gamma, intercept, sizes): (f32, f32, &[u8]) = reader.value(FIELD)?;
        let coefficients = reader.tensor(sizes.len(), FIELD)?;
        let is_sound = |number: f32| number.abs() <= 1e9;
        check(gamma >= 0.0 && is_sound(gamma) && is_sound(intercept), FIELD)?;
        check(coefficients.iter().all(|&bytes| is_sound(f32::from_le_bytes(bytes))), FIELD)?;
        Ok(Self {
            gamma,
            intercept,
            coefficients,
            sizes,
            owners: Table::read::<&[u8]>(reader, FIELD)?,
        })
    }

    pub fn support_vectors(&self) -> usize {
        self.sizes.len()
    }

    /// The prediction for features of which none stands twice. `shared` is scratch space, with a
    /// byte for each support vector.
    pub fn predict(&self, features: impl Iterator<Item = Key>, shared: &mut [u8]) -> f32 {
        shared.fill(0);
        let mut size = 0;
        for feature in features.take(MAX_FEATURES) {
            size += 1;
            for owners in self.owners.get::<&[u8]>(feature) {
                for &owner in owners.as_chunks().0 {
                    if let Some(count) = shared.get_mut(usize::from(u16::from_le_bytes(owner))) {
                        *count = count.wrapping_add(1);
                    }
                }
            }
        }
        let (step, mut power) = (libm::expf(-self.gamma), 1.0);
        let kernel: [f32; 256] = core::array::from_fn(|_| {
            let value = power;
            // Subnormal numbers are slow, and change nothing here.
            power = if value > 1e-20 { value * step } else { 0.0 };
            value
        });
        let vectors = self.coefficients.iter().zip(self.sizes).zip(&*shared);
        let terms = vectors.map(|((&coefficient, &other_size), &shared)| {
            let distance = other_size.wrapping_add(size).wrapping_sub(shared.wrapping_mul(2));
            f32::from_le_bytes(coefficient) * kernel.item(distance.into())
        });
        self.intercept + terms.sum::<f32>()
    }
}
