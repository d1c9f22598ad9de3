//! Times calls one by one, and sums them up.

use std::fmt;
use std::time::{Duration, Instant};

use negscope_core::{Kernel, Result};
use serde::Serialize;

/// Calls `call` on all the inputs, again and again until the time is up.
pub fn repeat<T>(
    inputs: &[T],
    duration: Duration,
    mut call: impl FnMut(&T) -> Result<()>,
) -> Result<Vec<Duration>> {
    let (started, mut times) = (Instant::now(), Vec::new());
    loop {
        for input in inputs {
            let before = Instant::now();
            call(input)?;
            times.push(before.elapsed());
        }
        if started.elapsed() >= duration {
            return Ok(times);
        }
    }
}

#[derive(Serialize)]
pub struct Report {
    kernel: &'static str,
    calls: usize,
    p50_us: f64,
    p90_us: f64,
    p99_us: f64,
    first_call_us: f64,
    load_us: f64,
    tokens_per_second: f64,
    model_bytes: usize,
    workspace_bytes: usize,
}

impl Report {
    pub fn new(
        mut times: Vec<Duration>,
        tokens_per_call: f64,
        load: Duration,
        kernel: Kernel,
        model_bytes: usize,
        workspace_bytes: usize,
    ) -> Self {
        let microseconds =
            |time: Option<&Duration>| time.map_or(0.0, |time| time.as_nanos() as f64 / 1e3);
        let first_call_us = microseconds(times.first());
        times.sort_unstable();
        let [p50_us, p90_us, p99_us] =
            [50, 90, 99].map(|percent| microseconds(times.get(times.len() * percent / 100)));
        let tokens_per_second = (tokens_per_call * times.len() as f64
            / times.iter().sum::<Duration>().as_secs_f64())
        .round();
        let load_us = microseconds(Some(&load));
        Self {
            kernel: kernel.name(),
            calls: times.len(),
            p50_us,
            p90_us,
            p99_us,
            first_call_us,
            load_us,
            tokens_per_second,
            model_bytes,
            workspace_bytes,
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "kernel      {}", self.kernel)?;
        writeln!(f, "calls       {}, a sentence each, on one thread", self.calls)?;
        writeln!(
            f,
            "latency     p50 {:.1} µs, p90 {:.1} µs, p99 {:.1} µs",
            self.p50_us, self.p90_us, self.p99_us
        )?;
        writeln!(f, "throughput  {} tokens a second", self.tokens_per_second)?;
        writeln!(
            f,
            "start       load {:.0} µs, first call {:.1} µs",
            self.load_us, self.first_call_us
        )?;
        writeln!(
            f,
            "memory      model {} bytes, workspace {} bytes",
            self.model_bytes, self.workspace_bytes
        )
    }
}
