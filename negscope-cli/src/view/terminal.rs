//! A negation on one line, with `[scope]` and `<cue>`, and under it what it implies.

use std::io::{self, Write};

use negscope_corpus::{Interpretation, Negation};

use super::{Role, one_line, stretches};

const DIM: &str = "\x1b[2m";
const RESET: &str = "\x1b[0m";

pub fn row(
    out: &mut impl Write,
    place: &str,
    text: &str,
    negation: &Negation,
    confidence: &str,
    colour: bool,
) -> io::Result<()> {
    let paint = |style: &str, text: &str| {
        if colour && !style.is_empty() { format!("{style}{text}{RESET}") } else { text.to_owned() }
    };
    write!(out, "{} ", paint(DIM, &format!("{}:", one_line(place))))?;
    let in_scope = |role: Role| matches!(role, Role::Scope | Role::Event);
    for run in stretches(text, negation).chunk_by(|a, b| in_scope(a.0) && in_scope(b.0)) {
        let (open, close) = match run[0].0 {
            Role::Plain => ("", ""),
            Role::Cue => ("<", ">"),
            Role::Scope | Role::Event => ("[", "]"),
        };
        let words: String = run.iter().map(|(role, words)| paint(style(*role), words)).collect();
        write!(out, "{open}{words}{close}")?;
    }
    writeln!(out, " {}", paint(DIM, &format!("({confidence})")))?;
    if let Some(reading) = &negation.reading {
        writeln!(
            out,
            "  {} {}",
            paint(DIM, &format!("{:13}", "positive")),
            one_line(&reading.counterpart)
        )?;
        for Interpretation { role, text, score, .. } in &reading.interpretations {
            writeln!(
                out,
                "  {score:.1} {} {}",
                paint(DIM, &format!("{:9}", one_line(role))),
                one_line(text)
            )?;
        }
    }
    Ok(())
}

fn style(role: Role) -> &'static str {
    match role {
        Role::Plain => "",
        Role::Cue => "\x1b[1;31m",
        Role::Scope => "\x1b[36m",
        Role::Event => "\x1b[4;36m",
    }
}
