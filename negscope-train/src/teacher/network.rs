//! The teacher: a pretrained encoder that is told the cue and marks the scope and the event.

use std::path::Path;

use anyhow::{Result, anyhow, ensure};
use candle_core::{Device, Tensor};
use fastrand::Rng;
use negscope_core::Span;
use negscope_corpus::measures::Scores;
use negscope_corpus::{Negation, Passage};
use tokenizers::Tokenizer;

use super::Pretrained;
use super::encoder::Encoder;
use crate::files;
use crate::learn::{
    Affine, Learner, Parameters, Schedule, batches_by_length, binary_cross_entropy, fit, sigmoid,
};
use crate::stages::scopes::merit;

/// New weights start from nothing, so they learn faster than pretrained ones.
const NEW_WEIGHTS_PACE: f32 = 20.0;
/// The event is one word of many, and matters less than the scope.
const LOSS_WEIGHTS: [f32; 2] = [1.0, 0.5];

/// How a subword stands to the cue.
#[derive(Clone, Copy)]
enum Mark {
    None,
    Cue,
    WordWithAffix,
}

/// A sentence and one of its cues, in the encoder's subwords.
pub struct Question {
    ids: Vec<u32>,
    marks: Vec<Mark>,
    /// Each word outside the cue, and the subword that answers for it.
    words: Vec<(Span, usize)>,
}

/// The teacher's view of one word.
pub struct Verdict {
    pub word: Span,
    pub scope: f32,
    pub event: f32,
}

pub struct Teacher {
    tokenizer: Tokenizer,
    parameters: Parameters,
    encoder: Encoder,
    marks: Tensor,
    head: Affine,
}

impl Teacher {
    pub fn new(pretrained: Pretrained, device: &Device, seed: u64) -> Result<Self> {
        let mut parameters = Parameters::new(device);
        let encoder = Encoder::new(&pretrained, &mut parameters)?;
        let (width, mut rng) = (encoder.width(), Rng::with_seed(seed));
        let mut noise = |count: usize, size: f32| -> Vec<f32> {
            (0..count).map(|_| (2.0 * rng.f32() - 1.0) * size).collect()
        };
        let mut new = |name: &str, values: Vec<f32>, shape: &[usize]| {
            parameters.add(name, &Tensor::from_vec(values, shape, device)?, NEW_WEIGHTS_PACE)
        };
        // Unmarked subwords start exactly as the encoder knows them.
        let marks = new("marks", [vec![0.0; width], noise(2 * width, 0.12)].concat(), &[3, width])?;
        let head = Affine {
            weight: new("head.weight", noise(2 * width, 0.03), &[width, 2])?,
            bias: new("head.bias", vec![-0.5, -3.0], &[2])?,
        };
        Ok(Self { tokenizer: pretrained.tokenizer, parameters, encoder, marks, head })
    }

    /// Fine-tunes on the negations of tokenized sentences, and returns the scores on `dev`.
    pub fn train(
        &self,
        train: &[Passage],
        dev: &[Passage],
        schedule: &Schedule,
        seed: u64,
        checkpoint: &Path,
    ) -> Result<Scores> {
        let lesson = Lesson { teacher: self, train: self.gold_questions(train)?, dev };
        fit("teacher", &lesson, schedule, seed, checkpoint)?;
        self.score(dev)
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        files::replace(path, |draft| {
            Ok(candle_core::safetensors::save(&self.parameters.snapshot()?, draft)?)
        })
    }

    pub fn load(&self, path: &Path) -> Result<()> {
        self.parameters.restore(&candle_core::safetensors::load(path, &Device::Cpu)?)
    }

    /// The *SEM measures with gold cues.
    pub fn score(&self, passages: &[Passage]) -> Result<Scores> {
        let (questions, _): (Vec<_>, Vec<_>) = self.gold_questions(passages)?.into_iter().unzip();
        let mut answers = self.answer(&questions)?.into_iter();
        let mut scores = Scores::default();
        for Passage { text, tokens, negations } in passages {
            let predicted = negations.iter().zip(answers.by_ref()).map(|(gold, verdicts)| {
                let likely = |chance: fn(&Verdict) -> f32| {
                    verdicts.iter().filter(|v| chance(v) > 0.5).map(|v| v.word).collect()
                };
                Negation { scope: likely(|v| v.scope), event: likely(|v| v.event), ..gold.clone() }
            });
            scores.add(
                text,
                tokens.as_deref().unwrap_or_default(),
                negations,
                &predicted.collect::<Vec<_>>(),
            );
        }
        Ok(scores)
    }

