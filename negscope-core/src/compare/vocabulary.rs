//! The English that a comparison needs: stems, and the words that carry no content of their own.

use crate::chars::folded;
use crate::dictionary::{Dictionary, Fact};
use crate::{Key, Label};

/// Letters of a stem that count, so that `possible` meets `possibility`.
const STEM_LENGTH: usize = 6;
const SHORTEST_STEM: usize = 3;

pub(super) fn spelling(word: &[u8]) -> Label {
    folded(word).map(|(_, c)| c).collect()
}

/// A number that the forms and near relatives of a word share.
pub(super) fn stem(word: Label, dictionary: Dictionary) -> u32 {
    let base = dictionary.get(Key::of(word.as_str()), Fact::Base).unwrap_or(word);
    let mut stem = base.as_str();
    let rounds: [&[&str]; 4] = [
        &["ly", "ing", "ed", "s"],
        &["ness", "nes", "ment", "ful", "able", "ible", "ity", "ty", "ion"],
        &["ie", "e", "i", "y"],
        &["s", "e"],
    ];
    for endings in rounds {
        let shorter = endings.iter().find_map(|ending| {
            stem.strip_suffix(ending)
                .filter(|rest| rest.len() >= SHORTEST_STEM - usize::from(*ending == "ing"))
        });
        stem = shorter.unwrap_or(stem);
    }
    let mut previous = None;
    let letters = stem
        .chars()
        .map(|letter| if letter == 'y' { 'i' } else { letter })
        .filter(|&letter| previous.replace(letter) != Some(letter));
    Key::of_folded(letters.take(STEM_LENGTH)).bits() as u32
}

/// What a word does for a negation near it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Part {
    /// It can be what is negated.
    Content,
    /// It passes a negation on: an article, an auxiliary or a pronoun.
    Function,
    /// So does a verb such as `think` or `want`.
    Raising,
    /// `all` or `always`, which after `not` leave some cases standing.
    Universal,
    /// `only`, which can say what `not … until` or `nothing but` says.
    Exclusive,
    /// `until` or `except`, which turn a negation into `only`.
    Exception,
    /// `or`, `and` or a comma, which can share a negation among several words.
    Link,
    /// It ends the phrase.
    Stop,
}

pub(super) fn part(word: Label) -> Part {
    match word.as_str() {
        "or" | "and" | "nor" | "," | "/" => Part::Link,
        "all" | "every" | "always" | "everyone" | "everybody" | "everything" | "everywhere"
        | "both" | "each" => Part::Universal,
        "only" => Part::Exclusive,
        "until" | "till" | "except" | "than" | "unless" | "without" => Part::Exception,
        "." | "!" | "?" | ";" | ":" | "(" | ")" | "—" | "but" | "because" | "although"
        | "though" | "while" => Part::Stop,
        "a" | "an" | "the" | "this" | "that" | "these" | "those" | "any" | "some" | "such"
        | "other" | "my" | "your" | "his" | "her" | "its" | "our" | "their" | "one" | "i"
        | "you" | "he" | "she" | "it" | "we" | "they" | "me" | "him" | "us" | "them" | "there"
        | "anyone" | "anybody" | "anything" | "anywhere" | "anymore" | "else" | "who" | "which"
        | "what" | "be" | "am" | "is" | "are" | "was" | "were" | "been" | "being" | "'s" | "'m"
        | "'re" | "'ve" | "'d" | "'ll" | "have" | "has" | "had" | "having" | "do" | "does"
        | "did" | "get" | "got" | "can" | "ca" | "could" | "will" | "wo" | "would" | "shall"
        | "should" | "may" | "might" | "must" | "to" | "of" | "in" | "on" | "at" | "by" | "for"
        | "from" | "with" | "as" | "about" | "during" | "into" | "up" | "very" | "so" | "too"
        | "really" | "quite" | "even" | "yet" | "ever" | "just" | "much" | "more" | "longer"
        | "also" | "still" | "actually" | "entirely" | "either" | "not" | "n't" | "no"
        | "never" | "able" => Part::Function,
        "think" | "thinks" | "thought" | "believe" | "believes" | "believed" | "want" | "wants"
        | "wanted" | "expect" | "expects" | "expected" | "suppose" | "seem" | "seems"
        | "seemed" => Part::Raising,
        other if !other.contains(char::is_alphanumeric) => Part::Function,
        _ => Part::Content,
    }
}
