//! A pretrained encoder's files, from a folder or the Hugging Face hub.

use std::collections::HashMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::{env, io};

use anyhow::{Context, Result, anyhow, ensure};
use candle_core::{DType, Device, Tensor};
use serde::Deserialize;
use tokenizers::Tokenizer;
use ureq::tls::{RootCerts, TlsConfig};

use crate::files;
use crate::places::Places;

const FILES: [&str; 3] = ["config.json", "tokenizer.json", "model.safetensors"];

/// The parts of `config.json` that the weights do not show.
#[derive(Deserialize)]
pub struct Config {
    model_type: String,
    pad_token_id: usize,
    pub num_hidden_layers: usize,
    pub num_attention_heads: usize,
    pub layer_norm_eps: f32,
}

impl Config {
    /// RoBERTa keeps its lowest positions for padding.
    pub fn first_position(&self) -> usize {
        if self.model_type == "bert" { 0 } else { self.pad_token_id + 1 }
    }
}

/// A BERT or RoBERTa encoder as it was published.
pub struct Pretrained {
    pub config: Config,
    pub tokenizer: Tokenizer,
    weights: HashMap<String, Tensor>,
}

impl Pretrained {
    /// Opens a folder, or else fetches the hub model of that name into the runs folder.
    pub fn open(name: &str, places: &Places) -> Result<Self> {
        let folder = places.resolve(name)?;
        let folder = if folder.is_dir() { folder } else { download(name, &places.runs)? };
        Self::read(&folder)
            .with_context(|| format!("cannot read the encoder in {}", folder.display()))
    }

    fn read(folder: &Path) -> Result<Self> {
        let [config, tokenizer, weights] = FILES.map(|file| folder.join(file));
        let config: Config = serde_json::from_slice(&fs::read(config)?)?;
        let known = ["bert", "roberta", "xlm-roberta"];
        ensure!(
            known.contains(&config.model_type.as_str()),
            "its model_type is not one of {known:?}"
        );
        let mut tokenizer = Tokenizer::from_file(tokenizer).map_err(|error| anyhow!(error))?;
        tokenizer.with_padding(None).with_truncation(None).map_err(|error| anyhow!(error))?;
        let plain_name = |name: &str| {
            let name = name.trim_start_matches("roberta.").trim_start_matches("bert.");
            name.replace(".gamma", ".weight").replace(".beta", ".bias")
        };
        let weights = candle_core::safetensors::load(weights, &Device::Cpu)?;
        let weights =
            weights.into_iter().map(|(name, tensor)| (plain_name(&name), tensor)).collect();
        Ok(Self { config, tokenizer, weights })
    }

    pub fn tensor(&self, name: &str) -> Result<Tensor> {
        Ok(self
            .weights
            .get(name)
            .with_context(|| format!("the encoder lacks {name}"))?
            .to_dtype(DType::F32)?)
    }

    /// The input vector of every subword.
    pub fn subword_vectors(&self) -> Result<Tensor> {
        self.tensor("embeddings.word_embeddings.weight")
    }
}

fn download(name: &str, cache: &Path) -> Result<PathBuf> {
    let hub = env::var("HF_ENDPOINT").unwrap_or_else(|_| "https://huggingface.co".to_owned());
    let tls = TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build();
    let agent = ureq::Agent::config_builder().tls_config(tls).build().new_agent();
    let folder = cache.join("encoders").join(name.replace('/', "--"));
    for file in FILES.into_iter().filter(|file| !folder.join(file).exists()) {
        eprintln!("fetching {file} of {name}");
        let response = agent.get(format!("{hub}/{name}/resolve/main/{file}")).call();
        let mut body = response
            .with_context(|| {
                format!("{name} is not a folder, and the hub did not give its {file}")
            })?
            .into_body();
        files::replace(&folder.join(file), |draft| {
            Ok(io::copy(&mut body.as_reader(), &mut File::create(draft)?).map(drop)?)
        })?;
    }
    Ok(folder)
}
