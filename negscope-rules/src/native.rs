//! negscope's own format: `what: phrase | phrase`, with indented lines going on from the one above.

use negscope_core::clinical::{Action, Meaning, Reach, Rule};
use negscope_corpus::Result;

use crate::phrases::{Budget, Sets, expand};
use crate::{Entry, Place};

const MEANINGS: [(&str, Meaning); 6] = [
    ("negated", Meaning::NEGATED),
    ("uncertain", Meaning::UNCERTAIN),
    ("affirmed", Meaning::AFFIRMED),
    ("historical", Meaning::HISTORICAL),
    ("hypothetical", Meaning::HYPOTHETICAL),
    ("other-person", Meaning::OTHER_PERSON),
];

const ACTIONS: [(&str, Action); 10] = [
    ("false", Action::Cue),
    ("heading", Action::Heading),
    ("suffix", Action::Suffix),
    ("answer", Action::Answer),
    ("sign", Action::Sign),
    ("conjunction", Action::Conjunction),
    ("affix", Action::Affix),
    ("stop", Action::Stop),
    ("shield", Action::Shield),
    ("itself", Action::Itself),
];

pub fn parse(file: &str) -> Result<Vec<Entry>> {
    let (mut entries, mut sets, mut budget) = (Vec::new(), Sets::new(), Budget::new());
    let (mut set_name, mut current) = (None, None);
    for (number, line) in (1..)
        .zip(file.lines())
        .filter(|(_, line)| !line.trim().is_empty() && !line.trim_start().starts_with('#'))
    {
        let place = Place::Line(number);
        let line = line.split(" # ").next().unwrap_or(line);
        let opening = line.split_once(':');
        // An indented line that opens like a rule is one, so a stray space changes nothing.
        let goes_on = line.starts_with(char::is_whitespace)
            && opening.is_none_or(|(head, _)| rule(head).is_err());
        let mut phrases = line;
        if !goes_on {
            let (head, rest) = opening.ok_or_else(|| place.error("a rule is what it does, a colon and its phrases, as in `negated forward: denies`"))?;
            set_name = head.trim().strip_prefix('$');
            current = Some(if set_name.is_some() {
                None
            } else {
                rule(head).map_err(|message| place.error(message))?
            });
            phrases = rest;
        }
        let rule = current.ok_or_else(|| {
            place.error("an indented line goes on from a rule, but there is none above")
        })?;
        check_marks(phrases).map_err(|message| place.error(message))?;
        let mut phrases =
            expand(phrases, &sets, &mut budget).map_err(|message| place.error(message))?;
        phrases.retain(|phrase| !phrase.is_empty());
        match set_name {
            Some(name) => sets.entry(name.to_owned()).or_default().extend(phrases),
            None => entries.push(Entry { place, phrases, rule }),
        }
    }
    Ok(entries)
}

/// Refuses a list with commas or quotes, which would otherwise be one phrase that never matches.
fn check_marks(phrases: &str) -> std::result::Result<(), &'static str> {
    let is_list = |(at, _): (usize, &str)| phrases[..at].ends_with(char::is_alphabetic);
    if phrases.match_indices([',', ';']).any(is_list) {
        Err(
            "put | between phrases; a comma or semicolon that is part of one needs a space before it",
        )
    } else if phrases.trim_start().starts_with(['"', '“', '\'', '‘']) {
        Err("write phrases without quotes")
    } else {
        Ok(())
    }
}

/// The rule that the words before a colon describe; `off` describes none.
fn rule(head: &str) -> std::result::Result<Option<Rule>, &'static str> {
    let head = head.to_lowercase().replace('_', "-");
    let mut words: Vec<&str> = head.split_whitespace().collect();
    if words == ["off"] {
        return Ok(None);
    }
    let mut reach = Reach::Sentence;
    if let Some(at) = words.iter().position(|&word| word == "within") {
        reach = match words.drain(at..words.len().min(at + 2)).nth(1) {
            Some("item") => Reach::Item,
            count => Reach::Tokens(
                count
                    .and_then(|count| count.parse().ok())
                    .filter(|count| (1..u8::MAX).contains(count))
                    .ok_or("`within` takes `item` or a number from 1 to 254")?,
            ),
        };
    }
    let mut has = |wanted: &str| words.extract_if(.., |word| *word == wanted).count() > 0;
    let meaning = MEANINGS
        .into_iter()
        .filter(|(name, _)| has(name))
        .fold(Meaning::NONE, |all, (_, one)| all | one);
    let actions: Vec<_> = ACTIONS.into_iter().filter(|(name, _)| has(name)).collect();
    let [forward, backward, network, as_written, zero] =
        ["forward", "backward", "network", "as-written", "zero"].map(has);
    if !words.is_empty() || actions.len() > 1 {
        return Err(
            "the words before the colon are not a rule; write, for instance, `negated forward`, `false`, `stop`, `heading` or `off`",
        );
    }

    let (name, action) = actions.first().copied().unwrap_or(("", Action::Cue));
    let has_direction = forward || backward;
    let (meaning, forward, backward) = match action {
        Action::Cue | Action::Conjunction
            if !name.is_empty() && meaning == Meaning::NONE && !has_direction =>
        {
            (meaning, false, false)
        }
        Action::Stop => (
            if meaning == Meaning::NONE { Meaning::ALL } else { meaning },
            forward || !backward,
            backward || !forward,
        ),
        Action::Heading if !has_direction => (meaning, true, false),
        _ if meaning == Meaning::NONE || matches!(name, "false" | "conjunction") => {
            return Err("this kind of rule and its meaning do not go together");
        }
        Action::Cue | Action::Affix if has_direction => (meaning, forward, backward),
        Action::Cue | Action::Affix => return Err("a cue needs `forward`, `backward` or both"),
        _ if has_direction => return Err("this kind of rule has its own direction"),
        Action::Shield | Action::Itself => (meaning, true, false),
        _ => (meaning, action == Action::Sign, true),
    };
    let [forward, backward] =
        [forward, backward].map(|acts| if acts { meaning } else { Meaning::NONE });
    let rule = Rule::new(action, forward, backward, reach);
    let rule = if network { rule.with_network() } else { rule };
    let rule = if zero { rule.with_zero() } else { rule };
    Ok(Some(if as_written { rule.as_written() } else { rule }))
}
