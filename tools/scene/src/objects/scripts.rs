//! The scripts of one world. Each file is compiled once, however many objects hold it.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use lslvm_compiler::{Options, Source};
use lslvm_engine::internal::{CompiledScript, Executable};
use lslvm_vm::{Profile, Program};
use lslvm_world::ScriptCode;

use super::prim_toml::ItemSettings;
use crate::{BackendName, BuildSettings, Compilation, Error, Problem, Project, Warning};

#[derive(Default)]
pub struct Scripts {
    /// By the path, and by whether the item may use extensions.
    compiled: HashMap<(PathBuf, bool), ScriptFile>,
    /// Each after its file's path, in the order in which they were first used.
    linked: Vec<(String, Executable)>,
    sources: Vec<Arc<Source>>,
}

struct ScriptFile {
    script: CompiledScript,
    /// The profile that the file itself asks for.
    saved_profile: Option<Profile>,
}

impl Scripts {
    /// The text of the scripts, and of all that they include.
    pub fn sources(&self) -> &[Arc<Source>] {
        &self.sources
    }

    pub fn programs(&self) -> impl Iterator<Item = &Program> {
        self.linked.iter().map(|(_, executable)| &**executable.program())
    }

    /// The program of the file that a happening's origin names.
    pub fn program(&self, file: &str) -> Option<&Program> {
        let found = self.linked.iter().find(|(path, _)| path == file);
        found.map(|(_, executable)| &**executable.program())
    }

    /// A script that fails is not remembered, so it is read again once the user has mended it.
    pub(super) fn build(
        &mut self,
        project: &Project,
        settings: BuildSettings,
        path: &Path,
        item: &ItemSettings,
        warnings: &mut Vec<Warning>,
    ) -> Result<Arc<ScriptCode>, Error> {
        let key = (path.to_owned(), item.extensions);
        let (script, sources) = match self.compiled.remove(&key) {
            Some(script) => (script, Vec::new()),
            None => compile(project, settings, path, item, warnings)?,
        };
        let code = self.link(project, settings, &script, &path.display().to_string(), item)?;
        self.compiled.insert(key, script);
        for source in sources {
            if self.sources.iter().all(|known| known.name() != source.name()) {
                self.sources.push(source);
            }
        }
        Ok(code)
    }

    fn link(
        &mut self,
        project: &Project,
        settings: BuildSettings,
        ScriptFile { script, saved_profile }: &ScriptFile,
        file: &str,
        item: &ItemSettings,
    ) -> Result<Arc<ScriptCode>, Error> {
        let BuildSettings { memory, surveyed, .. } = settings;
        let backend = item.backend.map_or(settings.backend(), Into::into);
        let is_priced_by_default = settings.ignores_backend_profile && item.backend.is_none();
        let priced_as = if is_priced_by_default { BackendName::default().into() } else { backend };
        let imposed = surveyed.or(item.memory.map(Into::into));
        let profile = imposed.unwrap_or(memory.profile_on(priced_as, *saved_profile));
        let mut limit = memory.limit_under(profile);
        if surveyed.is_some() {
            // A script that is too large gets no room to spare, so that it starts and stops at once.
            let size = profile.starting_size(script.module().footprint);
            limit = limit.max(u32::try_from(size + 1).unwrap_or(0));
        }
        let code = script.for_region(backend, profile, limit, file);
        let code = code.map_err(|cause| Error::unrunnable(file, cause))?;
        let executable = script.link(backend, profile).expect("it is linked");
        if !self.linked.iter().any(|(_, known)| Arc::ptr_eq(known, &executable)) {
            // An item keeps its own back end when it crosses to another region.
            project.pipeline.offer_to(settings.backend(), &executable);
            self.linked.push((file.into(), executable));
        }
        Ok(code)
    }
}

/// Gives the script, and all the text that it was compiled from.
fn compile(
    project: &Project,
    settings: BuildSettings,
    path: &Path,
    item: &ItemSettings,
    warnings: &mut Vec<Warning>,
) -> Result<(ScriptFile, Vec<Arc<Source>>), Error> {
    let file = project.read_script(path)?;
    let options = Options {
        extensions: project.dialect.extensions || item.extensions,
        counts_visits: settings.counts_visits,
        ..project.dialect.compiler_options()
    };
    let Compilation { output, diagnostics } = project.compile(&file, options);
    let Some(mut module) = output else { return Err(Error::Compile(diagnostics)) };
    let sources = diagnostics.files.clone();
    if !diagnostics.list.is_empty() {
        warnings.push(Warning::Compiler(diagnostics));
    }
    if settings.surveyed.is_some() {
        module = module.surveyed().map_err(|cause| {
            Error::Mistake(Problem::new(format_args!("cannot survey `{}`: {cause}", file.path())))
        })?;
    }
    let script = project.pipeline.script(module);
    Ok((ScriptFile { script, saved_profile: file.saved_profile() }, sources))
}
