//! The teacher of roles: a tagger that reads a frozen encoder's vectors. Fine-tuning would take a pass
//! through the encoder for each verb in each epoch; this takes one for each sentence.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use candle_core::{Device, Tensor};
use fastrand::Rng;
use negscope_core::roles::{RoleDecoder, opening};
use negscope_core::{Labelled, Sentence, Span, Workspace};
use negscope_corpus::propbank::{self, RoleScores};
use serde::{Deserialize, Serialize};
use tokenizers::Tokenizer;

use super::encoder::Encoder;
use super::job::Chosen;
use super::labels::Labels;
use super::subwords::Subwords;
use super::{Pretrained, Teacher, TeacherRecipe};
use crate::learn::{Learner, Parameters, dropout, fit, in_batches};
use crate::places::Places;
use crate::stages::roles::{common_roles, example};
use crate::student::{Example, Loss, Network, NetworkRecipe};
use crate::vectors::Vectors;

/// A few of an encoder's values are many times the rest, and would drown them.
const LARGEST_VALUE: f32 = 2.0;

/// The `[roles]` table of a teacher's recipe.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Head {
    /// How many of the encoder's layers to use. The middle ones know most about syntax.
    encoder_layers: usize,
    /// The tagger. The encoder's vectors, projected, are added to its inputs.
    network: NetworkRecipe,
}

/// For each verb of a sentence that has roles, their places and names, `V` among them.
#[derive(Serialize, Deserialize)]
pub struct RoleLabels {
    verbs: Vec<Vec<(Span, String)>>,
}

impl RoleLabels {
    pub fn verbs(&self) -> impl Iterator<Item = Vec<Labelled>> {
        self.verbs
            .iter()
            .map(|roles| roles.iter().map(|(span, name)| Labelled::new(*span, name)).collect())
    }
}

impl Labels for RoleLabels {
    fn spans(&mut self) -> impl Iterator<Item = &mut Span> {
        self.verbs.iter_mut().flatten().map(|(span, _)| span)
    }
}

/// One verb, with the tokens around it.
struct Question {
    tokens: Vec<Span>,
    verb: usize,
    vectors: Tensor,
    gold: Vec<Labelled>,
    example: Example,
}

pub struct RoleTeacher {
    tokenizer: Tokenizer,
    encoder: Encoder,
    names: Vec<String>,
    projection: Tensor,
    network: Network,
    dropout: f32,
}

impl Teacher for RoleTeacher {
    type Labels = RoleLabels;
    const CUES_OF_A_SENTENCE: usize = 1;

    fn new(
        recipe: &TeacherRecipe,
        places: &Places,
        device: &Device,
        workspace: &mut Workspace,
    ) -> Result<Self> {
        let head = recipe.roles.as_ref().context("the recipe has no [roles] table")?;
        let mut pretrained = Pretrained::open(&recipe.encoder, places)?;
        pretrained.config.num_hidden_layers = head.encoder_layers;
        let encoder = Encoder::new(&pretrained, &mut Parameters::new(device))?;

        let train = places.propbank(&recipe.train)?;
        let (names, features) = (common_roles(&train), head.network.features(None));
        let mut examples = Vec::new();
        for sentence in &train {
            let (text, tokens) = (&sentence.text, sentence.tokens());
            for (verb, _) in sentence.verbs() {
                let window =
                    workspace.scope_window(Sentence::new(text, &tokens)?, &[tokens[verb]])?;
                examples.push(Example::new(text, window, &features, 0));
            }
        }
        let start = head.network.start(&examples, opening(names.len()), recipe.seed, |input| {
            Vectors::for_input(input, places, workspace)
        })?;
        let width = head.network.inputs.iter().map(|input| input.width).sum();
        let mut network = Network::new(start, &vec![1.0; features.len()], device)?;
        let mut rng = Rng::with_seed(recipe.seed);
        let noise = (0..encoder.width() * width)
            .map(|_| (rng.f32() - 0.5) / (encoder.width() as f32).sqrt());
        let noise = Tensor::from_iter(noise, device)?.reshape(((), width))?;
        let projection = network.parameters.add("projection", &noise, 1.0)?;
        Ok(Self {
            tokenizer: pretrained.tokenizer,
            encoder,
            names,
            projection,
            network,
            dropout: head.network.dropout,
        })
    }

