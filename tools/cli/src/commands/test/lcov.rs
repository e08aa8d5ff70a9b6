//! How often each line of LSL ran, in lcov's format.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use lslvm_scene::Scripts;

/// What the report starts with.
pub const OPENING: &str = "TN:\n";

/// Counts by line, by canonical path, so that two ways to one file add up.
#[derive(Default)]
pub struct Coverage(BTreeMap<PathBuf, BTreeMap<u32, u64>>);

impl Coverage {
    pub fn of(scripts: &Scripts) -> Self {
        let mut coverage = Self::default();
        for program in scripts.programs() {
            let visits = Vec::from_iter(program.line_visits());
            for lines in visits.chunk_by(|a, b| a.0.file == b.0.file) {
                let path = Path::new(program.module().file_name(lines[0].0.file));
                let counts = lines.iter().map(|&(line, visits)| (line.number, visits)).collect();
                coverage.add(&path.canonicalize().unwrap_or_else(|_| path.into()), &counts);
            }
        }
        coverage
    }

    fn add(&mut self, path: &Path, lines: &BTreeMap<u32, u64>) {
        let totals = self.0.entry(path.into()).or_default();
        lines.iter().for_each(|(&line, visits)| *totals.entry(line).or_default() += visits);
    }
}

/// A path is relative to the working folder if it is under it.
pub fn write<'a>(out: &mut dyn Write, runs: impl Iterator<Item = &'a Coverage>) -> io::Result<()> {
    let mut all = Coverage::default();
    runs.flat_map(|run| &run.0).for_each(|(path, lines)| all.add(path, lines));
    let here = Path::new(".").canonicalize()?;
    for (path, lines) in &all.0 {
        let path = path.strip_prefix(&here).unwrap_or(path).display().to_string();
        writeln!(out, "{OPENING}SF:{}", path.replace(char::is_control, "?"))?;
        lines.iter().try_for_each(|(line, visits)| writeln!(out, "DA:{line},{visits}"))?;
        let hit = lines.values().filter(|&&visits| visits > 0).count();
        writeln!(out, "LF:{}\nLH:{hit}\nend_of_record", lines.len())?;
    }
    Ok(())
}
