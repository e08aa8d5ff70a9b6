//! Compiles what has changed, and works out which files' diagnostics are to be sent again.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use lslvm_compiler::{Severity, Span};
use lslvm_scene::files::extension;
use lslvm_scene::{
    BuildSettings, Compilation, DryRun, Error, KnownNames, MemoryChoice, Problem, Scene, Warning,
};
use lslvm_vm::{MAX_LIMIT, Profile};
use lsp_types::{
    Diagnostic, DiagnosticSeverity, DiagnosticTag, NumberOrString, PublishDiagnosticsParams, Uri,
};

use super::sizes::Sizes;
use super::text::uri_of;
use super::workspace::Workspace;
use crate::overlay::identity;

#[derive(Default)]
pub struct Checks {
    /// By the script or the scene that was checked.
    done: BTreeMap<PathBuf, Checked>,
    /// The files that have changed since, and whether each has only been typed in.
    changed: BTreeMap<PathBuf, bool>,
    /// What the editor last called each file, since one that is closed has yet to be cleared.
    uris: HashMap<PathBuf, Uri>,
}

#[derive(Default)]
struct Checked {
    /// By each file that was read, or that has a problem.
    diagnostics: BTreeMap<PathBuf, Vec<Diagnostic>>,
    /// From when it last compiled.
    sizes: Option<Sizes>,
}

impl Checks {
    pub fn note_change(&mut self, path: PathBuf, is_typed: bool) {
        *self.changed.entry(path).or_insert(true) &= is_typed;
    }

    pub fn sizes_of(&self, script: &Path) -> Option<&Sizes> {
        self.done.get(script)?.sizes.as_ref()
    }

    pub fn bring_up_to_date(
        &mut self,
        workspace: &mut Workspace<'_>,
    ) -> Vec<PublishDiagnosticsParams> {
        let changed = std::mem::take(&mut self.changed);
        if changed.is_empty() {
            return Vec::new();
        }
        let open =
            Vec::from_iter(workspace.open.iter().map(|(path, it)| (path.clone(), it.is_scene)));
        let wanted = open
            .into_iter()
            .map(|(path, is_scene)| if is_scene { path } else { workspace.script_around(&path) });
        let wanted = BTreeSet::from_iter(wanted);
        let mut affected = BTreeSet::from_iter(changed.keys().cloned());
        for (_, dropped) in self.done.extract_if(.., |root, _| !wanted.contains(root)) {
            affected.extend(dropped.diagnostics.into_keys());
        }
        for root in wanted {
            let is_stale = |checked: &Checked| {
                checked.diagnostics.keys().any(|file| changed.contains_key(file))
            };
            if self.done.get(&root).is_none_or(is_stale) {
                let before = self.done.remove(&root).unwrap_or_default();
                let mut checked = check(workspace, &root, changed.get(&root) == Some(&true));
                checked.sizes = checked.sizes.or(before.sizes);
                let has_problems = |(_, found): &(&PathBuf, &Vec<_>)| !found.is_empty();
                let either =
                    before.diagnostics.iter().chain(&checked.diagnostics).filter(has_problems);
                affected.extend(either.map(|(file, _)| file).chain([&root]).cloned());
                self.done.insert(root, checked);
            }
        }
        affected.into_iter().map(|file| self.diagnostics_of(&file, workspace)).collect()
    }

    fn diagnostics_of(
        &mut self,
        file: &Path,
        workspace: &Workspace<'_>,
    ) -> PublishDiagnosticsParams {
        let mut diagnostics = Vec::new();
        // Two scripts may find the same in a file that both include.
        for diagnostic in
            self.done.values().flat_map(|checked| checked.diagnostics.get(file)).flatten()
        {
            if !diagnostics.contains(diagnostic) {
                diagnostics.push(diagnostic.clone());
            }
        }
        let open = workspace.open.get(file);
        self.uris.extend(open.map(|document| (file.into(), document.text.uri.clone())));
        let uri = self.uris.get(file).cloned().unwrap_or_else(|| uri_of(file));
        PublishDiagnosticsParams {
            uri,
            diagnostics,
            version: open.map(|document| document.version),
        }
    }
}

