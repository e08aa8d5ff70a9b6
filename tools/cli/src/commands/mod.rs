//! One module for each command.

mod anim;
mod bench;
mod build;
mod check;
mod compiling;
mod completions;
mod dap;
mod dump;
mod init;
mod lsp;
mod memory;
mod profile;
mod prompt;
mod run;
mod shares;
mod test;

pub use anim::{AnimCommand, anim};
pub use bench::bench;
pub use build::build;
pub use check::check;
pub use completions::completions;
pub use dap::dap;
pub use dump::dump;
pub use init::init;
pub use lsp::lsp;
pub use memory::memory;
pub use profile::profile;
pub use run::run;
pub use test::test;
