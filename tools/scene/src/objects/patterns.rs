//! Finds the files that a `prim.toml` names, by path or by pattern.
//!
//! Only `*` is special, since items have such names as `[AV]sitA`. It stays within one part of a
//! path, and `**` stands for any number of folders.

use std::path::{Component, Path, PathBuf};

use indexmap::IndexSet;
use lslvm_world::Pattern;

use crate::files::{entries, follow, or_here};
use crate::project::Bounds;
use crate::{Files, typed};

pub fn is_pattern(text: &str) -> bool {
    text.contains('*')
}

/// What `pattern` leads to from `folder`, in name order. Nothing outside the bounds is listed or found.
pub fn find(files: &dyn Files, bounds: &Bounds<'_>, folder: &Path, pattern: &str) -> Vec<PathBuf> {
    let listed = |folder: &Path| {
        let inside = bounds.admit(folder).and_then(|_| entries(files, or_here(folder)).ok());
        let names = inside.into_iter().flatten();
        Vec::from_iter(names.filter_map(|path| Some(folder.join(path.file_name()?))))
    };
    let mut found = IndexSet::from([folder.to_owned()]);
    let pattern = typed::path(pattern);
    let mut parts = pattern.components().peekable();
    while let Some(part) = parts.next() {
        let text = part.as_os_str().to_string_lossy();
        if text == "**" {
            let (mut next, takes_files) = (0, parts.peek().is_none());
            while let Some(folder) = found.get_index(next).cloned() {
                // Links to folders are not followed, so this ends.
                let is_below = |path: &PathBuf| {
                    if files.is_folder(path) { !files.is_link(path) } else { takes_files }
                };
                found.extend(listed(&folder).into_iter().filter(is_below));
                next += 1;
            }
        } else if matches!(part, Component::Normal(_)) && is_pattern(&text) {
            let wanted = Pattern(text.to_lowercase());
            let matches = |path: &PathBuf| {
                wanted
                    .matches(&path.file_name().unwrap_or_default().to_string_lossy().to_lowercase())
            };
            found = found.iter().flat_map(|folder| listed(folder)).filter(matches).collect();
        } else {
            found =
                found.iter().filter_map(|folder| follow(files, folder, part.as_ref())).collect();
        }
    }
    let is_plain = |path: &Path| bounds.admit(path).is_some() && !files.is_special(path);
    found.into_iter().map(|path| or_here(&path).to_owned()).filter(|path| is_plain(path)).collect()
}
