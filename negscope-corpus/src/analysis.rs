//! Where scopes go wrong, after section 4.3 of Fancellu et al. (2016).

use serde::Serialize;

use crate::measures::Marked;
use crate::{Negation, Token};

/// One gold negation, and how its scope was predicted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Instance {
    /// Whether the scope is exactly right.
    pub is_exact: bool,
    /// The share of the sentence's words that are rightly in or out of the scope.
    accuracy: f64,
    cue: CueKind,
    /// Scope words before the cue, and the rest.
    sides: [usize; 2],
    /// Words in the scope's longest gap, the cue apart.
    gap: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum CueKind {
    OneWord,
    Prefix,
    Suffix,
    Multiword,
}

/// The instances that share a property.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Group {
    /// The property.
    pub name: &'static str,
    /// The number of instances.
    pub count: usize,
    /// Their mean share of rightly labelled words, in percent.
    pub word_accuracy: f64,
    /// The share that are exactly right, in percent.
    pub exact: f64,
}

/// How a variable goes with the share of rightly labelled words.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Correlation {
    /// The variable.
    pub name: &'static str,
    /// Pearson's r.
    pub r: f64,
    /// Its two-sided p-value, by Fisher's transformation.
    pub p: f64,
}

impl Instance {
    /// Compares two scopes of one cue, over the tokens of its sentence.
    pub fn new(text: &str, tokens: &[Token], gold: &Negation, predicted: &Negation) -> Self {
        let [gold, predicted] =
            [gold, predicted].map(|negation| Marked::new(text, tokens, negation));
        let has = |marks: &[(usize, _)], at: usize| marks.iter().any(|mark| mark.0 == at);
        let is_word = |at: &usize| !tokens[*at].is_punctuation(text);
        let words = || (0..tokens.len()).filter(is_word);
        let right = words().filter(|&at| has(&gold.scope, at) == has(&predicted.scope, at)).count();
        let cue = match gold.cue[..] {
            [(at, part)] if part.start > tokens[at].span.start => CueKind::Suffix,
            [(at, part)] if part.end < tokens[at].span.end => CueKind::Prefix,
            [_] => CueKind::OneWord,
            _ => CueKind::Multiword,
        };
        let left = gold
            .scope
            .iter()
            .filter(|mark| gold.cue.first().is_some_and(|cue| *mark < cue))
            .count();
        let gaps = gold.scope.windows(2).map(|pair| {
            (pair[0].0 + 1..pair[1].0).filter(is_word).filter(|&at| !has(&gold.cue, at)).count()
        });
        Self {
            is_exact: gold.scope == predicted.scope,
            accuracy: right as f64 / words().count().max(1) as f64,
            cue,
            sides: [left, gold.scope.len() - left],
            gap: gaps.max().unwrap_or(0),
        }
    }

    fn length(&self) -> usize {
        self.sides[0] + self.sides[1]
    }
}

type Named<T> = (&'static str, fn(&Instance) -> T);

/// Accuracy by kind of cue, length of scope and length of gap. Empty groups are left out.
pub fn groups(instances: &[Instance]) -> Vec<Group> {
    let properties: [Named<bool>; 12] = [
        ("one-word cue", |i| i.cue == CueKind::OneWord),
        ("prefix cue", |i| i.cue == CueKind::Prefix),
        ("suffix cue", |i| i.cue == CueKind::Suffix),
        ("multiword cue", |i| i.cue == CueKind::Multiword),
        ("no scope", |i| i.length() == 0),
        ("scope of 1-4 words", |i| (1..=4).contains(&i.length())),
        ("scope of 5-9 words", |i| (5..=9).contains(&i.length())),
        ("scope of 10-14 words", |i| (10..=14).contains(&i.length())),
        ("scope of 15 or more", |i| i.length() >= 15),
        ("no gap", |i| i.gap == 0),
        ("gap of 1-4 words", |i| (1..=4).contains(&i.gap)),
        ("gap of 5 or more", |i| i.gap >= 5),
    ];
    let group = |(name, holds): Named<bool>| {
        let members: Vec<&Instance> = instances.iter().filter(|instance| holds(instance)).collect();
        let percent = |value: fn(&Instance) -> f64| {
            100.0 * members.iter().map(|member| value(member)).sum::<f64>() / members.len() as f64
        };
        Group {
            name,
            count: members.len(),
            word_accuracy: percent(|i| i.accuracy),
            exact: percent(|i| f64::from(i.is_exact)),
        }
    };
    properties.into_iter().map(group).filter(|group| group.count > 0).collect()
}

/// The paper's correlations. Those of a variable that never varies are left out.
pub fn correlations(instances: &[Instance]) -> Vec<Correlation> {
    let variables: [Named<usize>; 7] = [
        ("length of the gap", |i| i.gap),
        ("scope length", Instance::length),
        ("scope length to the left", |i| i.sides[0]),
        ("scope length to the right", |i| i.sides[1]),
        ("prefix cue", |i| usize::from(i.cue == CueKind::Prefix)),
        ("suffix cue", |i| usize::from(i.cue == CueKind::Suffix)),
        ("multiword cue", |i| usize::from(i.cue == CueKind::Multiword)),
    ];
    let correlation = |(name, value): Named<usize>| {
        let r = pearson(
            &instances
                .iter()
                .map(|instance| [value(instance) as f64, instance.accuracy])
                .collect::<Vec<_>>(),
        );
        let z = r.clamp(-1.0, 1.0).atanh().abs() * (instances.len() as f64 - 3.0).sqrt();
        Correlation { name, r, p: libm::erfc(z / std::f64::consts::SQRT_2) }
    };
    variables.into_iter().map(correlation).filter(|correlation| correlation.p.is_finite()).collect()
}

/// Pearson's correlation, which is not a number if either side is constant.
pub fn pearson(pairs: &[[f64; 2]]) -> f64 {
    let means =
        [0, 1].map(|side| pairs.iter().map(|pair| pair[side]).sum::<f64>() / pairs.len() as f64);
    let covariance = |a: usize, b: usize| {
        pairs.iter().map(|pair| (pair[a] - means[a]) * (pair[b] - means[b])).sum::<f64>()
    };
    covariance(0, 1) / (covariance(0, 0) * covariance(1, 1)).sqrt()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Passage;

    #[test]
    fn describes_a_scope_with_a_gap() {
        let mut passage = Passage::default();
        let words = ["She", "came", ",", "but", "did", "not", "stay"]
            .map(|word| passage.push_token(word, None));
        let negation = |scope: &[usize]| Negation {
            cue: vec![words[5]],
            scope: scope.iter().map(|&at| words[at]).collect(),
            ..Negation::default()
        };
        let instance = Instance::new(
            &passage.text,
            &passage.tokens.unwrap(),
            &negation(&[0, 4, 6]),
            &negation(&[4, 6]),
        );
        assert_eq!(
            instance,
            Instance {
                is_exact: false,
                accuracy: 5.0 / 6.0,
                cue: CueKind::OneWord,
                sides: [2, 1],
                gap: 2
            }
        );
    }

    #[test]
    fn pearson_matches_a_worked_example() {
        assert!((pearson(&[[1.0, 2.0], [2.0, 1.0], [3.0, 4.0], [4.0, 3.0]]) - 0.6).abs() < 1e-12);
    }
}
