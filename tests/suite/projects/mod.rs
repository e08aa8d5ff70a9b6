//! A product in its own repository: `lslvm.toml`, manifests, `init` and `--watch`.

mod guide;
mod init;
mod manifests;
mod options;
mod watching;

use crate::support::on_entry;
use crate::workdir::Workdir;

/// The texts that a run gives `llOwnerSay`.
#[track_caller]
fn said(workdir: &Workdir, line: &str) -> Vec<String> {
    let run = workdir.lslvm(&format!("{line} --json --only owner_say"));
    assert_eq!(run.status, 0, "{}", run.errors);
    run.json().iter().map(|line| line["text"].as_str().unwrap().to_owned()).collect()
}

fn saying(expression: &str) -> String {
    on_entry(&format!("llOwnerSay((string)({expression}));"))
}
