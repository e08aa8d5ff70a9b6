//! Which files `check` looks at, and with what options and settings.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use lslvm_compiler::Severity;
use lslvm_scene::files::{files_under, is_script, or_here};
use lslvm_scene::{
    Error, Files, ItemKind, ItemSettings, Manifest, PRIM_TOML, Problem, Project, has_prim_toml,
};

use crate::options::{CheckOptions, ProjectOptions, Projects};
use crate::output;

/// A script or a scene.
pub struct Target {
    pub path: PathBuf,
    pub item: ItemSettings,
    pub checker: Rc<Checker>,
}

/// What the files of one project are checked with.
pub struct Checker {
    pub project: Project,
    pub options: CheckOptions,
}

type Scripts = Rc<[(PathBuf, ItemSettings)]>;

pub struct Finder<'a> {
    options: &'a CheckOptions,
    projects: Projects,
    checkers: Vec<(Rc<ProjectOptions>, Rc<Checker>)>,
    /// The scripts of each prim's folder that has been looked in.
    prims: HashMap<PathBuf, Scripts>,
}

impl<'a> Finder<'a> {
    pub fn new(options: &'a CheckOptions, files: Arc<dyn Files>) -> Self {
        let projects = Projects::new(files, &options.dialect);
        Self { options, projects, checkers: Vec::new(), prims: HashMap::new() }
    }

    /// A file; or the scripts under a folder, with those that a `prim.toml` there takes from elsewhere.
    pub fn targets(&mut self, path: &Path) -> Result<Vec<Target>, Error> {
        let files = &*self.projects.files.clone();
        let is_folder = files.is_folder(path);
        let is_prim_toml = |path: &Path| {
            is_folder && path.file_name().is_some_and(|name| name.eq_ignore_ascii_case(PRIM_TOML))
        };
        let wanted = |path: &Path| is_script(files, path) || is_prim_toml(path);
        let found = files_under(files, &[path.into()], "`.lsl`", wanted)?;
        let (manifests, mut scripts): (Vec<_>, Vec<_>) =
            found.into_iter().partition(|it| is_prim_toml(it));
        if is_folder {
            scripts = self.without_included(scripts)?;
        }

        let real = |path: &Path| files.real_path(path).unwrap_or(path.into());
        let (mut items, mut known) =
            (HashMap::new(), HashSet::<PathBuf>::from_iter(scripts.iter().map(|it| real(it))));
        for beside in if is_folder { manifests } else { scripts.clone() } {
            for (script, item) in &*self.scripts_of(or_here(beside.parent().unwrap_or(path)))? {
                items.entry(real(script)).or_insert(item.clone());
                scripts.extend((is_folder && known.insert(real(script))).then(|| script.clone()));
            }
        }
        if scripts.is_empty() {
            let message = format!("no `.lsl` file is under `{}`", path.display());
            return Err(Error::Mistake(Problem::new(message)));
        }
        let target = |path: PathBuf| {
            let item = items.remove(&real(&path)).unwrap_or_default();
            Ok(Target { checker: self.checker(&path)?, item, path })
        };
        scripts.into_iter().map(target).collect()
    }

    fn without_included(&mut self, scripts: Vec<PathBuf>) -> Result<Vec<PathBuf>, Error> {
        let checkers =
            scripts.iter().map(|path| self.checker(path)).collect::<Result<Vec<_>, _>>()?;
        let included = Vec::from_iter(self.checkers.iter().map(|(_, checker)| {
            let own = scripts.iter().zip(&checkers).filter(|(_, its)| Rc::ptr_eq(its, checker));
            checker.project.included_by(&Vec::from_iter(own.map(|(path, _)| path.clone())))
        }));
        let is_whole = |path: &&PathBuf| included.iter().all(|included| !included.contains(path));
        let whole = Vec::from_iter(scripts.iter().filter(is_whole).cloned());
        // Files that only include each other would otherwise go unchecked.
        Ok(if whole.is_empty() { scripts } else { whole })
    }

    /// The scripts are what is being checked, so a mistake in a `prim.toml` is only a warning. With
    /// `--min-free` it is an error, since the verdict rests on that file's figures.
    fn scripts_of(&mut self, folder: &Path) -> Result<Scripts, Error> {
        if let Some(known) = self.prims.get(folder) {
            return Ok(known.clone());
        }
        let checker = self.checker(folder)?;
        let has_settings = has_prim_toml(&*self.projects.files, folder);
        let scripts = match has_settings.then(|| Manifest::of(&checker.project, folder)) {
            Some(Ok(manifest)) => {
                let scripts = manifest.items.iter().filter(|item| item.kind == ItemKind::Script);
                scripts
                    .filter_map(|it| Some((it.path.clone()?, manifest.settings_of(&it.name))))
                    .collect()
            }
            Some(Err(error)) if checker.options.min_free.is_some() => return Err(error),
            Some(Err(error)) => {
                let problem = match error {
                    Error::Mistake(problem) => problem,
                    other => Problem::new(other),
                };
                output::report(Problem { severity: Severity::Warning, ..problem });
                Scripts::default()
            }
            None => Scripts::default(),
        };
        Ok(self.prims.entry(folder.into()).or_insert(scripts).clone())
    }

    fn checker(&mut self, path: &Path) -> Result<Rc<Checker>, Error> {
        let defaults = self.projects.around(path)?;
        if let Some((_, known)) = self.checkers.iter().find(|(its, _)| Rc::ptr_eq(its, &defaults)) {
            return Ok(known.clone());
        }
        let options = self.options.or(&defaults);
        let checker =
            Rc::new(Checker { project: options.dialect.project(&self.projects.files), options });
        self.checkers.push((defaults, checker.clone()));
        Ok(checker)
    }
}
