//! Runs of the command as text for a snapshot, the same on every system and at every speed.

use std::fmt;
use std::sync::LazyLock;

use regex_lite::{Captures, Regex};

use crate::support::read;
use crate::workdir::{Finished, Workdir};

/// What varies between runs or systems, and what stands for it.
const VARYING: [(&str, &str); 3] = [
    (r"(finished in |time=\x22|\x22run_s\x22:)[\d.e-]+", "$1[time]"),
    (r"(cannot (?:read|write) `[^`]*`: ).*\(os error \d+\)", "$1[the system's words]"),
    (r"lslvm\.exe", "lslvm"),
];

#[derive(Default)]
pub struct Transcript(String);

impl Transcript {
    pub fn of(runs: impl IntoIterator<Item = Finished>) -> Self {
        let mut transcript = Self::default();
        for run in runs {
            transcript.add(&run);
        }
        transcript
    }

    pub fn of_lines(workdir: &Workdir, lines: &[&str]) -> Self {
        Self::of(lines.iter().map(|line| workdir.lslvm(line)))
    }

    pub fn add(&mut self, run: &Finished) {
        self.0 += &format!("$ lslvm {}\n{}", run.arguments, run.out);
        if !run.errors.is_empty() {
            self.0 += &format!("[standard error]\n{}", run.errors);
        }
        self.0 += &format!("[exit {}]\n\n", run.status);
    }

    /// Adds only part of a run's output, for a table of cases that share the rest.
    pub fn add_part(&mut self, case: &str, run: &Finished, part: &str) {
        let case = case.trim().replace('\n', "; ");
        self.0 += &format!("# {case} [exit {}]\n{}\n\n", run.status, part.trim_end());
    }

    pub fn add_file(&mut self, workdir: &Workdir, name: &str) {
        self.0 += &format!("[{name}]\n{}\n", with_slashes(&read(&workdir.path(name))));
    }
}

impl fmt::Display for Transcript {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = self.0.clone();
        for (pattern, stand_in) in VARYING {
            text = Regex::new(pattern).unwrap().replace_all(&text, stand_in).into_owned();
        }
        formatter.write_str(&text)
    }
}

/// Turns the backslashes of Windows paths, which JSON doubles, into slashes.
pub fn with_slashes(text: &str) -> String {
    static PATH: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i)(\\{1,2}[\w./]+)+\.(lsl\w*|scene|toml|bvh|anim|docx)\b|\\\.\./").unwrap()
    });
    // Most output has no backslash, and some is long.
    if !text.contains('\\') {
        return text.into();
    }
    let replace = |path: &Captures<'_>| path[0].replace(r"\\", "/").replace('\\', "/");
    PATH.replace_all(text, replace).into_owned()
}

#[test]
fn only_the_backslashes_of_paths_become_slashes() {
    let text = r#"box\lib/Sums.lsl:5 box\../gone {"file":".\\deep\\bad.scene","text":"a\n\u001b"}"#;
    let wanted = r#"box/lib/Sums.lsl:5 box/../gone {"file":"./deep/bad.scene","text":"a\n\u001b"}"#;
    assert_eq!(with_slashes(text), wanted);
}
