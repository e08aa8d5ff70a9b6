//! Reads scripts from files, and compiles them with what they include.

mod includes;
mod root;
mod source_file;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use includes::Finder;
pub(crate) use includes::Included;
use lslvm_compiler::ir::Verified;
use lslvm_compiler::{Diagnostic, Lint, Options, Preprocessor, Saving};
use lslvm_engine::internal::Pipeline;
pub(crate) use root::Bounds;
pub use root::{PROJECT_TOML, project_file_above};
use serde::de::DeserializeOwned;
pub use source_file::SourceFile;
use source_file::first_doubtful;

use crate::files::{extension, stored};
use crate::{Diagnostics, Error, Files, Problem, Warning};

/// A tree of files, and how the scripts in it are read.
#[derive(Clone)]
pub struct Project {
    pub files: Arc<dyn Files>,
    pub pipeline: Pipeline,
    pub dialect: Dialect,
}

/// What the scripts' text may use, and what it is warned of.
#[derive(Clone, Default)]
pub struct Dialect {
    /// Whether lslvm's own functions exist, beside Second Life's.
    pub extensions: bool,
    /// The folders in which `#include` looks, after the script's own.
    pub include_folders: Vec<PathBuf>,
    /// Each is `NAME`, which stands for 1, or `NAME=TEXT`.
    pub defines: Vec<String>,
    /// Whether even a script that has no directive is preprocessed.
    pub always_preprocesses: bool,
    /// Whether every file counts as having `#pragma once`.
    pub includes_once: bool,
    /// The warnings to leave out.
    pub allowed: Vec<Lint>,
}

/// What compiling or preprocessing a file gave.
pub struct Compilation<T = Verified> {
    /// `None` if a diagnostic is an error.
    pub output: Option<T>,
    pub diagnostics: Diagnostics,
}

impl Dialect {
    pub fn compiler_options(&self) -> Options {
        Options {
            extensions: self.extensions,
            includes_once: self.includes_once,
            silenced: self.allowed.iter().copied().collect(),
            ..Options::default()
        }
    }
}

impl Project {
    pub fn new(files: Arc<dyn Files>, dialect: Dialect) -> Self {
        Self { files, pipeline: Pipeline::default(), dialect }
    }

    pub fn read_text(&self, path: &Path) -> Result<SourceFile, Error> {
        SourceFile::read(&*self.files, path)
    }

    /// Reads a TOML file. A mistake gets its place, and an unknown key a suggestion.
    pub fn read_toml<T: DeserializeOwned>(&self, path: &Path) -> Result<(T, SourceFile), Error> {
        let file = self.read_text(path)?;
        match toml::from_str(file.source.text()) {
            Ok(parsed) => Ok((parsed, file)),
            Err(error) => {
                let problem = Problem::new(error.message()).help(suggestion(error.message()));
                Err(Error::Mistake(problem.at(file.place(error.span().unwrap_or_default()))))
            }
        }
    }

    /// Reads LSL, IR or a compiled script.
    pub fn read_script(&self, path: &Path) -> Result<SourceFile, Error> {
        if stored::kind_of(&*self.files, path).is_none() {
            return self.read_text(path);
        }
        let module = stored::read(&*self.files, path, |bytes| self.pipeline.read_module(bytes))?;
        Ok(SourceFile::of_module(path, module))
    }

    /// `options` should start from [`Dialect::compiler_options`].
    pub fn compile(&self, file: &SourceFile, options: Options) -> Compilation {
        self.with_preprocessor(file, |preprocessor| {
            let mut compiled = match file.module() {
                Some(module) => Ok(module.clone()).into(),
                None if file.is_lsl() => {
                    self.pipeline.compile_lsl(&file.source, options, preprocessor)
                }
                None => self.pipeline.compile_ir(&file.source),
            };
            (compiled.module.take(), compiled)
        })
    }

    /// Only the first stage, which gives plain LSL.
    pub fn preprocess(&self, file: &SourceFile) -> Compilation<String> {
        self.with_preprocessor(file, |preprocessor| {
            lslvm_compiler::preprocess(&file.source, self.dialect.compiler_options(), preprocessor)
        })
    }

    /// The changes that would save a script most under Mono. Only LSL has any.
    pub fn savings(&self, file: &SourceFile, options: Options) -> Vec<Saving> {
        if file.module().is_some() || !file.is_lsl() {
            return Vec::new();
        }
        let found = self.with_preprocessor(file, |preprocessor| {
            self.pipeline.savings(&file.source, options, preprocessor)
        });
        found.output.unwrap_or_default()
    }

    /// For a file that is not compiled: a warning if its encoding was a guess.
    pub(crate) fn encoding_warning(&self, file: &SourceFile) -> Option<Warning> {
        let list = vec![self.encoding_diagnostic(file)?];
        Some(Warning::Compiler(Diagnostics { list, files: vec![file.source.clone()] }))
    }

    fn encoding_diagnostic(&self, file: &SourceFile) -> Option<Diagnostic> {
        file.encoding_doubt().filter(|_| !self.dialect.allowed.contains(&Lint::Encoding))
    }

    /// Lets `stages` include files, and adds the warnings about the encodings of all that were read.
    fn with_preprocessor<T>(
        &self,
        script: &SourceFile,
        stages: impl FnOnce(Preprocessor<'_>) -> (Option<T>, lslvm_compiler::Compilation),
    ) -> Compilation<T> {
        let path = Path::new(script.path());
        let mut finder = Finder::new(self, path);
        let mut doubts = Vec::new();
        let resolver = &mut |name: &str, from: &str| {
            let found = finder.find(name, from.as_ref())?;
            let file = self.read_text(&found).map_err(|error| error.to_string())?;
            doubts.extend(self.encoding_diagnostic(&file).map(|it| (file.path().to_owned(), it)));
            Ok(Arc::unwrap_or_clone(file.source))
        };
        let (output, lslvm_compiler::Compilation { diagnostics, included, .. }) =
            stages(Preprocessor {
                resolver: Some(resolver),
                defines: &self.dialect.defines,
                is_forced: self.dialect.always_preprocesses || extension(path) == "lslp",
            });
        let included_doubts = (1..).zip(&included).filter_map(|(file, source)| {
            let (_, doubt) = doubts.iter().find(|(path, _)| path == source.name())?;
            // The text that was included is not the file's own, if Firestorm has saved that.
            Some(Diagnostic { file, span: first_doubtful(source.text()), ..doubt.clone() })
        });
        let own_doubt = self.encoding_diagnostic(script).into_iter();
        let list = own_doubt.chain(included_doubts).chain(diagnostics).collect();
        let files = [script.source.clone()].into_iter().chain(included.into_iter().map(Arc::new));
        Compilation { output, diagnostics: Diagnostics { list, files: files.collect() } }
    }
}

/// Serde names an unknown key first, and then the known ones, each between backticks.
fn suggestion(message: &str) -> Option<String> {
    let mut names = message.strip_prefix("unknown ")?.split('`').skip(1).step_by(2);
    lslvm_compiler::suggest(names.next()?, names)
}
