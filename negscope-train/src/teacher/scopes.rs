//! The teacher of scopes: a pretrained encoder, fine-tuned, that is told the cue and marks the scope
//! and the event.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use candle_core::{Device, Tensor};
use fastrand::Rng;
use negscope_core::{CueClass, Span, Unit, Workspace};
use negscope_corpus::measures::Scores;
use negscope_corpus::{Negation, Passage};
use serde::{Deserialize, Serialize};
use tokenizers::Tokenizer;

use super::encoder::Encoder;
use super::job::Chosen;
use super::labels::Labels;
use super::subwords::Subwords;
use super::{Pretrained, Teacher, TeacherRecipe};
use crate::learn::{Affine, Learner, Parameters, binary_cross_entropy, fit, in_batches, sigmoid};
use crate::places::Places;
use crate::stages::scopes::{EVENT_WEIGHT, merit};

/// New weights start from nothing, so they learn faster than pretrained ones.
const NEW_WEIGHTS_PACE: f32 = 20.0;

/// How a subword stands to the cue.
#[derive(Clone, Copy)]
enum Mark {
    None,
    Cue,
    WordWithAffix,
}

/// A sentence and one of its cues, in the encoder's subwords.
struct Question {
    ids: Vec<u32>,
    marks: Vec<Mark>,
    /// Each word outside the cue, and the subword that answers for it.
    words: Vec<(Span, usize)>,
}

/// The teacher's view of one word.
struct Verdict {
    word: Span,
    scope: f32,
    event: f32,
}

/// One cue, and the teacher's view of the words around it.
#[derive(Serialize, Deserialize)]
pub struct ScopeLabels {
    class: CueClass,
    pub cue: Vec<Span>,
    pub scope: Vec<Chance>,
    pub event: Vec<Chance>,
}

/// The probability, in percent, of the words in a span. Words in no span have 0.
pub type Chance = (Span, u8);

impl ScopeLabels {
    fn new(negation: &Negation, verdicts: &[Verdict]) -> Self {
        let runs = |chance: fn(&Verdict) -> f32| {
            // Steps of 5% lose nothing that a student could learn, and make the runs long.
            let percent = |verdict: &Verdict| (chance(verdict) * 20.0).round() as u8 * 5;
            let runs = verdicts.chunk_by(|a, b| percent(a) == percent(b));
            runs.map(|run| {
                (Span::new(run[0].word.start, run[run.len() - 1].word.end), percent(&run[0]))
            })
            .filter(|(_, percent)| *percent > 0)
            .collect()
        };
        Self {
            class: negation.class,
            cue: negation.cue.clone(),
            scope: runs(|verdict| verdict.scope),
            event: runs(|verdict| verdict.event),
        }
    }
}

impl Labels for ScopeLabels {
    fn spans(&mut self) -> impl Iterator<Item = &mut Span> {
        self.cue
            .iter_mut()
            .chain(self.scope.iter_mut().chain(&mut self.event).map(|(span, _)| span))
    }
}

pub struct ScopeTeacher {
    tokenizer: Tokenizer,
    parameters: Parameters,
    encoder: Encoder,
    marks: Tensor,
    head: Affine,
}

impl Teacher for ScopeTeacher {
    type Labels = ScopeLabels;
    const CUES_OF_A_SENTENCE: usize = usize::MAX;

