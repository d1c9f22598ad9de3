//! The `negscope` command.

mod batch;
mod bench;
mod check;
mod compare;
mod eval;
mod input;
mod json;
mod model;
mod rules;
mod tag;
mod view;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

/// Finds what a text denies: negation cues, their scopes and the negated events.
#[derive(Parser)]
#[command(
    name = "negscope",
    version,
    after_help = "Exit status: 0 when all input was handled, 1 when some was not, 2 for a wrong call."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Find the negations in text
    Tag(tag::Tag),
    /// Find the negations, and what each negated verb implies
    Interpret(tag::Tag),
    /// Say whether each finding in a clinical note is affirmed, negated or uncertain
    Check(check::Check),
    /// Find the negations that a translation dropped, added or moved
    Compare(compare::Compare),
    /// Compile a site's clinical rules into a model file
    Rules(rules::Rules),
    /// Score a model, or a file of predictions, with the *SEM 2012 measures
    Eval(eval::Eval),
    /// Time a model on text, or a network of a given size
    Bench(bench::Bench),
}

/// Ends the program as clap does for a call that it refuses.
fn wrong_call(message: impl std::fmt::Display) -> ! {
    Cli::command().error(clap::error::ErrorKind::InvalidValue, message).exit()
}

/// Writes to standard error. If that is closed or full, the exit status must speak alone.
fn complain(message: impl std::fmt::Display) {
    writeln!(io::stderr(), "negscope: {message}").ok();
}

fn main() -> ExitCode {
    let outcome = match Cli::parse().command {
        Command::Tag(tag) => tag.run(false),
        Command::Interpret(tag) => tag.run(true),
        Command::Check(check) => check.run(),
        Command::Compare(compare) => compare.run(),
        Command::Rules(rules) => rules.run().map(|()| ExitCode::SUCCESS),
        Command::Eval(eval) => eval.run().map(|()| ExitCode::SUCCESS),
        Command::Bench(bench) => bench.run().map(|()| ExitCode::SUCCESS),
    };
    outcome.unwrap_or_else(|error| {
        // Whoever closed the pipe, such as `head`, has all that it wants.
        if error
            .downcast_ref::<io::Error>()
            .is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
        {
            return ExitCode::SUCCESS;
        }
        complain(format_args!("{error:#}"));
        ExitCode::FAILURE
    })
}
