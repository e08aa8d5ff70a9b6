//! Runs the `lslvm` command in a folder of its own.

use std::ffi::OsStr;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

use crate::transcript::with_slashes;

pub const BACKENDS: &[&str] = if cfg!(feature = "jit") { &["interp", "jit"] } else { &["interp"] };

/// What `lslvm test --backend` takes for all of them.
pub const EVERY_BACKEND: &str = if cfg!(feature = "jit") { "both" } else { "interp" };

/// A temporary folder of input files, which is the working directory of the command.
pub struct Workdir(TempDir);

/// One run of the command. The paths in its output have forward slashes on every system.
pub struct Finished {
    pub arguments: String,
    pub status: i32,
    pub out: String,
    pub errors: String,
}

impl Workdir {
    /// A folder that holds `script` as `a.lsl`.
    pub fn with(script: impl AsRef<[u8]>) -> Self {
        Self(TempDir::new().unwrap()).and("a.lsl", script)
    }

    /// Adds a file, with the folders above it.
    pub fn and(self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
        self
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn command(&self, line: &str) -> Command {
        command(self.0.path(), line)
    }

    pub fn lslvm(&self, line: &str) -> Finished {
        self.typing(line, "")
    }

    /// Runs the command with `input` on its standard input.
    pub fn typing(&self, line: &str, input: &str) -> Finished {
        finish(self.command(line), input)
    }
}

pub fn command(folder: &Path, line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_lslvm"));
    command.args(line.split(' ')).current_dir(folder).env_remove("CLICOLOR_FORCE");
    command
}

pub fn finish(mut command: Command, input: &str) -> Finished {
    let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = piped.spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    let [out, errors] = [output.stdout, output.stderr]
        .map(|bytes| with_slashes(&String::from_utf8(bytes).unwrap()));
    let status = output.status.code().unwrap_or_else(|| panic!("it was killed: {errors}"));
    let arguments = Vec::from_iter(command.get_args().map(OsStr::to_string_lossy)).join(" ");
    Finished { arguments, status, out, errors }
}

impl Finished {
    pub fn json(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// Checks the exit status, and that standard error holds `words`.
    #[track_caller]
    pub fn says(&self, status: i32, words: &str) {
        assert!(
            self.status == status && self.errors.contains(words),
            "{}: {}",
            self.status,
            self.errors
        );
    }

    /// Checks the exit status, and that standard output holds `words`.
    #[track_caller]
    pub fn prints(&self, status: i32, words: &str) {
        let Self { out, errors, .. } = self;
        assert!(self.status == status && out.contains(words), "{}: {out}{errors}", self.status);
    }
}
