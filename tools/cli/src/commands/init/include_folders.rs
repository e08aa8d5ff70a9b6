//! Finds the folders that a project's `#include` lines need.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use lslvm_scene::files::{Disk, files_under};
use lslvm_scene::{Dialect, Project, typed};

/// Each is relative to `root`, with `/` between its parts.
pub fn needed_by(scripts: &[PathBuf], root: &Path) -> Vec<String> {
    let reader = Project::new(Arc::new(Disk), Dialect::default());
    let all = files_under(&Disk, &[root.into()], "", |_| true).unwrap_or_default();
    let (mut folders, mut unread) = (BTreeSet::new(), scripts.to_vec());
    let mut read = BTreeSet::from_iter(scripts.iter().cloned());
    while let Some(path) = unread.pop() {
        let Ok(file) = reader.read_text(&path) else { continue };
        let file = file.original().unwrap_or(file);
        for name in file.source.text().lines().filter_map(included_name) {
            let beside = Some(path.with_file_name(&name)).filter(|beside| beside.is_file());
            let elsewhere = || all.iter().find(|file| file.ends_with(&name)).cloned();
            let Some(found) = beside.clone().or_else(elsewhere) else { continue };
            if beside.is_none() {
                let folder = found.ancestors().nth(name.components().count());
                folders.extend(folder.map(|folder| super::relative(folder, root)));
            }
            unread
                .extend(found.canonicalize().is_ok_and(|real| read.insert(real)).then_some(found));
        }
    }
    folders.into_iter().collect()
}

fn included_name(line: &str) -> Option<PathBuf> {
    let rest = line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("include")?;
    Some(typed::path(rest.trim_start().strip_prefix(['"', '<'])?.split(['"', '>']).next()?))
}