    fn gold_questions<'a>(&self, passages: &'a [Passage]) -> Result<Vec<(Question, &'a Negation)>> {
        let mut questions = Vec::new();
        for passage in passages {
            let tokens = passage.token_spans().unwrap_or_default();
            ensure!(
                !tokens.is_empty(),
                "the teacher needs a corpus with its own tokens, such as *SEM columns"
            );
            for negation in &passage.negations {
                questions.push((self.question(&passage.text, &tokens, &negation.cue)?, negation));
            }
        }
        Ok(questions)
    }

    pub fn question(&self, text: &str, tokens: &[Span], cue: &[Span]) -> Result<Question> {
        // The sentence is typed out afresh, so that treebank tokens and raw text look the same.
        let mut typed = String::new();
        let mut pieces = Vec::new();
        for token in tokens {
            let word = &text[token.range()];
            if !hugs_previous(word) && !typed.ends_with(['(', '-']) {
                typed.push(' ');
            }
            let is_split = token.split_at_cue(cue).count() > 1;
            for (piece, is_cue) in token.split_at_cue(cue) {
                let start = typed.len();
                typed.push_str(&plain_punctuation(&text[piece.range()]));
                let mark = if is_split {
                    Mark::WordWithAffix
                } else if is_cue {
                    Mark::Cue
                } else {
                    Mark::None
                };
                pieces.push((piece, Span::new(start, typed.len()), is_cue, mark));
            }
        }
        let encoding = self.tokenizer.encode(typed, true).map_err(|error| anyhow!(error))?;
        let mut question = Question {
            ids: encoding.get_ids().to_vec(),
            marks: vec![Mark::None; encoding.len()],
            words: Vec::new(),
        };
        for (piece, place, is_cue, mark) in pieces {
            let offsets = encoding.get_offsets().iter().enumerate();
            let subwords: Vec<usize> = offsets
                .filter_map(|(at, &(start, end))| place.overlap(Span::new(start, end)).map(|_| at))
                .collect();
            if !matches!(mark, Mark::None) {
                subwords.iter().for_each(|&at| question.marks[at] = mark);
            }
            if !is_cue && text[piece.range()].contains(char::is_alphanumeric) {
                question.words.extend(subwords.first().map(|&at| (piece, at)));
            }
        }
        Ok(question)
    }

    pub fn answer(&self, questions: &[Question]) -> Result<Vec<Vec<Verdict>>> {
        let lengths: Vec<usize> = questions.iter().map(|question| question.ids.len()).collect();
        let mut answers: Vec<Vec<Verdict>> = questions.iter().map(|_| Vec::new()).collect();
        for batch in batches_by_length((0..questions.len()).collect(), &lengths, 32) {
            let logits = self
                .logits(&batch.iter().map(|&at| &questions[at]).collect::<Vec<_>>(), None)?
                .to_vec3::<f32>()?;
            for (&at, logits) in batch.iter().zip(logits) {
                let verdict = |&(word, subword): &(Span, usize)| Verdict {
                    word,
                    scope: sigmoid(logits[subword][0]),
                    event: sigmoid(logits[subword][1]),
                };
                answers[at] = questions[at].words.iter().map(verdict).collect();
            }
        }
        Ok(answers)
    }

    /// Scope and event logits, `[batch, length, 2]`.
    fn logits(&self, batch: &[&Question], rng: Option<&mut Rng>) -> Result<Tensor> {
        let length = batch.iter().map(|question| question.ids.len()).max().unwrap_or(0);
        let (mut ids, mut marks, mut padding) = (Vec::new(), Vec::new(), Vec::new());
        for (question, at) in
            batch.iter().flat_map(|question| (0..length).map(move |at| (question, at)))
        {
            ids.push(question.ids.get(at).copied().unwrap_or(0));
            marks.push(question.marks.get(at).map_or(0, |&mark| mark as u32));
            padding.push(if at < question.ids.len() { 0.0f32 } else { -1e4 });
        }
        let (device, training) = (&self.parameters.device, rng.is_some());
        let added = self.marks.embedding(&Tensor::new(marks, device)?)?;
        let added = if training { added } else { added.detach() };
        let ids = Tensor::from_vec(ids, (batch.len(), length), device)?;
        let rows = self.encoder.encode(&ids, &added, &Tensor::new(padding, device)?, rng)?;
        Ok(self.head.linear(&rows, training)?.reshape((batch.len(), length, 2))?)
    }
}

fn hugs_previous(word: &str) -> bool {
    let word = word.to_lowercase().replace('’', "'");
    let is_clitic = ["n't", "'s", "'m", "'d", "'ll", "'re", "'ve"].contains(&word.as_str());
    is_clitic || [",", ".", ";", ":", "?", "!", ")", "%", "-"].contains(&word.as_str())
}

fn plain_punctuation(word: &str) -> String {
    match word {
        "``" | "''" | "“" | "”" => "\"".to_owned(),
        "—" | "–" => "--".to_owned(),
        _ => word.replace(['’', '‘', '`'], "'"),
    }
}

struct Lesson<'a> {
    teacher: &'a Teacher,
    train: Vec<(Question, &'a Negation)>,
    dev: &'a [Passage],
}

impl Learner for Lesson<'_> {
    fn parameters(&self) -> &Parameters {
        &self.teacher.parameters
    }

    fn lengths(&self) -> Vec<usize> {
        self.train.iter().map(|(question, _)| question.ids.len()).collect()
    }

    fn loss(&self, examples: &[usize], rng: &mut Rng) -> Result<Tensor> {
        let batch: Vec<&Question> = examples.iter().map(|&at| &self.train[at].0).collect();
        let logits = self.teacher.logits(&batch, Some(rng))?;
        let length = logits.dim(1)?;
        let mut targets = vec![[0.0f32; 2]; batch.len() * length];
        let mut weights = targets.clone();
        for (row, (question, gold)) in examples.iter().map(|&at| &self.train[at]).enumerate() {
            for &(word, subword) in &question.words {
                targets[row * length + subword] = [&gold.scope, &gold.event]
                    .map(|spans| f32::from(word.covered_by(spans).is_some()));
                weights[row * length + subword] = LOSS_WEIGHTS;
            }
        }
        let tensor = |values: &[[f32; 2]]| {
            Tensor::from_slice(values.as_flattened(), logits.shape(), logits.device())
        };
        let losses = (binary_cross_entropy(&logits, &tensor(&targets)?)? * tensor(&weights)?)?;
        Ok((losses.sum_all()? / (batch.len() * length) as f64)?)
    }

    fn dev_score(&self) -> Result<f32> {
        Ok(merit(&self.teacher.score(self.dev)?))
    }
}
