//! Times calls one by one, and sums them up.

use std::fmt;
use std::time::{Duration, Instant};

use negscope_core::Result;
use serde::Serialize;

/// Calls `call` on all the inputs, again and again until the time is up.
pub fn repeat<T>(
    inputs: &mut [T],
    duration: Duration,
    mut call: impl FnMut(&mut T) -> Result<()>,
) -> Result<Vec<Duration>> {
    let (started, mut times) = (Instant::now(), Vec::new());
    loop {
        for input in &mut *inputs {
            let before = Instant::now();
            call(input)?;
            times.push(before.elapsed());
        }
        if started.elapsed() >= duration {
            return Ok(times);
        }
    }
}

pub fn microseconds(time: Duration) -> f64 {
    time.as_nanos() as f64 / 1e3
}

pub fn mean(times: &[Duration]) -> Duration {
    times.iter().sum::<Duration>().div_f64(times.len().max(1) as f64)
}

/// One stage's share of the mean call.
#[derive(Serialize)]
pub struct StageTime {
    pub name: &'static str,
    pub mean_us: f64,
}

#[derive(Default, Serialize)]
pub struct Report {
    pub kernel: &'static str,
    pub calls: usize,
    pub p50_us: f64,
    pub p90_us: f64,
    pub p99_us: f64,
    pub mean_us: f64,
    pub stages: Vec<StageTime>,
    pub first_call_us: f64,
    pub load_us: f64,
    pub tokens_per_second: f64,
    pub model_bytes: usize,
    pub workspace_bytes: usize,
}

impl Report {
    /// The figures that the times of the calls give.
    pub fn new(mut times: Vec<Duration>, tokens_per_call: f64) -> Self {
        let first_call_us = times.first().copied().map_or(0.0, microseconds);
        times.sort_unstable();
        let [p50_us, p90_us, p99_us] = [50, 90, 99].map(|percent| {
            times.get(times.len() * percent / 100).copied().map_or(0.0, microseconds)
        });
        let mean_us = microseconds(mean(&times));
        let tokens_per_second = (tokens_per_call * 1e6 / mean_us).round();
        Self {
            calls: times.len(),
            p50_us,
            p90_us,
            p99_us,
            mean_us,
            first_call_us,
            tokens_per_second,
            ..Self::default()
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { kernel, calls, p50_us, p90_us, p99_us, mean_us, first_call_us, load_us, .. } =
            self;
        writeln!(f, "kernel      {kernel}")?;
        writeln!(f, "calls       {calls}, on one thread")?;
        writeln!(
            f,
            "latency     p50 {p50_us:.1} µs, p90 {p90_us:.1} µs, p99 {p99_us:.1} µs, mean {mean_us:.1} µs"
        )?;
        for StageTime { name, mean_us } in &self.stages {
            writeln!(f, "stage       {name} {mean_us:.1} µs")?;
        }
        writeln!(f, "throughput  {} tokens a second", self.tokens_per_second)?;
        writeln!(f, "start       load {load_us:.0} µs, first call {first_call_us:.1} µs")?;
        writeln!(
            f,
            "memory      model {} bytes, workspace {} bytes",
            self.model_bytes, self.workspace_bytes
        )
    }
}
