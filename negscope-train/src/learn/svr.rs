//! Epsilon-SVR by sequential minimal optimization, with the second-order choice of pairs that LIBSVM
//! uses (Fan, Chen and Lin 2005). Features are either there or not, so distances are small counts.

use negscope_core::Key;

/// Optimization stops when no pair of variables is further than this from optimal.
const TOLERANCE: f64 = 1e-3;

/// The squared distance between every two examples.
pub struct Distances(Vec<Vec<u8>>);

impl Distances {
    /// Each example's features must be sorted.
    pub fn new(examples: &[Vec<Key>]) -> Self {
        let between = |a: &Vec<Key>, b: &Vec<Key>| {
            let shared = a.iter().filter(|feature| b.binary_search(feature).is_ok()).count();
            (a.len() + b.len() - 2 * shared) as u8
        };
        Self(examples.iter().map(|a| examples.iter().map(|b| between(a, b)).collect()).collect())
    }
}

#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct Settings {
    pub c: f64,
    pub gamma: f64,
    pub epsilon: f64,
}

pub struct Fit {
    /// Each support vector's example, and its coefficient.
    pub vectors: Vec<(usize, f64)>,
    pub intercept: f64,
    kernel: [f64; 256],
}

/// One of an example's two dual variables: for a target above the tube, or below it.
#[derive(Clone, Copy)]
struct Variable {
    example: usize,
    /// From 0 to C for the first kind, and from -C to 0 for the second.
    value: f64,
    bounds: [f64; 2],
    /// What the objective gains as the value rises.
    gain: f64,
}

impl Fit {
    /// Fits the examples that `chosen` lists.
    pub fn new(
        distances: &Distances,
        targets: &[f64],
        chosen: &[usize],
        Settings { c, gamma, epsilon }: Settings,
    ) -> Self {
        let kernel: [f64; 256] = std::array::from_fn(|distance| (-gamma * distance as f64).exp());
        let both = |&example: &usize| {
            [([0.0, c], -epsilon), ([-c, 0.0], epsilon)].map(|(bounds, margin)| Variable {
                example,
                value: 0.0,
                bounds,
                gain: targets[example] + margin,
            })
        };
        let mut variables: Vec<Variable> = chosen.iter().flat_map(both).collect();
        let similarity = |a: usize| {
            let (row, kernel) = (&distances.0[a], &kernel);
            move |b: usize| kernel[usize::from(row[b])]
        };
        let intercept = loop {
            let can_rise = variables
                .iter()
                .copied()
                .enumerate()
                .filter(|(_, variable)| variable.value < variable.bounds[1]);
            let Some((i, up)) = can_rise.max_by(|a, b| a.1.gain.total_cmp(&b.1.gain)) else {
                break 0.0;
            };
            let like_up = similarity(up.example);
            let (mut lowest, mut best) = (up.gain, (0.0, i, 0.0));
            for (j, down) in variables.iter().enumerate().filter(|(_, variable)| {
                variable.value > variable.bounds[0] && variable.gain < up.gain
            }) {
                let step = (up.gain - down.gain) / (2.0 - 2.0 * like_up(down.example)).max(1e-12);
                let progress = step * (up.gain - down.gain);
                lowest = lowest.min(down.gain);
                if progress > best.0 {
                    best = (progress, j, step);
                }
            }
            if up.gain - lowest < TOLERANCE {
                break f64::midpoint(up.gain, lowest_gain(&variables).unwrap_or(lowest));
            }
            let (_, j, step) = best;
            let down = variables[j];
            let step = step.min(up.bounds[1] - up.value).min(down.value - down.bounds[0]);
            variables[i].value = (up.value + step).min(up.bounds[1]);
            variables[j].value = (down.value - step).max(down.bounds[0]);
            let like_down = similarity(down.example);
            for variable in &mut variables {
                variable.gain -= step * (like_up(variable.example) - like_down(variable.example));
            }
        };
        let coefficients = variables
            .as_chunks()
            .0
            .iter()
            .map(|[above, below]| (above.example, above.value + below.value));
        Self {
            vectors: coefficients.filter(|&(_, coefficient)| coefficient != 0.0).collect(),
            intercept,
            kernel,
        }
    }

    pub fn predict(&self, distances: &Distances, example: usize) -> f64 {
        let term = |&(vector, coefficient): &(usize, f64)| {
            coefficient * self.kernel[usize::from(distances.0[example][vector])]
        };
        self.intercept + self.vectors.iter().map(term).sum::<f64>()
    }
}

fn lowest_gain(variables: &[Variable]) -> Option<f64> {
    variables
        .iter()
        .filter(|variable| variable.value > variable.bounds[0])
        .map(|variable| variable.gain)
        .reduce(f64::min)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The conditions of Karush, Kuhn and Tucker hold only at the optimum.
    #[test]
    fn the_fit_is_optimal() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut example = || {
            let mut features: Vec<Key> =
                (0..12).filter(|_| rng.bool()).map(Key::of_number).collect();
            features.sort_unstable();
            let target = features.len() as f64 / 2.0 + rng.f64();
            (features, target)
        };
        let (examples, targets): (Vec<_>, Vec<_>) = (0..200).map(|_| example()).unzip();
        let (distances, settings) =
            (Distances::new(&examples), Settings { c: 2.0, gamma: 0.1, epsilon: 0.2 });
        let fit = Fit::new(&distances, &targets, &(0..200).collect::<Vec<_>>(), settings);
        assert!(fit.vectors.iter().map(|(_, coefficient)| coefficient).sum::<f64>().abs() < 1e-9);
        for (at, target) in targets.iter().enumerate() {
            let coefficient =
                fit.vectors.iter().find(|(vector, _)| *vector == at).map_or(0.0, |vector| vector.1);
            let error = target - fit.predict(&distances, at);
            let outside = error.abs() - settings.epsilon;
            assert!(coefficient * error >= 0.0);
            assert!(coefficient.abs() >= settings.c - 1e-9 || outside <= TOLERANCE);
            assert!(coefficient == 0.0 || outside >= -TOLERANCE);
        }
    }
}
