//! The English dictionary: verb forms from AGID, and kinds of noun and opposites from WordNet.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::Result;
use negscope_core::build::{DictionaryDraft, Fact};
use negscope_core::english::{Inflection, Tense};
use negscope_corpus::files;
use serde::Deserialize;

use super::wordnet::{self, Lemma};
use crate::places::Places;

/// WordNet's numbers for its files `noun.artifact`, `noun.location` and `noun.person`.
const ARTIFACTS: &str = "06";
const PLACES: &str = "15";
const PERSONS: &str = "18";

/// The `[dictionary]` table of a recipe.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DictionaryRecipe {
    /// AGID's `infl.txt`.
    inflections: PathBuf,
    /// A verb's past and third person, where AGID lacks them or lists a rare meaning's first.
    #[serde(default)]
    forms: HashMap<String, [String; 2]>,
}

impl DictionaryRecipe {
    pub fn build(&self, places: &Places) -> Result<DictionaryDraft> {
        let mut dictionary = DictionaryDraft::default();
        add_verb_forms(
            &mut dictionary,
            &files::read(&places.resolve(&self.inflections)?)?,
            &self.forms,
        );
        add_nouns(&mut dictionary, &places.wordnet)?;
        for part_of_speech in wordnet::PARTS_OF_SPEECH {
            for (word, opposite) in
                wordnet::antonyms(&wordnet::read(&places.wordnet, part_of_speech)?)
            {
                // `unsafe` is a cue already, and `father` does not deny `mother`.
                let is_affixed = word.ends_with(opposite) || opposite.ends_with(word);
                if is_plain(word) && is_plain(opposite) && !is_affixed && part_of_speech != "noun" {
                    dictionary.add(word, Fact::Antonym, opposite);
                }
            }
        }
        Ok(dictionary)
    }
}

fn is_plain(word: &str) -> bool {
    word.bytes().all(|letter| letter.is_ascii_lowercase())
}

/// A line is like `go V: went | gone | going | goes`. A form's first spelling is the usual one.
fn add_verb_forms(
    dictionary: &mut DictionaryDraft,
    agid: &str,
    chosen: &HashMap<String, [String; 2]>,
) {
    for (base, [past, third]) in chosen {
        dictionary.add(base, Fact::Past, past);
        dictionary.add(base, Fact::ThirdPerson, third);
    }
    let (mut pasts, mut irregular_forms) = (HashMap::new(), HashSet::new());
    for (base, forms) in agid
        .lines()
        .filter_map(|line| line.split_once(" V: "))
        .filter(|(base, _)| is_plain(base) && !chosen.contains_key(*base))
    {
        let forms: Vec<&str> = forms
            .split(" | ")
            .filter_map(|form| form.split(|c: char| !c.is_alphabetic()).next())
            .collect();
        let ([past, _, third] | [past, _, _, third]) = forms[..] else { continue };
        for (tense, form) in [(Tense::Past, past), (Tense::ThirdPerson, third)] {
            if Inflection::regular(base, tense).0.concat() != form {
                dictionary.add(base, tense.fact(), form);
            }
        }
        for &form in &forms[..forms.len() - 2] {
            if form != base && !(form.ends_with("ed") && form.len() > base.len()) {
                dictionary.add(form, Fact::Base, base);
                irregular_forms.insert(form);
            }
        }
        pasts.insert(base, past);
    }
    for (base, past) in pasts.into_iter().filter(|(base, _)| irregular_forms.contains(base)) {
        dictionary.add(base, Fact::Past, past);
    }
}

/// Common nouns whose first sense is a person, and names whose first sense is a place. The order of
/// senses that were never counted means nothing, so a `printer` or a `server` stays a thing.
fn add_nouns(dictionary: &mut DictionaryDraft, folder: &Path) -> Result<()> {
    let synsets = wordnet::read(folder, "noun")?;
    let by_offset: HashMap<&str, _> =
        synsets.iter().map(|synset| (synset.offset.as_str(), synset)).collect();
    for Lemma { word: noun, senses, is_attested } in
        wordnet::lemmas(folder, "noun")?.iter().filter(|lemma| is_plain(&lemma.word))
    {
        let mut senses = senses.iter().filter_map(|offset| by_offset.get(offset.as_str()));
        match senses.next().map(|synset| (synset.file.as_str(), synset.words.contains(noun))) {
            Some((PERSONS, true))
                if *is_attested || senses.all(|synset| synset.file != ARTIFACTS) =>
            {
                dictionary.add(noun, Fact::Person, "")
            }
            Some((PLACES, false)) => dictionary.add(noun, Fact::Place, ""),
            _ => {}
        }
    }
    Ok(())
}
