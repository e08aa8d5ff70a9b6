//! A file's text, however an editor has saved it.

use std::io::{self, Read};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use lslvm_compiler::ir::Verified;
use lslvm_compiler::{Diagnostic, Lint, MAX_SOURCE_BYTES, Source, Span};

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

    pub(crate) fn place(&self, bytes: Range<usize>) -> Place {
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
        let (message, text) = (self.doubt?, self.source.text());
        let first = text.find('\u{FFFD}').or(text.find(|letter: char| !letter.is_ascii()));
        let start = first.unwrap_or(0) as u32;
        let span = Span { start, end: start };
        Some(Diagnostic::warning(Lint::Encoding, span, message, "save it as UTF-8"))
    }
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
