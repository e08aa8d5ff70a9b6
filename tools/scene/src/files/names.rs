//! What kind of file a name stands for.

use std::ffi::OsStr;
use std::path::Path;

use super::{Files, stored};

/// The extension in lower case; empty if there is none.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// The extensions of scripts, with each source before what tools make from it.
pub(crate) const SCRIPT_FORMS: [&str; 5] = ["lsl", "lslp", "lslir", "lslc", "lslo"];

/// Optimisers write plain LSL as `.lslo`, which is also a saved object's extension.
pub fn is_script(files: &dyn Files, path: &Path) -> bool {
    match &*extension(path) {
        "lslo" => stored::kind_of(files, path).is_none(),
        other => SCRIPT_FORMS.contains(&other),
    }
}

/// Whether it is meant only to be included.
pub(crate) fn is_header(path: &Path) -> bool {
    matches!(&*extension(path), "lslh" | "lslm" | "h" | "inc")
}

pub(crate) fn is_notecard(path: &Path) -> bool {
    matches!(&*extension(path), "txt" | "notecard")
}

pub fn is_scene(path: &Path) -> bool {
    extension(path) == "scene"
}

/// What editors, archivers and systems leave in a folder, and all that is hidden.
///
/// A notecard is not hidden by a dot, since products have such names as `.settings`.
pub fn is_litter(name: &OsStr) -> bool {
    const NAMES: [&str; 7] = [
        "thumbs.db",
        "ehthumbs.db",
        "desktop.ini",
        "icon\r",
        "__macosx",
        "$recycle.bin",
        "system volume information",
    ];
    const STARTS: [&str; 4] = ["._", ".#", ".~", "~$"];
    const ENDINGS: [&str; 9] =
        ["~", ".bak", ".orig", ".rej", ".swp", ".swo", ".tmp", ".lnk", "zone.identifier"];
    let name = name.to_string_lossy().to_lowercase();
    name.starts_with('.') && !is_notecard(name.as_ref())
        || STARTS.iter().any(|start| name.starts_with(start))
        || name.starts_with('#') && name.ends_with('#')
        || NAMES.contains(&&*name)
        || ENDINGS.iter().any(|ending| name.ends_with(ending))
}
