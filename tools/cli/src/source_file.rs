//! Reads text from disk as editors save it, and compiles it if it is a script.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

use lslvm_compiler::ir::{self, Verified};
use lslvm_compiler::{
    Compilation, Diagnostic, Lint, MAX_SOURCE_BYTES, Options, Preprocessor, Source, Span,
    Vocabulary,
};
use lslvm_vm::Backend;
use lslvm_vm::stored::{self, Unloadable};
use lslvm_world::ScriptCode;

use crate::failure::Failure;
use crate::includes::Finder;
use crate::options::Dialect;
use crate::paths::extension;
use crate::{output, stored_file};

pub struct SourceFile {
    /// As the user wrote it.
    pub path: String,
    pub source: Source,
    /// What to warn of, if some characters may be wrong.
    doubt: Option<&'static str>,
    /// A compiled script has this, and no text.
    compiled: Option<Verified>,
}

impl SourceFile {
    pub fn read(path: &Path) -> Result<Self, Failure> {
        let bytes = read_bytes(path).map_err(|cause| Failure::unreadable(path, cause))?;
        let lslvm_text::Decoded { text, doubt } = lslvm_text::decode(&bytes);
        Ok(Self { doubt, ..Self::of_text(&path.display().to_string(), &text) })
    }

    /// LSL, IR or a compiled script.
    pub fn read_script(path: &Path) -> Result<Self, Failure> {
        if stored_file::kind_of(path).is_none() {
            return Self::read(path);
        }
        let module = stored_file::read(path, stored::read_script)?;
        Ok(Self { compiled: Some(module), ..Self::of_text(&path.display().to_string(), "") })
    }

    pub fn of_text(path: &str, text: &str) -> Self {
        Self { path: path.into(), source: Source::named(path, text), doubt: None, compiled: None }
    }

    pub fn is_lsl(&self) -> bool {
        self.compiled.is_none() && extension(self.path.as_ref()) != "lslir"
    }

    /// A warning to show, if the encoding was a guess.
    pub fn encoding_report(&self, dialect: &Dialect) -> Option<String> {
        Some(output::diagnostics(&self.source, &[], &[self.encoding_warning(dialect)?]))
    }

    /// `options` start from the dialect's.
    pub fn compile(&self, dialect: &Dialect, options: Options) -> Compilation {
        let compile = |preprocessor: Preprocessor<'_>| match &self.compiled {
            _ if self.is_lsl() => lslvm_compiler::compile_with(
                &self.source,
                options,
                &Vocabulary::default(),
                preprocessor,
            ),
            Some(module) => Ok(module.clone()).into(),
            None => ir::parse(&self.source).into(),
        };
        self.with_preprocessor(dialect, |preprocessor| ((), compile(preprocessor))).1
    }

    /// The plain LSL, unless a diagnostic is an error.
    pub fn preprocess(&self, dialect: &Dialect) -> (Option<String>, Compilation) {
        self.with_preprocessor(dialect, |it| {
            lslvm_compiler::preprocess(&self.source, dialect.compiler(), it)
        })
    }

    /// The script's IR and what it has included, with any diagnostics shown on standard error.
    pub fn compile_and_report(
        &self,
        dialect: &Dialect,
    ) -> Result<(Verified, Vec<Source>), Failure> {
        let compilation = self.compile(dialect, dialect.compiler());
        output::note_all(&self.describe(&compilation));
        Ok((compilation.module.ok_or(Failure::SCRIPT)?, compilation.included))
    }

    /// Its diagnostics, ready to show.
    pub fn describe(&self, Compilation { diagnostics, included, .. }: &Compilation) -> String {
        output::diagnostics(&self.source, included, diagnostics)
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

    /// Adds the warnings about the encodings of all the files that `work` has read.
    fn with_preprocessor<T>(
        &self,
        dialect: &Dialect,
        work: impl FnOnce(Preprocessor<'_>) -> (T, Compilation),
    ) -> (T, Compilation) {
        let (mut finder, mut doubts) =
            (Finder::new(self.path.as_ref(), &dialect.include), Vec::new());
        let resolver = &mut |name: &str, from: &str| {
            let file = Self::read(&finder.find(name, from.as_ref())?)
                .map_err(|failure| failure.to_string())?;
            doubts.extend(file.encoding_warning(dialect).map(|warning| (file.path, warning)));
            Ok(file.source)
        };
        let is_forced = dialect.preprocess || extension(self.path.as_ref()) == "lslp";
        let (result, mut compilation) =
            work(Preprocessor { resolver: Some(resolver), defines: &dialect.define, is_forced });
        let of_included = (1..).zip(&compilation.included).filter_map(|(file, source)| {
            let (_, warning) = doubts.iter().find(|(path, _)| path == source.name())?;
            Some(Diagnostic { file, ..warning.clone() })
        });
        compilation
            .diagnostics
            .splice(..0, self.encoding_warning(dialect).into_iter().chain(of_included));
        (result, compilation)
    }

    fn encoding_warning(&self, dialect: &Dialect) -> Option<Diagnostic> {
        let (text, message) =
            (self.source.text(), self.doubt.filter(|_| !dialect.allow.contains(&Lint::Encoding))?);
        let start =
            text.find('\u{FFFD}').or(text.find(|letter: char| !letter.is_ascii())).unwrap_or(0)
                as u32;
        Some(Diagnostic::warning(
            Lint::Encoding,
            Span { start, end: start },
            message,
            "save it as UTF-8",
        ))
    }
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
