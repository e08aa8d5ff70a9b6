//! Reads a script from disk, as editors save them, and compiles it.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};
use lslvm_compiler::ir::Verified;
use lslvm_compiler::{Compilation, Diagnostic, MAX_SOURCE_BYTES, Severity, Source, Span};

use crate::failure::Failure;
use crate::output;

pub struct ScriptFile {
    /// As the user wrote it.
    pub path: String,
    /// The file's name without its extension.
    pub name: String,
    pub source: Source,
    /// Whether the bytes were no Unicode, and were read as Windows-1252.
    guessed_encoding: bool,
}

impl ScriptFile {
    pub fn read(path: &Path) -> Result<Self, Failure> {
        let shown = path.display().to_string();
        let bytes =
            read_bytes(path).map_err(|cause| Failure::Unreadable { file: shown.clone(), cause })?;
        let encoding = match Encoding::for_bom(&bytes) {
            Some((marked, _)) => marked,
            None if str::from_utf8(&bytes).is_ok() => UTF_8,
            None => WINDOWS_1252,
        };
        let text = encoding.decode_with_bom_removal(&bytes).0;
        Ok(Self {
            path: shown,
            name: path.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
            source: Source::new(text.replace("\r\n", "\n").replace('\r', "\n")),
            guessed_encoding: encoding == WINDOWS_1252,
        })
    }

    pub fn compile(&self) -> Compilation {
        let mut compilation = lslvm_compiler::compile(&self.source);
        if self.guessed_encoding {
            let start =
                self.source.text().find(|letter: char| !letter.is_ascii()).unwrap_or(0) as u32;
            let warning = Diagnostic {
                severity: Severity::Warning,
                span: Span { start, end: start },
                message: "the file is not UTF-8, so it was read as Windows-1252".into(),
                help: Some("save it as UTF-8".into()),
            };
            compilation.diagnostics.insert(0, warning);
        }
        compilation
    }

    /// The script's IR, with any diagnostics shown on standard error.
    pub fn compile_and_report(&self) -> Result<Verified, Failure> {
        let Compilation { module, diagnostics } = self.compile();
        output::diagnostics(self, &diagnostics);
        module.ok_or(Failure::SCRIPT)
    }
}

fn read_bytes(path: &Path) -> io::Result<Vec<u8>> {
    if path.is_dir() {
        return Err(io::Error::other("it is a folder, not a script"));
    }
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_SOURCE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > MAX_SOURCE_BYTES {
        return Err(io::Error::other(format!("it is longer than {MAX_SOURCE_BYTES} bytes")));
    }
    Ok(bytes)
}
