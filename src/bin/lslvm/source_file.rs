//! Reads text from disk as editors save it, and compiles it if it is a script.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};
use lslvm_compiler::ir::{self, Verified};
use lslvm_compiler::{Compilation, Diagnostic, MAX_SOURCE_BYTES, Options, Severity, Source, Span};
use lslvm_vm::Backend;
use lslvm_vm::stored::{self, Kind, Unloadable};
use lslvm_world::ScriptCode;
use walkdir::{DirEntry, WalkDir};

use crate::failure::Failure;
use crate::output::{self, Problem};
use crate::stored_file;

pub struct SourceFile {
    /// As the user wrote it.
    pub path: String,
    pub source: Source,
    /// Whether the bytes were no Unicode, and were read as Windows-1252.
    guessed_encoding: bool,
    /// A compiled script has this, and no text.
    compiled: Option<Verified>,
}

impl SourceFile {
    pub fn read(path: &Path) -> Result<Self, Failure> {
        let bytes = read_bytes(path).map_err(|cause| Failure::unreadable(path, cause))?;
        let encoding = match Encoding::for_bom(&bytes) {
            Some((marked, _)) => marked,
            None if str::from_utf8(&bytes).is_ok() => UTF_8,
            None => WINDOWS_1252,
        };
        let text =
            encoding.decode_with_bom_removal(&bytes).0.replace("\r\n", "\n").replace('\r', "\n");
        let guessed_encoding = encoding == WINDOWS_1252;
        Ok(Self { guessed_encoding, ..Self::of_text(&path.display().to_string(), &text) })
    }

    /// LSL, IR or a compiled script.
    pub fn read_script(path: &Path) -> Result<Self, Failure> {
        if stored_file::kind_of(path).is_none() {
            return Self::read(path);
        }
        let module = stored_file::read(path, |bytes| stored::unpack(Kind::Script.open(bytes)?))?;
        Ok(Self { compiled: Some(module), ..Self::of_text(&path.display().to_string(), "") })
    }

    pub fn of_text(path: &str, text: &str) -> Self {
        Self {
            path: path.into(),
            source: Source::named(path, text),
            guessed_encoding: false,
            compiled: None,
        }
    }

    /// A warning to show, if the encoding was a guess.
    pub fn encoding_report(&self) -> Option<String> {
        Some(output::diagnostics(self, &[self.encoding_warning()?]))
    }

    pub fn compile(&self, options: Options) -> Compilation {
        let mut compilation = match &self.compiled {
            Some(module) => Ok(module.clone()).into(),
            None if extension(self.path.as_ref()) == "lslir" => ir::parse(&self.source).into(),
            None => lslvm_compiler::compile_with(&self.source, options),
        };
        compilation.diagnostics.splice(..0, self.encoding_warning());
        compilation
    }

    /// The script's IR, with any diagnostics shown on standard error.
    pub fn compile_and_report(&self, options: Options) -> Result<Verified, Failure> {
        let Compilation { module, diagnostics } = self.compile(options);
        output::note_all(&output::diagnostics(self, &diagnostics));
        module.ok_or(Failure::SCRIPT)
    }

    /// The script, ready for a region, if it fits its budget.
    pub fn code(&self, backend: Arc<dyn Backend>, limit: u32) -> Result<Arc<ScriptCode>, Failure> {
        if let Some(import) = backend.program().module().imports.first() {
            return Err(Failure::unloadable(
                self.path.as_ref(),
                Unloadable::Unlinked(import.to_string()),
            ));
        }
        let code = ScriptCode::new(backend, limit, &self.path);
        code.map_err(|cause| Failure::TooLarge { file: self.path.clone(), cause })
    }

    fn encoding_warning(&self) -> Option<Diagnostic> {
        let start =
            || self.source.text().find(|letter: char| !letter.is_ascii()).unwrap_or(0) as u32;
        self.guessed_encoding.then(start).map(|start| Diagnostic {
            severity: Severity::Warning,
            span: Span { start, end: start },
            message: "the file is not UTF-8, so it was read as Windows-1252".into(),
            help: Some("save it as UTF-8".into()),
        })
    }
}

/// A folder's name, or a file's without its extension.
pub fn stem(path: &Path) -> String {
    // `.` and `..` have no name of their own.
    let named = path.file_name().map_or_else(|| path.canonicalize().ok(), |_| Some(path.into()));
    let named = named.unwrap_or_default();
    let name = if path.is_dir() { named.file_name() } else { named.file_stem() };
    name.unwrap_or_default().to_string_lossy().into_owned()
}

/// The files that are named, and those that are `wanted` under the folders that are, but not in
/// hidden ones. It is an error to find none of that `kind`.
pub fn files_under(
    paths: &[PathBuf],
    kind: &str,
    wanted: fn(&Path) -> bool,
) -> Result<Vec<PathBuf>, Failure> {
    let (mut files, mut seen) = (Vec::new(), HashSet::new());
    for path in paths {
        let is_visible =
            |it: &DirEntry| it.depth() == 0 || !it.file_name().as_encoded_bytes().starts_with(b".");
        for entry in WalkDir::new(path).sort_by_file_name().into_iter().filter_entry(is_visible) {
            let entry = entry.map_err(|error| {
                let place = error.path().unwrap_or(path).to_owned();
                Failure::unreadable(
                    &place,
                    error.into_io_error().unwrap_or(io::ErrorKind::Other.into()),
                )
            })?;
            let (is_named, file) = (entry.depth() == 0, entry.into_path());
            if !file.is_dir()
                && (is_named || wanted(&file))
                && seen.insert(file.canonicalize().unwrap_or(file.clone()))
            {
                files.push(file);
            }
        }
    }
    if files.is_empty() {
        let paths: Vec<_> = paths.iter().map(|path| format!("`{}`", path.display())).collect();
        return Err(Failure::unusable(Problem::new(format_args!(
            "no {kind} file is under {}",
            paths.join(" or ")
        ))));
    }
    Ok(files)
}

pub fn is_script(path: &Path) -> bool {
    matches!(extension(path).as_str(), "lsl" | "lslir" | "lslc")
}

/// A run can be long, so a folder that is not there for its output is found before it.
pub fn require_folder_of(path: &Path) -> Result<(), Failure> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    folder
        .map(std::fs::metadata)
        .transpose()
        .map(drop)
        .map_err(|cause| Failure::unwritable(path, cause))
}

/// In lower case; empty if there is none.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn read_bytes(path: &Path) -> io::Result<Vec<u8>> {
    if path.is_dir() {
        return Err(io::Error::other("it is a folder, not a file"));
    }
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_SOURCE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > MAX_SOURCE_BYTES {
        return Err(io::Error::other(format!("it is longer than {MAX_SOURCE_BYTES} bytes")));
    }
    Ok(bytes)
}
