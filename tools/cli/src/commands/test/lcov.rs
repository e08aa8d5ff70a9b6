//! How often each line of LSL ran, in lcov's format.

use std::collections::{BTreeMap, HashSet};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use lslvm_scene::LinkedScript;

/// What the report starts with.
pub const OPENING: &str = "TN:\n";

/// Counts by line, by canonical path, so that two ways to one file add up.
type Coverage = BTreeMap<PathBuf, BTreeMap<u32, u64>>;

/// A program counts for all the worlds that share it, so each is read once.
fn coverage_of<'a>(scripts: impl Iterator<Item = &'a LinkedScript>) -> Coverage {
    let (mut coverage, mut seen) = (Coverage::new(), HashSet::new());
    for program in
        scripts.map(LinkedScript::program).filter(|&it| seen.insert(std::ptr::from_ref(it)))
    {
        let visits = Vec::from_iter(program.line_visits());
        for lines in visits.chunk_by(|a, b| a.0.file == b.0.file) {
            let path = Path::new(program.module().file_name(lines[0].0.file));
            let totals = coverage.entry(path.canonicalize().unwrap_or(path.into())).or_default();
            lines
                .iter()
                .for_each(|(line, visits)| *totals.entry(line.number).or_default() += visits);
        }
    }
    coverage
}

/// A path is relative to the working folder if it is under it.
pub fn write<'a>(
    out: &mut dyn Write,
    scripts: impl Iterator<Item = &'a LinkedScript>,
) -> io::Result<()> {
    let here = Path::new(".").canonicalize()?;
    for (path, lines) in &coverage_of(scripts) {
        let path = path.strip_prefix(&here).unwrap_or(path).display().to_string();
        writeln!(out, "{OPENING}SF:{}", path.replace(char::is_control, "?"))?;
        lines.iter().try_for_each(|(line, visits)| writeln!(out, "DA:{line},{visits}"))?;
        let hit = lines.values().filter(|&&visits| visits > 0).count();
        writeln!(out, "LF:{}\nLH:{hit}\nend_of_record", lines.len())?;
    }
    Ok(())
}
