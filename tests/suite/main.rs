//! negscope as its users meet it: through Rust, C and the command.

mod accuracy;
mod c_abi;
mod check_command;
mod clinical;
mod command;
mod compare;
mod corpora;
mod cues;
#[cfg(unix)]
mod docs;
mod interpret;
mod model_file;
mod pipeline;
mod support;
mod text;
