//! What kind of item a file is, and what it is called.

use std::io::Read;
use std::path::Path;

use lslvm_animation::Format;
use lslvm_vm::stored::Kind;
use serde::Deserialize;

use crate::Files;
use crate::files::{extension, is_header, is_notecard, is_script, stem, stored};

/// Second Life's limit on an item's name.
const NAME_BYTES: usize = 63;

/// So much of a file is looked at to guess its kind. Second Life takes no longer script.
const GUESSED_BYTES: u64 = 1 << 17;

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ItemKind {
    Script,
    Notecard,
    Animation,
    Texture,
    Sound,
    Landmark,
    Object,
}

impl ItemKind {
    /// The kind that a file's extension stands for, in a prim's folder.
    pub fn by_extension(files: &dyn Files, path: &Path) -> Option<Self> {
        Some(match &*extension(path) {
            _ if is_script(files, path) => Self::Script,
            _ if is_notecard(path) => Self::Notecard,
            _ if Format::of(path).is_some() => Self::Animation,
            "png" | "jpg" | "jpeg" | "tga" | "bmp" | "j2c" | "jp2" | "gif" => Self::Texture,
            "wav" | "ogg" | "mp3" => Self::Sound,
            "landmark" => Self::Landmark,
            _ => return None,
        })
    }

    /// The kind of what has been named as an item. Text that could be no script is a notecard.
    pub fn of_named(files: &dyn Files, path: &Path) -> Result<Self, String> {
        if files.is_folder(path) || stored::kind_of(files, path) == Some(Kind::Object) {
            return Ok(Self::Object);
        }
        if let Some(kind) = Self::by_extension(files, path) {
            return Ok(kind);
        }
        let mut start = Vec::new();
        // A file that cannot be read is reported by whoever needs the whole of it.
        _ = files.open(path).and_then(|file| file.take(GUESSED_BYTES).read_to_end(&mut start));
        let text = lslvm_text::decode(&start).text;
        let opens_state =
            |(at, word): (usize, &str)| text[at + word.len()..].trim_start().starts_with('{');
        let doubt = match text.contains('\0') {
            true => "it is no text",
            false if text.match_indices("default").any(opens_state) => {
                "it may be a script or a notecard"
            }
            false => return Ok(Self::Notecard),
        };
        Err(format!(
            "the name of `{}` does not say what kind of item it is, and {doubt}",
            path.display()
        ))
    }

    /// Whether an item of this kind can be a name alone, with no file.
    pub fn needs_no_file(self) -> bool {
        matches!(self, Self::Animation | Self::Texture | Self::Sound | Self::Landmark)
    }
}

/// Whether a file belongs to the project, and is never an item unless it is named as one.
pub fn is_paperwork(path: &Path) -> bool {
    let names = ["toml", "scene", "md", "lslo", "lslw", "transcript"];
    is_header(path) || names.contains(&&*extension(path))
}

/// A file's name without its extension, or with it if that stands for no kind of item.
pub fn usual_name(files: &dyn Files, path: &Path) -> String {
    let has_kind = ItemKind::by_extension(files, path).is_some() || extension(path) == "lslo";
    match path.file_name().filter(|_| !has_kind) {
        Some(whole) => whole.to_string_lossy().into_owned(),
        None => stem(files, path),
    }
}

/// Refuses a name that no item in Second Life can have.
pub fn check_item_name(name: &str) -> Result<(), String> {
    let stray = name.chars().find(|&letter| letter == '|' || !(' '..='~').contains(&letter));
    let cause = match stray {
        Some(letter) => format!("cannot have `{}` in it", letter.escape_debug()),
        None if name.is_empty() || name.len() > NAME_BYTES => {
            format!("has 1 to {NAME_BYTES} characters")
        }
        None if name.trim() != name => "cannot start or end with a space".into(),
        None => return Ok(()),
    };
    Err(format!("an item's name {cause}"))
}
