//! The training loop: batches, a learning-rate schedule, early stopping and checkpoints.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use candle_core::{Device, Tensor};
use fastrand::Rng;
use indicatif::ProgressBar;
use serde::Deserialize;

use super::Parameters;
use super::adam::Adam;
use super::parameters::Snapshot;
use crate::files;

/// How long and how fast to train.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Schedule {
    pub epochs: usize,
    /// Stop after this many epochs without a better dev score, and keep the best epoch. At 0 all
    /// epochs run and the last is kept, which suits a dev set too small to choose by.
    pub patience: usize,
    /// Examples in a batch.
    pub batch: usize,
    /// The peak learning rate. It rises over the first twentieth of the steps and then falls to zero.
    pub rate: f32,
    pub weight_decay: f32,
}

impl Default for Schedule {
    fn default() -> Self {
        Self { epochs: 30, patience: 10, batch: 16, rate: 0.003, weight_decay: 0.01 }
    }
}

/// A network together with the data it learns from.
pub trait Learner {
    fn parameters(&self) -> &Parameters;
    /// The length of each training example.
    fn lengths(&self) -> Vec<usize>;
    /// The mean loss over some examples.
    fn loss(&self, examples: &[usize], rng: &mut Rng) -> Result<Tensor>;
    /// How good the network is on held-out data; higher is better.
    fn dev_score(&self) -> Result<f32>;
}

/// Trains until the schedule ends or patience runs out, and leaves the chosen epoch's weights in
/// place. A run that finds its checkpoint goes on from there, to the same
/// weights as one that was never stopped.
pub fn fit(
    name: &str,
    learner: &impl Learner,
    schedule: &Schedule,
    seed: u64,
    checkpoint: &Path,
) -> Result<()> {
    let parameters = learner.parameters();
    let lengths = learner.lengths();
    ensure!(!lengths.is_empty(), "the corpus has nothing to train the {name} network on");
    ensure!(schedule.epochs > 0 && schedule.batch > 0, "epochs and batch must be at least 1");
    let mut state = State::new(parameters)?;
    if checkpoint.exists() {
        state.load(parameters, checkpoint).with_context(|| {
            format!("cannot resume from {}; delete it to start again", checkpoint.display())
        })?;
        eprintln!("{name}: resuming after epoch {}", state.scores.len());
    }
    let steps_per_epoch = lengths.len().div_ceil(schedule.batch);
    while state.scores.len() < schedule.epochs
        && (schedule.patience == 0 || state.epochs_since_best() < schedule.patience)
    {
        let (epoch, started) = (state.scores.len(), Instant::now());
        let mut rng = Rng::with_seed(seed << 32 | epoch as u64);
        let progress = ProgressBar::new(steps_per_epoch as u64);
        let mut total_loss = 0.0;
        for (index, batch) in
            shuffled_batches(&lengths, schedule.batch, &mut rng).iter().enumerate()
        {
            let step = epoch * steps_per_epoch + index + 1;
            let done = step as f32 / (schedule.epochs * steps_per_epoch + 1) as f32;
            let rate = schedule.rate * (20.0 * done).min((1.0 - done) / 0.95);
            let loss = learner.loss(batch, &mut rng)?;
            total_loss += loss.to_scalar::<f32>()?;
            state.adam.step(parameters, loss.backward()?, step, rate, schedule.weight_decay)?;
            progress.inc(1);
        }
        progress.finish_and_clear();
        let score = learner.dev_score()?;
        state.scores.push(score);
        if schedule.patience == 0 || state.epochs_since_best() == 0 {
            state.best = parameters.snapshot()?;
        }
        state.save(parameters, checkpoint)?;
        let (loss, seconds) =
            (total_loss / steps_per_epoch as f32, started.elapsed().as_secs_f32());
        eprintln!(
            "{name}: epoch {}/{}, loss {loss:.4}, dev {score:.2}, {seconds:.1} s",
            epoch + 1,
            schedule.epochs
        );
    }
    parameters.restore(&state.best)?;
    Ok(())
}

/// Answers items in batches of like length, and returns the answers in the items' order.
pub fn in_batches<T, A>(
    items: &[T],
    length: impl Fn(&T) -> usize,
    mut answer: impl FnMut(&[&T]) -> Result<Vec<A>>,
) -> Result<Vec<A>> {
    const BATCH: usize = 32;
    let lengths: Vec<usize> = items.iter().map(length).collect();
    let mut answers = BTreeMap::new();
    for batch in batches_by_length((0..items.len()).collect(), &lengths, BATCH) {
        let answered = answer(&batch.iter().map(|&at| &items[at]).collect::<Vec<_>>())?;
        answers.extend(batch.into_iter().zip(answered));
    }
    Ok(answers.into_values().collect())
}

/// Groups examples of like length, so that little of a batch is padding.
fn batches_by_length(mut examples: Vec<usize>, lengths: &[usize], size: usize) -> Vec<Vec<usize>> {
    examples.sort_by_key(|&example| lengths[example]);
    examples.chunks(size).map(<[usize]>::to_vec).collect()
}

fn shuffled_batches(lengths: &[usize], size: usize, rng: &mut Rng) -> Vec<Vec<usize>> {
    // Sorting only within a pool gives an example new neighbours in every epoch.
    const BATCHES_PER_POOL: usize = 32;
    let mut order: Vec<usize> = (0..lengths.len()).collect();
    rng.shuffle(&mut order);
    let pools = order.chunks(size * BATCHES_PER_POOL);
    let mut batches: Vec<_> =
        pools.flat_map(|pool| batches_by_length(pool.to_vec(), lengths, size)).collect();
    rng.shuffle(&mut batches);
    batches
}

/// What a checkpoint holds besides the present weights.
struct State {
    adam: Adam,
    best: Snapshot,
    /// The dev score after each epoch so far.
    scores: Vec<f32>,
}

impl State {
    fn new(parameters: &Parameters) -> Result<Self> {
        Ok(Self { adam: Adam::new(parameters), best: parameters.snapshot()?, scores: Vec::new() })
    }

    fn best_score(&self) -> f32 {
        self.scores.iter().copied().fold(f32::MIN, f32::max)
    }

    fn epochs_since_best(&self) -> usize {
        self.scores.iter().rev().position(|&score| score == self.best_score()).unwrap_or(0)
    }

    fn save(&self, parameters: &Parameters, path: &Path) -> Result<()> {
        let mut tensors = Snapshot::from([(
            "scores".to_owned(),
            Tensor::new(self.scores.as_slice(), &Device::Cpu)?,
        )]);
        for (group, members) in [
            ("now/", parameters.snapshot()?),
            ("best/", self.best.clone()),
            ("adam/", self.adam.snapshot()?),
        ] {
            tensors.extend(
                members.into_iter().map(|(name, tensor)| (format!("{group}{name}"), tensor)),
            );
        }
        files::replace(path, |draft| Ok(candle_core::safetensors::save(&tensors, draft)?))
    }

    fn load(&mut self, parameters: &Parameters, path: &Path) -> Result<()> {
        let tensors = candle_core::safetensors::load(path, &Device::Cpu)?;
        let group = |group: &str| -> Snapshot {
            tensors
                .iter()
                .filter_map(|(name, tensor)| {
                    Some((name.strip_prefix(group)?.to_owned(), tensor.clone()))
                })
                .collect()
        };
        parameters.restore(&group("now/"))?;
        self.adam.restore(&group("adam/"))?;
        self.best = group("best/");
        self.scores = tensors.get("scores").context("it has no scores")?.to_vec1()?;
        Ok(())
    }
}
