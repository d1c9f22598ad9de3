//! Spells out the choices in a phrase.

use std::collections::HashMap;

use crate::MAX_PHRASES;

/// Braces within braces.
const DEEPEST: usize = 16;
/// Bytes in the longest phrase.
const LONGEST: usize = 400;

pub type Sets = HashMap<String, Vec<String>>;

/// Counts down the phrases that a file may still spell out.
pub struct Budget(usize);

impl Budget {
    pub fn new() -> Self {
        Self(MAX_PHRASES)
    }

    /// Every one of `heads` followed by every one of `tails`.
    pub fn product(&self, heads: &[String], tails: &[String]) -> Result<Vec<String>, String> {
        let longest = |phrases: &[String]| phrases.iter().map(String::len).max().unwrap_or(0);
        if longest(heads) + longest(tails) > LONGEST {
            return Err(format!("a phrase is longer than {LONGEST} bytes"));
        }
        self.check(heads.len().saturating_mul(tails.len()))?;
        Ok(heads
            .iter()
            .flat_map(|head| tails.iter().map(move |tail| format!("{head}{tail}")))
            .collect())
    }

    pub fn spend(&mut self, phrases: Vec<String>) -> Result<Vec<String>, String> {
        self.check(phrases.len())?;
        self.0 -= phrases.len();
        Ok(phrases)
    }

    fn check(&self, count: usize) -> Result<(), String> {
        if count > self.0 {
            Err(format!("the file's choices come to more than {MAX_PHRASES} phrases"))
        } else {
            Ok(())
        }
    }
}

/// `a {b | c |} | $SET` is `a b`, `a c`, `a`, and each phrase of the set.
pub fn expand(mut source: &str, sets: &Sets, budget: &mut Budget) -> Result<Vec<String>, String> {
    let phrases = choices(&mut source, sets, budget, 0)?;
    if source.is_empty() { budget.spend(phrases) } else { Err("a } has no {".to_owned()) }
}

fn choices(
    source: &mut &str,
    sets: &Sets,
    budget: &Budget,
    depth: usize,
) -> Result<Vec<String>, String> {
    let (mut all, mut current) = (Vec::new(), vec![String::new()]);
    loop {
        let (literal, rest) =
            source.split_at(source.find(['{', '}', '|', '$']).unwrap_or(source.len()));
        current = budget.product(&current, &[literal.to_owned()])?;
        *source = rest.get(1..).unwrap_or_default();
        match rest.chars().next() {
            Some('{') if depth == DEEPEST => {
                return Err("the braces are nested too deeply".to_owned());
            }
            Some('{') => {
                current = budget.product(&current, &choices(source, sets, budget, depth + 1)?)?;
                *source = source.strip_prefix('}').ok_or("a { has no }")?;
            }
            Some('$') => {
                let name;
                (name, *source) = source.split_at(
                    source
                        .find(|c: char| !c.is_ascii_alphanumeric() && c != '_')
                        .unwrap_or(source.len()),
                );
                current = budget.product(
                    &current,
                    sets.get(name).ok_or("a $ names no set that is defined above")?,
                )?;
            }
            mark => {
                budget.check(all.len() + current.len())?;
                all.extend(
                    std::mem::replace(&mut current, vec![String::new()])
                        .iter()
                        .map(|phrase| phrase.trim().to_owned()),
                );
                if mark != Some('|') {
                    *source = rest;
                    return Ok(all);
                }
            }
        }
    }
}
