//! What the regressor is told about an interpretation. Training and inference both ask here.

use heapless::Vec;

use super::clause::{Argument, Clause};
use super::tree::Tree;
use crate::english::{Auxiliary, Word};
use crate::svr::MAX_FEATURES;
use crate::{Key, Label};

/// The groups of Blanco and Sarabi's Table 4, and one more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Group {
    /// The verb and its tag.
    Verb,
    /// The name of the denied role.
    RoleLabel,
    /// Its length, its head, and its node with the node's parent and siblings.
    Role,
    /// Its side of the verb, and the path between them.
    VerbAndRole,
    /// All the verb's roles, with their nodes and heads.
    Structure,
    /// negscope's own: the role's grammatical function, joined with the clause's mood, polarity
    /// items and rival roles. An RBF kernel alone is slow to learn such pairs from few examples.
    Context,
}

/// The features of one interpretation. None stands twice.
pub type Features = Vec<(Group, Key), MAX_FEATURES>;

fn named(label: Label) -> Key {
    Key::of_bytes(label.as_str().as_bytes())
}

fn tag(word: Word) -> Key {
    Key::of_bytes(word.tag().as_bytes())
}

fn flag(is_set: bool) -> Key {
    Key::of_number(is_set.into())
}

pub(super) fn of(clause: &Clause, tree: Tree, denied: &Argument) -> Features {
    let mut features = Features::new();
    // A feature's name is part of the model format.
    let mut add = |group, name: &str, value: Key| {
        let feature = (group, Key::of_bytes(name.as_bytes()).then(value));
        if !features.contains(&feature) {
            features.push(feature).ok();
        }
    };
    let (words, main) = (clause.words, clause.main());
    let head = clause.head(&denied.words);
    let (verb, node) = (
        tree.word(clause.verb.main),
        if denied.is_verb() { tree.word(head) } else { tree.node(&denied.words, head) },
    );

    add(Group::Verb, "verb", main.key);
    add(Group::Verb, "verb tag", tag(main));

    let [left, right] = tree.siblings(node);
    add(Group::RoleLabel, "role", named(denied.role));
    add(
        Group::Role,
        "tokens",
        Key::of_number(denied.words.len().checked_ilog2().unwrap_or(0).into()),
    );
    add(Group::Role, "head", words.at(head).key);
    add(Group::Role, "head tag", tag(words.at(head)));
    add(Group::Role, "node", named(node.label));
    add(
        Group::Role,
        "parent",
        named(tree.ancestors(node).next().map_or(Label::EMPTY, |parent| parent.label)),
    );
    add(Group::Role, "left", named(left));
    add(Group::Role, "right", named(right));

    let ((up, common), (down, _)) = (tree.climb(verb, node), tree.climb(node, verb));
    let path = up
        .chain([common, Label::EMPTY])
        .chain(down)
        .fold(named(node.label), |path, label| path.then(named(label)));
    add(
        Group::VerbAndRole,
        "side",
        Key::of_number((denied.words.start.cmp(&clause.verb.main) as i8 + 1) as u64),
    );
    add(Group::VerbAndRole, "ancestor", named(common));
    add(Group::VerbAndRole, "path", path);

    context(clause, denied, |name, value| add(Group::Context, name, value));

    let role_of = |argument: Option<&Argument>| {
        named(argument.map_or(Label::EMPTY, |argument| argument.role))
    };
    add(Group::Structure, "first", role_of(clause.arguments.first()));
    add(Group::Structure, "last", role_of(clause.arguments.last()));
    for argument in clause.arguments {
        let (role, head) = (named(argument.role), clause.head(&argument.words));
        add(Group::Structure, "has", role);
        add(Group::Structure, "its node", role.then(named(tree.node(&argument.words, head).label)));
        add(Group::Structure, "its head", role.then(words.at(head).key));
    }
    features
}

fn context(clause: &Clause, denied: &Argument, mut add: impl FnMut(&str, Key)) {
    let Clause { words, verb, .. } = clause;
    let function = match denied {
        _ if denied.is_verb() => "verb",
        _ if clause.is_subject(denied) => "subject",
        _ if denied.is_core() => "complement",
        _ => "modifier",
    };
    let mut add =
        |name: &str, value: Key| add(name, Key::of_bytes(function.as_bytes()).then(value));
    let has =
        |argument: &Argument, list| argument.words.clone().take(12).any(|at| words.at(at).is(list));
    // `not any` denies all alternatives, while `not very` or `not all` invites one.
    let is_total = |argument: &Argument| {
        has(argument, "any anything anyone anybody anywhere ever either even single")
    };
    let is_scalar = |argument: &Argument| {
        has(
            argument,
            "very too so that much many more enough all always every as just only long well best",
        )
    };
    let rivals = || {
        clause
            .arguments
            .iter()
            .filter(|other| other.words != denied.words && clause.placeholder(other).is_some())
    };
    let (first, head) = (words.at(denied.words.start), words.at(clause.head(&denied.words)));
    let start = clause.subject().map_or(verb.finite(*words), |subject| subject.words.start);
    let after = || (clause.end()..words.len()).map(|at| words.at(at));
    let mood = match () {
        () if words.before(start).is("if unless when") => "condition",
        () if after().any(|word| word.is("?")) => "question",
        () if clause.subject().is_none() => "no subject",
        () => "statement",
    };
    let operator = verb.operator.map_or(Word::default(), |at| words.at(at));

    add("role", named(denied.role));
    add("verb", clause.main().key);
    add("copula", flag(clause.main().auxiliary() == Some(Auxiliary::Be)));
    add("never", flag(words.at(verb.mark.start).is("never")));
    add(
        "operator",
        if operator.auxiliary() == Some(Auxiliary::Modal) { operator.key } else { tag(operator) },
    );
    add("mood", Key::of_bytes(mood.as_bytes()));
    add(
        "subject",
        clause.subject().map_or(flag(false), |subject| {
            let head = words.at(clause.head(&subject.words));
            if head.is_tagged("PRP DT") { head.key } else { tag(head) }
        }),
    );
    add("opening", if first.is_noun() || first.is_verb() { tag(first) } else { first.key });
    add("head tag", tag(head));
    add("pronoun", flag(denied.words.len() == 1 && head.is_tagged("PRP DT")));
    add("long", flag(denied.words.len() > 2));
    add("total", flag(is_total(denied)));
    add("total rival", flag(rivals().any(is_total)));
    add("scalar", flag(is_scalar(denied)));
    add("scalar rival", flag(rivals().any(is_scalar)));
    add("last", flag(rivals().all(|other| other.words.start < denied.words.start)));
    add(
        "modifier after",
        flag(rivals().any(|other| !other.is_core() && other.words.start > verb.main)),
    );
    add("contrast", flag(after().take(3).any(|word| word.is("but just only instead rather"))));
}