    fn parameters(&self) -> &Parameters {
        &self.network.parameters
    }

    fn train(
        &self,
        recipe: &TeacherRecipe,
        places: &Places,
        checkpoint: &Path,
        workspace: &mut Workspace,
    ) -> Result<()> {
        // Auxiliaries are among the verbs, so that the teacher learns to give them no roles.
        let train = self.gold_questions(&places.propbank(&recipe.train)?, workspace)?;
        let dev = self.gold_questions(&places.propbank(&recipe.dev)?, workspace)?;
        fit(
            "teacher",
            &Lesson { teacher: self, train, dev },
            &recipe.schedule,
            recipe.seed,
            checkpoint,
        )
    }

    fn report(&self, corpora: &[PathBuf], workspace: &mut Workspace) -> Result<String> {
        let mut questions = self.gold_questions(&propbank::read_many(corpora)?, workspace)?;
        questions.retain(|question| propbank::role(&question.gold, "ARGM-NEG").is_some());
        let scores = self.score(&questions)?;
        let [all, hard] =
            [scores.roles, scores.without_neg_and_mod].map(|counts| counts.rates().f1);
        Ok(format!(
            "roles of negated verbs: F1 {all:.2}, and {hard:.2} without ARGM-NEG and ARGM-MOD\n"
        ))
    }

    fn label(&self, chosen: &[Chosen], workspace: &mut Workspace) -> Result<Vec<RoleLabels>> {
        let vectors =
            self.encode(chosen.iter().map(|one| (one.text.as_str(), one.tokens.clone())))?;
        let (mut questions, mut owners) = (Vec::new(), Vec::new());
        for (owner, (Chosen { text, tokens, .. }, vectors)) in
            chosen.iter().zip(vectors).enumerate()
        {
            let mut tags = Vec::new();
            workspace.parts_of_speech(Sentence::new(text, tokens)?, |tag| tags.push(tag))?;
            for verb in (0..tags.len()).filter(|&at| tags[at].starts_with("VB")) {
                questions.push(self.question((text, tokens), &vectors, verb, &[], workspace)?);
                owners.push(owner);
            }
        }
        let mut labels: Vec<_> = chosen.iter().map(|_| RoleLabels { verbs: Vec::new() }).collect();
        for ((question, owner), roles) in questions.iter().zip(owners).zip(self.answer(&questions)?)
        {
            if !roles.is_empty() {
                let roles =
                    [Labelled::new(question.tokens[question.verb], "V")].into_iter().chain(roles);
                labels[owner]
                    .verbs
                    .push(roles.map(|role| (role.span, role.label.as_str().to_owned())).collect());
            }
        }
        Ok(labels)
    }
}

impl RoleTeacher {
    /// For each sentence, the vector of each token's first subword.
    fn encode<'a>(
        &self,
        sentences: impl Iterator<Item = (&'a str, Vec<Span>)>,
    ) -> Result<Vec<Tensor>> {
        let sentences: Vec<Subwords> = sentences
            .map(|(text, tokens)| {
                Subwords::new(&self.tokenizer, text, tokens.into_iter().map(|token| (token, false)))
            })
            .collect::<Result<_>>()?;
        in_batches(
            &sentences,
            |sentence| sentence.ids.len(),
            |batch| {
                let ids: Vec<&[u32]> =
                    batch.iter().map(|sentence| sentence.ids.as_slice()).collect();
                let rows =
                    self.encoder.encode(&ids, None, None)?.clamp(-LARGEST_VALUE, LARGEST_VALUE)?;
                let pick = |(sentence, rows): (&&Subwords, Tensor)| {
                    let firsts = sentence
                        .of_word
                        .iter()
                        .map(|subwords| subwords.first().map_or(0, |&at| at as u32));
                    Ok(rows.embedding(&Tensor::from_iter(firsts, rows.device())?)?)
                };
                batch.iter().zip(rows.chunk(batch.len(), 0)?).map(pick).collect()
            },
        )
    }

