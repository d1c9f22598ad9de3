//! AdamW. candle's own keeps its moments private, so a checkpoint could not hold them, and it
//! takes a dozen passes over each tensor where this takes one.

use anyhow::{Context, Result, ensure};
use candle_core::backprop::GradStore;
use candle_core::{Device, Tensor};

use super::Parameters;
use super::parameters::Snapshot;

const MEAN_DECAY: f32 = 0.9;
const SQUARE_DECAY: f32 = 0.999;
const EPSILON: f32 = 1e-8;
const LARGEST_GRADIENT_NORM: f32 = 1.0;

/// The running mean and mean square of every gradient.
pub struct Adam {
    moments: Vec<Vec<[f32; 2]>>,
}

impl Adam {
    pub fn new(parameters: &Parameters) -> Self {
        Self {
            moments: parameters.all.iter().map(|p| vec![[0.0; 2]; p.value.elem_count()]).collect(),
        }
    }

    /// Takes step number `step`, counted from 1.
    pub fn step(
        &mut self,
        parameters: &Parameters,
        mut store: GradStore,
        step: usize,
        rate: f32,
        decay: f32,
    ) -> Result<()> {
        let mut gradients = Vec::new();
        for parameter in &parameters.all {
            // Some candle operations drop the gradient without a word.
            let gradient = store
                .remove(&parameter.value)
                .with_context(|| format!("{} got no gradient", parameter.name))?;
            gradients.push(gradient.flatten_all()?.to_vec1::<f32>()?);
        }
        let norm = gradients.iter().map(|gradient| sum_of_squares(gradient)).sum::<f32>().sqrt();
        ensure!(norm.is_finite(), "training diverged; lower the learning rate");
        let clip = (LARGEST_GRADIENT_NORM / norm).min(1.0);
        let unbias = |decay: f32| 1.0 / (1.0 - decay.powf(step as f32));
        let (unbias_mean, unbias_square) = (unbias(MEAN_DECAY), unbias(SQUARE_DECAY));

        for ((parameter, gradient), moments) in
            parameters.all.iter().zip(gradients).zip(&mut self.moments)
        {
            let rate = rate * parameter.pace;
            let kept = if parameter.value.rank() > 1 { 1.0 - rate * decay } else { 1.0 };
            let mut values = parameter.value.flatten_all()?.to_vec1::<f32>()?;
            for ((value, gradient), [mean, square]) in values.iter_mut().zip(gradient).zip(moments)
            {
                let gradient = gradient * clip;
                *mean = flush(MEAN_DECAY * *mean + (1.0 - MEAN_DECAY) * gradient);
                *square =
                    flush(SQUARE_DECAY * *square + (1.0 - SQUARE_DECAY) * gradient * gradient);
                *value = *value * kept
                    - rate * *mean * unbias_mean / ((*square * unbias_square).sqrt() + EPSILON);
            }
            parameter.value.set(&Tensor::from_vec(
                values,
                parameter.value.shape(),
                &parameters.device,
            )?)?;
        }
        Ok(())
    }

    pub fn snapshot(&self) -> Result<Snapshot> {
        let tensor = |moments: &[[f32; 2]]| Tensor::new(moments.as_flattened(), &Device::Cpu);
        self.moments
            .iter()
            .enumerate()
            .map(|(index, moments)| Ok((index.to_string(), tensor(moments)?)))
            .collect()
    }

    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<()> {
        for (index, moments) in self.moments.iter_mut().enumerate() {
            let saved = snapshot
                .get(&index.to_string())
                .context("the checkpoint lacks the optimizer's state")?;
            *moments = saved.to_vec1::<f32>()?.as_chunks().0.to_vec();
        }
        Ok(())
    }
}

/// The moments of a rare word decay toward subnormal numbers, which are slow.
fn flush(moment: f32) -> f32 {
    if moment.abs() < 1e-30 { 0.0 } else { moment }
}

/// Sixteen separate sums, so that the loop vectorizes.
fn sum_of_squares(values: &[f32]) -> f32 {
    let mut sums = [0.0; 16];
    for chunk in values.chunks(16) {
        sums.iter_mut().zip(chunk).for_each(|(sum, value)| *sum += value * value);
    }
    sums.iter().sum()
}