    fn new(
        recipe: &TeacherRecipe,
        places: &Places,
        device: &Device,
        _: &mut Workspace,
    ) -> Result<Self> {
        let pretrained = Pretrained::open(&recipe.encoder, places)?;
        let mut parameters = Parameters::new(device);
        let encoder = Encoder::new(&pretrained, &mut parameters)?;
        let (width, mut rng) = (encoder.width(), Rng::with_seed(recipe.seed));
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

    fn parameters(&self) -> &Parameters {
        &self.parameters
    }

    fn train(
        &self,
        recipe: &TeacherRecipe,
        places: &Places,
        checkpoint: &Path,
        _: &mut Workspace,
    ) -> Result<()> {
        let (train, dev) = (
            places.corpora(&recipe.train, Unit::Bytes)?,
            places.corpora(&recipe.dev, Unit::Bytes)?,
        );
        let lesson = Lesson { teacher: self, train: self.gold_questions(&train)?, dev: &dev };
        fit("teacher", &lesson, &recipe.schedule, recipe.seed, checkpoint)
    }

    fn report(&self, corpora: &[PathBuf], _: &mut Workspace) -> Result<String> {
        Ok(self.score(&negscope_corpus::read_many(corpora, Unit::Bytes)?)?.to_string())
    }

    fn label(&self, chosen: &[Chosen], _: &mut Workspace) -> Result<Vec<ScopeLabels>> {
        let questions =
            chosen.iter().map(|one| self.question(&one.text, &one.tokens, &one.negation.cue));
        let answers = self.answer(&questions.collect::<Result<Vec<_>>>()?)?;
        Ok(chosen
            .iter()
            .zip(answers)
            .map(|(one, verdicts)| ScopeLabels::new(&one.negation, &verdicts))
            .collect())
    }
}

impl ScopeTeacher {
    /// The *SEM measures with gold cues.
    fn score(&self, passages: &[Passage]) -> Result<Scores> {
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

    fn question(&self, text: &str, tokens: &[Span], cue: &[Span]) -> Result<Question> {
        let pieces = || {
            tokens
                .iter()
                .flat_map(|&token| token.split_at_cue(cue).map(move |piece| (token, piece)))
        };
        let words = pieces().map(|(token, (piece, _))| (piece, piece.start > token.start));
        let Subwords { ids, of_word } = Subwords::new(&self.tokenizer, text, words)?;
        let mut question = Question { marks: vec![Mark::None; ids.len()], ids, words: Vec::new() };
        for ((token, (piece, is_cue)), subwords) in pieces().zip(of_word) {
            if piece != token || is_cue {
                let mark = if piece == token { Mark::Cue } else { Mark::WordWithAffix };
                subwords.iter().for_each(|&at| question.marks[at] = mark);
            }
            if !is_cue && text[piece.range()].contains(char::is_alphanumeric) {
                question.words.extend(subwords.first().map(|&at| (piece, at)));
            }
        }
        Ok(question)
    }

    fn answer(&self, questions: &[Question]) -> Result<Vec<Vec<Verdict>>> {
        in_batches(
            questions,
            |question| question.ids.len(),
            |batch| {
                let verdicts = |(question, logits): (&&Question, Vec<Vec<f32>>)| {
                    let verdict = |&(word, subword): &(Span, usize)| Verdict {
                        word,
                        scope: sigmoid(logits[subword][0]),
                        event: sigmoid(logits[subword][1]),
                    };
                    question.words.iter().map(verdict).collect()
                };
                Ok(batch.iter().zip(self.logits(batch, None)?.to_vec3()?).map(verdicts).collect())
            },
        )
    }

    /// Scope and event logits, `[batch, length, 2]`.
    fn logits(&self, batch: &[&Question], rng: Option<&mut Rng>) -> Result<Tensor> {
        let length = batch.iter().map(|question| question.ids.len()).max().unwrap_or(0);
        let marks = batch.iter().flat_map(|question| {
            (0..length).map(|at| question.marks.get(at).map_or(0, |&mark| mark as u32))
        });
        let training = rng.is_some();
        let added = self.marks.embedding(&Tensor::from_iter(marks, &self.parameters.device)?)?;
        let added = if training { added } else { added.detach() };
        let ids: Vec<&[u32]> = batch.iter().map(|question| question.ids.as_slice()).collect();
        let rows = self.encoder.encode(&ids, Some(&added), rng)?;
        Ok(self.head.linear(&rows, training)?.reshape((batch.len(), length, 2))?)
    }
}

struct Lesson<'a> {
    teacher: &'a ScopeTeacher,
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
                weights[row * length + subword] = [1.0, EVENT_WEIGHT];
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
