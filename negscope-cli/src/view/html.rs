//! A page with a table row for each negation, so that nested scopes need no nested marks.

use std::io::{self, Write};

use negscope_corpus::{Interpretation, Negation};

use super::{Role, one_line, stretches};

pub const CLOSING: &str = "</tbody>\n</table>\n</body>\n</html>\n";

pub fn opening(title: &str, [first, second, third]: [&str; 3]) -> String {
    let head = include_str!("head.html").replace("TITLE", title);
    format!(
        "{head}<table>\n<thead><tr><th>{first}</th><th>{second}</th><th>{third}</th></tr></thead>\n<tbody>\n"
    )
}

pub fn row(
    out: &mut impl Write,
    before: &str,
    text: &str,
    negation: &Negation,
    after: &str,
) -> io::Result<()> {
    write!(out, "<tr><td>{}</td><td dir=\"auto\">", escape(before))?;
    for (role, words) in stretches(text, negation) {
        let words = escape(&words);
        match role {
            Role::Plain => write!(out, "{words}"),
            Role::Cue => write!(out, "<mark class=\"cue\">{words}</mark>"),
            Role::Scope => write!(out, "<mark>{words}</mark>"),
            Role::Event => write!(out, "<mark class=\"event\">{words}</mark>"),
        }?;
    }
    if let Some(reading) = &negation.reading {
        write!(out, "<dl><dt>positive</dt><dd>{}</dd>", escape(&one_line(&reading.counterpart)))?;
        for Interpretation { role, text, score, .. } in &reading.interpretations {
            write!(
                out,
                "<dt><b>{score:.1}</b> {}</dt><dd>{}</dd>",
                escape(role),
                escape(&one_line(text))
            )?;
        }
        write!(out, "</dl>")?;
    }
    writeln!(out, "</td><td>{}</td></tr>", escape(after))
}

pub fn fault_row(out: &mut impl Write, message: &str) -> io::Result<()> {
    writeln!(out, "<tr><td></td><td class=\"fault\">{}</td><td></td></tr>", escape(message))
}

/// Enough for text between tags, the only place where input goes.
fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