    fn gold_questions(
        &self,
        sentences: &[propbank::Sentence],
        workspace: &mut Workspace,
    ) -> Result<Vec<Question>> {
        let with_verbs = || sentences.iter().filter(|sentence| sentence.verbs().next().is_some());
        let vectors =
            self.encode(with_verbs().map(|sentence| (sentence.text.as_str(), sentence.tokens())))?;
        let mut questions = Vec::new();
        for (sentence, vectors) in with_verbs().zip(vectors) {
            for (verb, parse) in sentence.verbs() {
                questions.push(self.question(
                    (&sentence.text, &sentence.tokens()),
                    &vectors,
                    verb,
                    parse.roles,
                    workspace,
                )?);
            }
        }
        Ok(questions)
    }

    fn question(
        &self,
        (text, tokens): (&str, &[Span]),
        vectors: &Tensor,
        verb: usize,
        gold: &[Labelled],
        workspace: &mut Workspace,
    ) -> Result<Question> {
        let window = workspace.scope_window(Sentence::new(text, tokens)?, &[tokens[verb]])?;
        let first = tokens.partition_point(|token| token.start < window[0].span.start);
        Ok(Question {
            tokens: window.iter().map(|token| token.span).collect(),
            verb: verb - first,
            vectors: vectors.narrow(0, first, window.len())?,
            gold: gold.to_vec(),
            example: example(text, window, &self.network.features(), &self.names, gold),
        })
    }

    fn logits(&self, batch: &[&Question], mut rng: Option<&mut Rng>) -> Result<Tensor> {
        let rows: Vec<_> =
            batch.iter().map(|question| self.network.rows(&question.example)).collect();
        let vectors =
            Tensor::cat(&batch.iter().map(|question| &question.vectors).collect::<Vec<_>>(), 0)?;
        let projected =
            dropout(vectors, self.dropout, rng.as_deref_mut())?.matmul(&self.projection)?;
        self.network.read((self.network.embed(&rows)? + projected)?, &rows, self.dropout, rng)
    }

    fn answer(&self, questions: &[Question]) -> Result<Vec<Vec<Labelled>>> {
        in_batches(
            questions,
            |question| question.tokens.len(),
            |batch| {
                let logits = self.logits(batch, None)?.to_vec2::<f32>()?;
                let mut logits = logits.iter().map(Vec::as_slice);
                let roles = |Question { tokens, verb, .. }: &&Question| {
                    let (mut labels, mut stays) = (vec![0; tokens.len()], vec![0; tokens.len()]);
                    RoleDecoder::new(&mut labels, &mut stays)
                        .decode(logits.by_ref().take(tokens.len()), *verb)
                        .map(|(role, words)| {
                            Labelled::new(
                                Span::new(tokens[words.start].start, tokens[words.end - 1].end),
                                &self.names[role],
                            )
                        })
                        .collect()
                };
                Ok(batch.iter().map(roles).collect())
            },
        )
    }

    fn score(&self, questions: &[Question]) -> Result<RoleScores> {
        let mut scores = RoleScores::default();
        for (question, found) in questions.iter().zip(self.answer(questions)?) {
            scores.add(&question.gold, &found);
        }
        Ok(scores)
    }
}

struct Lesson<'a> {
    teacher: &'a RoleTeacher,
    train: Vec<Question>,
    dev: Vec<Question>,
}

impl Learner for Lesson<'_> {
    fn parameters(&self) -> &Parameters {
        self.teacher.parameters()
    }

    fn lengths(&self) -> Vec<usize> {
        self.train.iter().map(|question| question.tokens.len()).collect()
    }

    fn loss(&self, examples: &[usize], rng: &mut Rng) -> Result<Tensor> {
        let batch: Vec<&Question> = examples.iter().map(|&at| &self.train[at]).collect();
        let examples: Vec<&Example> = batch.iter().map(|question| &question.example).collect();
        Loss::Exclusive.of(&self.teacher.logits(&batch, Some(rng))?, &examples)
    }

    fn dev_score(&self) -> Result<f32> {
        Ok(self.teacher.score(&self.dev)?.roles.rates().f1 as f32)
    }
}
