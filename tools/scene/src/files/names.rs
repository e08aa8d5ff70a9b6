//! What a file's name says about it.

use std::ffi::OsStr;
use std::path::Path;

/// The extension in lower case; empty if there is none.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// The extensions of scripts, with each source before what tools make from it.
pub(crate) const SCRIPT_FORMS: [&str; 4] = ["lsl", "lslp", "lslir", "lslc"];

pub fn is_script(path: &Path) -> bool {
    SCRIPT_FORMS.contains(&&*extension(path))
}

pub fn is_scene(path: &Path) -> bool {
    extension(path) == "scene"
}

/// What editors, archivers and systems leave in a folder, and all that is hidden.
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
    const ENDINGS: [&str; 9] =
        ["~", ".bak", ".orig", ".rej", ".swp", ".swo", ".tmp", ".lnk", "zone.identifier"];
    let name = name.to_string_lossy().to_lowercase();
    name.starts_with('.')
        || name.starts_with("~$")
        || name.starts_with('#') && name.ends_with('#')
        || NAMES.contains(&&*name)
        || ENDINGS.iter().any(|ending| name.ends_with(ending))
}
