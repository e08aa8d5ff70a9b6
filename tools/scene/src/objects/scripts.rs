//! The scripts of one world. Each file is compiled once, however many objects hold it.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use lslvm_compiler::ir::VerifyError;
use lslvm_compiler::{Options, Source};
use lslvm_engine::internal::{CompiledScript, Executable};
use lslvm_vm::{Profile, Program};
use lslvm_world::ScriptCode;

use super::prim_toml::{Bytes, ItemSettings};
use crate::Pace;
use crate::{BackendName, BuildSettings, Compilation, Error, Problem, Project, Warning};

#[derive(Clone, Default)]
pub struct Scripts {
    /// By the path, by whether the item may use extensions, and by its reading from Second Life.
    compiled: HashMap<(PathBuf, bool, Option<Bytes>), Arc<ScriptFile>>,
    /// In the order in which they were first used.
    linked: Vec<LinkedScript>,
    sources: Vec<Arc<Source>>,
}

/// A file's program, with the settings of the first item that had it.
#[derive(Clone)]
pub struct LinkedScript {
    pub file: String,
    executable: Executable,
    /// The limit that it is meant to have. A survey starts it even if it is larger.
    pub limit: u32,
    pub options: Options,
}

impl LinkedScript {
    pub fn program(&self) -> &Program {
        self.executable.program()
    }
}

struct ScriptFile {
    script: CompiledScript,
    /// The profile that the file itself asks for.
    saved_profile: Option<Profile>,
    options: Options,
}

impl Scripts {
    /// The text of the scripts, and of all that they include.
    pub fn sources(&self) -> &[Arc<Source>] {
        &self.sources
    }

    pub fn linked(&self) -> &[LinkedScript] {
        &self.linked
    }

    /// The script of the file that a happening's origin names.
    pub fn of_file(&self, file: &str) -> Option<&LinkedScript> {
        self.linked.iter().find(|linked| linked.file == file)
    }

    /// Has a file compiled afresh when it is next needed, since it may have been edited.
    pub(super) fn forget(&mut self, path: &Path) {
        self.compiled.retain(|(compiled, ..), _| compiled != path);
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
        let key = (path.to_owned(), item.extensions, item.measured);
        let (script, sources) = match self.compiled.remove(&key) {
            Some(script) => (script, Vec::new()),
            None => compile(project, settings, path, item, warnings)?,
        };
        let code = self.link(project, settings, &script, &path.display().to_string(), item)?;
        self.compiled.insert(key, script);
        for source in sources {
            match self.sources.iter_mut().find(|known| known.name() == source.name()) {
                Some(known) => *known = source,
                None => self.sources.push(source),
            }
        }
        Ok(code)
    }

    fn link(
        &mut self,
        project: &Project,
        settings: BuildSettings,
        ScriptFile { script, saved_profile, options }: &ScriptFile,
        file: &str,
        item: &ItemSettings,
    ) -> Result<Arc<ScriptCode>, Error> {
        let BuildSettings { memory, surveyed, .. } = settings;
        let backend = item.backend.map_or(settings.backend(), Into::into);
        let is_priced_by_default = settings.ignores_backend_profile && item.backend.is_none();
        let priced_as = if is_priced_by_default { BackendName::default().into() } else { backend };
        let imposed = surveyed.or(item.memory.map(Into::into));
        let profile = imposed.unwrap_or(memory.profile_on(priced_as, *saved_profile));
        let limit = item.limit_under(profile, memory);
        // A script that is too large gets no room to spare, so that it starts and stops at once.
        let size = surveyed.map_or(0, |_| profile.starting_size(script.module().footprint) + 1);
        let code =
            script.for_region(backend, profile, limit.max(size.try_into().unwrap_or(0)), file);
        let code = code.map_err(|cause| Error::unrunnable(file, cause))?;
        let executable = script.link(backend, profile).expect("it is linked");
        if !self.linked.iter().any(|known| Arc::ptr_eq(&known.executable, &executable)) {
            // An item keeps its own back end when it crosses to another region.
            project.pipeline.offer_to(settings.backend(), &executable);
            self.linked.push(LinkedScript {
                file: file.into(),
                executable,
                limit,
                options: *options,
            });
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
) -> Result<(Arc<ScriptFile>, Vec<Arc<Source>>), Error> {
    let file = project.read_script(path)?;
    let options = Options {
        extensions: project.dialect.extensions || item.extensions,
        counts_visits: settings.counts_visits,
        has_probes: settings.has_probes,
        ..project.dialect.compiler_options()
    };
    let Compilation { output, diagnostics } = project.compile(&file, options);
    let Some(mut module) = output else { return Err(Error::Compile(diagnostics)) };
    let sources = diagnostics.files.clone();
    if !diagnostics.list.is_empty() {
        warnings.push(Warning::Compiler(diagnostics));
    }
    let cannot = |verb: &str, cause: VerifyError| {
        Error::Mistake(Problem::new(format_args!("cannot {verb} `{}`: {cause}", file.path())))
    };
    if settings.surveyed.is_some() {
        module = module.surveyed().map_err(|cause| cannot("survey", cause))?;
    }
    if settings.pace == Pace::Grid {
        module = module.paced().map_err(|cause| cannot("pace", cause))?;
    }
    if settings.opens_globals {
        module = module.with_open_globals();
    }
    if let Some(doubt) = item.doubt_about(&module) {
        warnings.push(Warning::Other(Problem::warning(format_args!("`{}`: {doubt}", file.path()))));
    }
    let script = project.pipeline.script(item.applied_to(module));
    Ok((ScriptFile { script, saved_profile: file.saved_profile(), options }.into(), sources))
}