fn check(workspace: &mut Workspace<'_>, root: &Path, is_typed: bool) -> Checked {
    let mut checked = Checked::default();
    checked.diagnostics.insert(root.into(), Vec::new());
    let problems = match workspace.open.get(root).is_some_and(|document| document.is_scene) {
        true => check_scene(workspace, root, is_typed),
        false => check_script(workspace, root, &mut checked),
    };
    let (options, mut texts) = (workspace.options(root), HashMap::new());
    for problem in problems
        .unwrap_or_else(|error| error.problems())
        .into_iter()
        .chain(options.errors.iter().flat_map(Error::problems))
    {
        let (file, range) =
            problem.place.as_ref().map_or((root.into(), Default::default()), |place| {
                let text = texts
                    .entry(place.file.name().to_owned())
                    .or_insert_with(|| workspace.text_of(&place.file));
                (identity(text.path()), text.range(place.span))
            });
        checked
            .diagnostics
            .entry(file)
            .or_default()
            .push(Diagnostic { range, ..diagnostic_of(problem) });
    }
    checked
}

fn check_script(
    workspace: &mut Workspace<'_>,
    path: &Path,
    checked: &mut Checked,
) -> Result<Vec<Problem>, Error> {
    let options = workspace.options(path);
    let (file, item) = (options.project.read_script(&workspace.as_opened(path))?, &options.item);
    let profile = item
        .own_profile()
        .or(options.memory.profile)
        .or(file.saved_profile())
        .unwrap_or(Profile::Mono);
    let mut wanted = options.project.dialect.compiler_options();
    (wanted.advises, wanted.warns_of_lso) = (true, profile == Profile::Lso);
    wanted.extensions |= item.extensions;
    let Compilation { output, diagnostics } = options.project.compile(&file, wanted);
    checked
        .diagnostics
        .extend(diagnostics.files.iter().map(|file| (identity(file.name().as_ref()), Vec::new())));
    let mut problems = diagnostics.problems();
    // A header that nothing includes is not meant to be whole.
    problems.retain(|problem| {
        extension(path) != "lslh" || !problem.message.contains("without a `default` state")
    });
    if let Some(module) = output.map(|module| item.applied_to(module)) {
        let limit = item.limit_under(profile, options.memory);
        if let Err(cause) = profile.admit(module.footprint, limit) {
            let default = workspace
                .text_of(&file.source)
                .top_level("default")
                .map_or(Span::default(), |(_, it)| it.name);
            problems.push(
                Problem::warning(format_args!("the script does not fit: {cause}"))
                    .at(file.place(default.range())),
            );
        }
        checked.sizes = Some(Sizes::of(&module, profile, limit));
    }
    Ok(problems)
}

/// Loading its objects takes too long to do at each key.
fn check_scene(
    workspace: &mut Workspace<'_>,
    path: &Path,
    is_typed: bool,
) -> Result<Vec<Problem>, Error> {
    let options = workspace.options(path);
    let scene = Scene::read(&options.project, &workspace.as_opened(path), KnownNames::default())?;
    if is_typed {
        return Ok(scene.warnings().iter().flat_map(Warning::problems).collect());
    }
    let memory = MemoryChoice { limit: Some(MAX_LIMIT), ..options.memory };
    let DryRun { errors, warnings, .. } =
        DryRun::of(&scene, &options.project, BuildSettings { memory, ..BuildSettings::default() });
    let found =
        errors.iter().flat_map(Error::problems).chain(warnings.iter().flat_map(Warning::problems));
    // A script's warnings are shown when it is open.
    Ok(found.filter(|problem| problem.lint.is_none()).collect())
}

fn diagnostic_of(Problem { severity, lint, message, notes, help, .. }: Problem) -> Diagnostic {
    let name = lint.map(<&str>::from);
    let is_unused =
        name.is_some_and(|name| name.starts_with("unused") || name.starts_with("unreachable"));
    Diagnostic {
        severity: Some(if severity == Severity::Error {
            DiagnosticSeverity::ERROR
        } else {
            DiagnosticSeverity::WARNING
        }),
        code: name.map(|name| NumberOrString::String(name.into())),
        source: Some("lslvm".into()),
        message: Vec::from_iter([message].into_iter().chain(notes).chain(help)).join("\n"),
        tags: is_unused.then(|| vec![DiagnosticTag::UNNECESSARY]),
        ..Diagnostic::default()
    }
}
