//! A file's text, however an editor has saved it.

use std::io::{self, Read};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use lslvm_compiler::ir::Verified;
use lslvm_compiler::{Diagnostic, Lint, MAX_SOURCE_BYTES, SavedScript, Source, Span};
use lslvm_vm::Profile;

use crate::files::extension;
use crate::{Error, Files, Place};

pub struct SourceFile {
    /// It is named by its path, as the user wrote that.
    pub source: Arc<Source>,
    /// What to warn of, if some characters may be wrong.
    doubt: Option<&'static str>,
    /// A compiled script has this, and no text.
    module: Option<Verified>,
}

impl SourceFile {
    pub fn of_text(name: &str, text: &str) -> Self {
        Self { source: Source::named(name, text).into(), doubt: None, module: None }
    }

    pub fn path(&self) -> &str {
        self.source.name()
    }

    pub fn is_lsl(&self) -> bool {
        self.module.is_none() && extension(self.path().as_ref()) != "lslir"
    }

    /// The source inside it, if Firestorm's preprocessor has saved it.
    pub fn original(&self) -> Option<Self> {
        Some(Self::of_text(self.path(), &SavedScript::of(self.source.text())?.source()))
    }

    /// The profile that Firestorm's preprocessor has saved it for.
    pub fn saved_profile(&self) -> Option<Profile> {
        let is_for_mono = SavedScript::of(self.source.text())?.is_for_mono()?;
        Some(if is_for_mono { Profile::Mono } else { Profile::Lso })
    }

    pub fn place(&self, bytes: Range<usize>) -> Place {
        Place::new(&self.source, bytes)
    }

    pub(super) fn read(files: &dyn Files, path: &Path) -> Result<Self, Error> {
        let bytes = read_bytes(files, path).map_err(|cause| Error::unreadable(path, cause))?;
        let lslvm_text::Decoded { text, doubt } = lslvm_text::decode(&bytes);
        Ok(Self { doubt, ..Self::of_text(&path.display().to_string(), &text) })
    }

    pub(super) fn of_module(path: &Path, module: Verified) -> Self {
        Self { module: Some(module), ..Self::of_text(&path.display().to_string(), "") }
    }

    pub(super) fn module(&self) -> Option<&Verified> {
        self.module.as_ref()
    }

    /// A warning at the first character that may be wrong, if the encoding was a guess.
    pub(super) fn encoding_doubt(&self) -> Option<Diagnostic> {
        let (message, span) = (self.doubt?, first_doubtful(self.source.text()));
        Some(Diagnostic::warning(Lint::Encoding, span, message, "save it as UTF-8"))
    }
}

/// The first character that a wrong guess at the encoding would have changed.
pub(super) fn first_doubtful(text: &str) -> Span {
    let first = text.find('\u{FFFD}').or(text.find(|letter: char| !letter.is_ascii()));
    let start = first.unwrap_or(0) as u32;
    Span { start, end: start }
}

fn read_bytes(files: &dyn Files, path: &Path) -> io::Result<Vec<u8>> {
    if files.is_folder(path) {
        return Err(io::Error::other("it is a folder, not a file"));
    }
    let mut bytes = Vec::new();
    files.open(path)?.take(MAX_SOURCE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > MAX_SOURCE_BYTES {
        return Err(io::Error::other(format!("it is longer than {MAX_SOURCE_BYTES} bytes")));
    }
    Ok(bytes)
}
