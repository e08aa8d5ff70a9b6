//! The scripts of one run, each compiled once for each back end and profile that wants it.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use lslvm_compiler::{Options, Source};
use lslvm_vm::{Linker, Profile, Program};
use lslvm_world::ScriptCode;

use super::prim_toml::ItemSettings;
use crate::engine::{Compile, Engine};
use crate::failure::Failure;
use crate::options::{BudgetOptions, Dialect, ProfileName, WorldOptions};
use crate::output::Problem;
use crate::source_file::SourceFile;

/// How scripts are built, where an item's own settings do not say.
#[derive(Clone, Copy)]
pub struct Recipe<'a> {
    pub engine: Engine,
    pub budget: &'a BudgetOptions,
    pub dialect: &'a Dialect,
    pub compiler: Options,
    /// The profile for every script, even one that is too large for it, when memory is surveyed.
    pub surveyed: Option<Profile>,
}

impl<'a> Recipe<'a> {
    pub fn new(engine: Engine, world: &'a WorldOptions) -> Self {
        Self {
            engine,
            budget: &world.budget,
            dialect: &world.dialect,
            compiler: world.dialect.compiler(),
            surveyed: None,
        }
    }
}

pub struct Scripts<'a> {
    pub recipe: Recipe<'a>,
    codes: HashMap<(PathBuf, Engine, Option<ProfileName>, bool), Arc<ScriptCode>>,
    /// Each after its file's path.
    pub built: Vec<(String, Arc<Program>)>,
    /// All that they were compiled from.
    pub files: Vec<Source>,
    pub linker: Linker,
}

impl<'a> Scripts<'a> {
    pub fn new(recipe: Recipe<'a>) -> Self {
        let (codes, built, files) = Default::default();
        Self { recipe, codes, built, files, linker: recipe.engine.linker() }
    }

    /// That of the file that a happening's origin names.
    pub fn program(&self, path: &str) -> Option<&Program> {
        self.built.iter().find(|(built, _)| built == path).map(|(_, program)| &**program)
    }

    pub(super) fn build(
        &mut self,
        path: &Path,
        settings: &ItemSettings,
        warnings: &mut Vec<String>,
    ) -> Result<Arc<ScriptCode>, Failure> {
        let Recipe { engine, budget, dialect, compiler, surveyed } = self.recipe;
        let engine = settings.backend.unwrap_or(engine);
        let key = (path.to_owned(), engine, settings.memory, settings.extensions);
        if let Some(code) = self.codes.get(&key) {
            return Ok(code.clone());
        }
        let file = SourceFile::read_script(path)?;
        let compilation = file.compile(
            dialect,
            Options { extensions: compiler.extensions || settings.extensions, ..compiler },
        );
        let text = file.describe(&compilation);
        let Some(module) = compilation.module else { return Err(Failure::failed(text)) };
        warnings.extend(Some(text).filter(|text| !text.is_empty()));

        let module = if surveyed.is_some() { module.surveyed() } else { Ok(module) };
        let module = module.map_err(|cause| {
            Failure::unusable(Problem::new(format_args!("cannot survey `{}`: {cause}", file.path)))
        })?;
        let profile =
            surveyed.or(settings.memory.map(Into::into)).unwrap_or(budget.profile(engine));
        // With no room to spare, one that is too large stops at once.
        let least = surveyed
            .map_or(0, |_| u32::try_from(profile.starting_size(module.footprint) + 1).unwrap_or(0));
        let backend = engine.load(Program::new(module, profile), Compile::OnFirstUse)?;
        let program = backend.program().clone();
        self.linker.remember(&backend);
        let code = file.code(backend, budget.limit(profile).max(least))?;
        self.built.push((file.path.clone(), program));
        let is_new = |source: &Source| self.files.iter().all(|known| known.name() != source.name());
        let included: Vec<_> = compilation.included.into_iter().filter(is_new).collect();
        self.files.extend(included.into_iter().chain([file.source]));
        self.codes.insert(key, code.clone());
        Ok(code)
    }
}
