//! Which items a prim holds: the files in its folder, and those that its `prim.toml` names.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use lslvm_compiler::suggest;
use toml::Spanned;

use super::kinds::{ItemKind, check_item_name, is_paperwork, usual_name};
use super::patterns::{self, is_pattern};
use super::prim_toml::{ItemSettings, PrimToml};
use crate::files::{SCRIPT_FORMS, entries, extension, is_script, or_here, stem};
use crate::project::{Bounds, Included};
use crate::{Error, Files, Problem, Project, typed};

/// What a prim's folder and its `prim.toml` say, before any item is read.
pub struct Manifest {
    pub settings: PrimToml,
    /// All but those under `[objects]`.
    pub items: Vec<Listed>,
    /// The sub-folders that may be prims.
    pub(super) folders: Vec<PathBuf>,
    pub(super) warnings: Vec<String>,
}

pub struct Listed {
    pub name: String,
    pub kind: ItemKind,
    /// `None` for an item that is only a name.
    pub path: Option<PathBuf>,
}

struct Reader<'a> {
    project: &'a Project,
    files: &'a dyn Files,
    folder: &'a Path,
    settings: &'a PrimToml,
    bounds: &'a Bounds<'a>,
}

impl Manifest {
    /// The manifest of a folder by itself, as if it were an object's root.
    pub fn of(project: &Project, folder: &Path) -> Result<Self, Error> {
        let included = project.included_by(&super::scripts_under(&*project.files, folder));
        Self::read(project, folder, &project.bounds_of(folder), &included)
    }

    pub(super) fn read(
        project: &Project,
        folder: &Path,
        bounds: &Bounds<'_>,
        included: &Included<'_>,
    ) -> Result<Self, Error> {
        let (files, settings) = (&*project.files, PrimToml::read(project, folder)?);
        let reader = Reader { project, files, folder, settings: &settings, bounds };
        let real = |path: &Path| files.real_path(path).unwrap_or(path.into());

        // What the prim can rez is no part of it.
        let rezzable = settings.objects.values().map(|path| folder.join(path.get_ref()));
        let excluded = settings.exclude.iter().map(|pattern| reader.find(pattern));
        let excluded = excluded.collect::<Result<Vec<_>, _>>()?.concat();
        let left_out = HashSet::<PathBuf>::from_iter(rezzable.chain(excluded).map(|it| real(&it)));
        let is_left_out = |path: &Path| !left_out.is_empty() && left_out.contains(&real(path));

        let mut contents =
            entries(files, folder).map_err(|cause| Error::unreadable(folder, cause))?;
        let special = contents.extract_if(.., |path| files.is_special(path));
        let mut warnings =
            Vec::from_iter(special.map(|path| {
                format!("`{}` is a pipe or a device, and is left out", path.display())
            }));
        let (mut folders, own): (Vec<_>, Vec<_>) =
            contents.into_iter().partition(|it| files.is_folder(it));
        let mut own = without_other_forms(files, own);
        own.retain(|path| !is_left_out(path) && !included.contains(path));

        let (mut matched, named) = (reader.matched_files()?, reader.named_items()?);
        matched.retain(|path| !is_left_out(path));
        let named_paths = named.iter().flat_map(|item| &item.path);
        let taken =
            HashSet::<PathBuf>::from_iter(matched.iter().chain(named_paths).map(|it| real(it)));
        // A sub-folder that items are taken from is a store, unless it says that it is a prim.
        let is_store = |inner: &Path| {
            let inner_real = real(inner);
            taken.contains(&inner_real)
                || taken.iter().any(|file| file.starts_with(&inner_real))
                    && !super::has_prim_toml(files, inner)
        };
        folders.retain(|inner| !is_left_out(inner) && !is_store(inner));

        let is_claimed = |path: &Path| {
            let entry = settings.items.get(&*usual_name(files, path));
            taken.contains(&real(path)) || entry.is_some_and(|item| item.kind.is_some())
        };
        let (mut items, mut seen) = (Vec::new(), HashSet::new());
        for path in &own {
            match ItemKind::by_extension(files, path) {
                Some(kind) => {
                    items.push(Listed { name: stem(files, path), kind, path: Some(path.clone()) })
                }
                None if is_paperwork(path) || is_claimed(path) => continue,
                None => warnings
                    .push(format!("`{}` is no kind of item, and is left out", path.display())),
            }
            seen.extend((!matched.is_empty()).then(|| real(path)));
        }
        let is_named = |name: &str| named.iter().any(|item| item.name == name);
        for path in matched.into_iter().filter(|path| seen.insert(real(path))) {
            let name = usual_name(files, &path);
            if !is_named(&name) {
                items.push(Listed { kind: reader.kind_of(&name, &path)?, name, path: Some(path) });
            }
        }
        items.retain(|item| !is_named(&item.name));
        items.extend(named);
        reader.add_bare_items(&mut items)?;
        reader.check_settings(&items, &own)?;
        Ok(Self { items, folders, warnings, settings })
    }

    pub fn settings_of(&self, name: &str) -> ItemSettings {
        self.settings.items.get(name).cloned().unwrap_or_default()
    }
}

impl Reader<'_> {
    /// It is a mistake to find nothing. Whether there is a file outside the bounds is not told.
    fn find(&self, pattern: &Spanned<String>) -> Result<Vec<PathBuf>, Error> {
        let text = pattern.get_ref();
        let found = patterns::find(self.files, self.bounds, self.folder, text);
        if !found.is_empty() {
            return Ok(found);
        }
        let path = self.folder.join(typed::path(text));
        let siblings = path.parent().filter(|folder| self.bounds.admit(folder).is_some());
        let siblings = siblings.and_then(|folder| self.files.names_in(or_here(folder)).ok());
        let siblings = Vec::from_iter(siblings.iter().flatten().map(|name| name.to_string_lossy()));
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let names_in = |inner: &Path| {
            let folder = self.folder.join(inner);
            self.bounds.admit(&folder).and_then(|_| self.files.names_in(or_here(&folder)).ok())
        };
        let respelt = || {
            Some(format!(
                "did you mean `{}`?",
                typed::respelt(&typed::path(text), names_in)?.display()
            ))
        };
        let help = suggest(&name, siblings.iter().map(|name| &**name)).or_else(respelt).unwrap_or(
            "a project is the folder that has `lslvm.toml`, or else the object's own; `-I` adds others".into(),
        );
        let problem = Problem::new(format_args!("nothing in the project matches `{text}`"));
        Err(self.settings.mistake(pattern.span(), problem.help(Some(help))))
    }

    /// A wildcard passes over folders, paperwork, and what the scripts that it finds include.
    fn matched_files(&self) -> Result<Vec<PathBuf>, Error> {
        let (mut by_wildcard, mut by_path) = (Vec::new(), Vec::new());
        for pattern in &self.settings.files {
            let mut found = self.find(pattern)?;
            if !is_pattern(pattern.get_ref()) {
                if found.iter().any(|path| self.files.is_folder(path)) {
                    let help = "end it in `/*` for its files, or put an object under `[objects]`";
                    let problem = Problem::new("this is a folder").help(Some(help.into()));
                    return Err(self.settings.mistake(pattern.span(), problem));
                }
                by_path.append(&mut found);
            }
            let is_item = |path: &PathBuf| {
                !self.files.is_folder(path) && (!is_paperwork(path) || is_script(self.files, path))
            };
            by_wildcard.extend(found.into_iter().filter(is_item));
        }
        let scripts = by_wildcard.iter().chain(&by_path).filter(|path| is_script(self.files, path));
        let included = self.project.included_by(&Vec::from_iter(scripts.cloned()));
        by_wildcard.retain(|path| !included.contains(path));
        Ok([without_other_forms(self.files, by_wildcard), by_path].concat())
    }

    /// The `[items]` entries that have a `file`.
    fn named_items(&self) -> Result<Vec<Listed>, Error> {
        let with_files =
            self.settings.items.iter().filter_map(|(name, item)| Some((name, item.file.as_ref()?)));
        let listed = with_files.map(|(name, file)| {
            check_item_name(name.get_ref())
                .map_err(|it| self.settings.mistake(name.span(), Problem::new(it)))?;
            let [path] = <[PathBuf; 1]>::try_from(self.find(file)?).map_err(|found| {
                let problem = Problem::new(format_args!(
                    "an item is one file, and this matches {}",
                    found.len()
                ));
                self.settings.mistake(file.span(), problem)
            })?;
            let name = name.get_ref().clone();
            Ok(Listed { kind: self.kind_of(&name, &path)?, name, path: Some(path) })
        });
        listed.collect()
    }

    /// Applies each `kind` that comes with no `file`. Its item is a file of just that name in the
    /// folder, or else only a name.
    fn add_bare_items(&self, items: &mut Vec<Listed>) -> Result<(), Error> {
        for (key, settings) in self.settings.items.iter().filter(|(_, item)| item.file.is_none()) {
            let (Some(kind), name) = (settings.kind, key.get_ref()) else { continue };
            if let Some(item) = items.iter_mut().find(|item| item.name == *name) {
                item.kind = kind;
                continue;
            }
            let mistake = |cause: String| self.settings.mistake(key.span(), Problem::new(cause));
            check_item_name(name).map_err(mistake)?;
            let path = Some(self.folder.join(name));
            let path =
                path.filter(|path| self.files.is_file(path) && self.bounds.admit(path).is_some());
            if path.is_none() && !kind.needs_no_file() {
                return Err(mistake(format!("`{name}` needs a `file`")));
            }
            items.push(Listed { name: name.clone(), kind, path });
        }
        Ok(())
    }

    fn kind_of(&self, name: &str, path: &Path) -> Result<ItemKind, Error> {
        let entry = self.settings.items.get_key_value(name);
        if let Some(kind) = entry.and_then(|(_, item)| item.kind) {
            return Ok(kind);
        }
        ItemKind::of_named(self.files, path).map_err(|cause| {
            let help =
                format!("give `[items.{name:?}]` a `kind`, such as \"script\" or \"notecard\"");
            let span =
                entry.map(|(key, _)| key.span()).or(self.settings.files.first().map(Spanned::span));
            self.settings.mistake(span.unwrap_or_default(), Problem::new(cause).help(Some(help)))
        })
    }

    /// Each `[items]` entry must be for an item or one of the folder's `own` files, and suit its kind.
    fn check_settings(&self, items: &[Listed], own: &[PathBuf]) -> Result<(), Error> {
        let stems = Vec::from_iter(own.iter().map(|path| stem(self.files, path)));
        let names = || {
            let names = items.iter().map(|item| &item.name).chain(self.settings.objects.keys());
            names.chain(&stems).map(String::as_str)
        };
        for (key, settings) in &self.settings.items {
            let (name, mistake) =
                (key.get_ref(), |problem| self.settings.mistake(key.span(), problem));
            if names().all(|known| known != name) {
                let help = suggest(name, names())
                    .or(Some("an item's name is its file's, without the extension".into()));
                return Err(mistake(
                    Problem::new(format_args!("the prim holds no item `{name}`")).help(help),
                ));
            }
            let has = |kind| items.iter().any(|item| item.kind == kind && item.name == *name);
            let checked = settings.check(|kind| {
                has(kind) || kind == ItemKind::Object && self.settings.objects.contains_key(name)
            });
            checked.map_err(|cause| mistake(Problem::new(cause)))?;
        }
        Ok(())
    }
}

/// Leaves out the files that are another form of an item which is there too.
///
/// Tools leave their output beside its source, so of the scripts with one name only the first form
/// counts. QAvimator's own file gives way to what has been exported from it.
fn without_other_forms(files: &dyn Files, mut paths: Vec<PathBuf>) -> Vec<PathBuf> {
    let present: HashSet<_> =
        paths.iter().map(|path| (path.with_extension(""), extension(path))).collect();
    paths.retain(|path| {
        let own = extension(path);
        let preferred = match SCRIPT_FORMS.iter().position(|&form| form == own) {
            Some(rank) if is_script(files, path) => &SCRIPT_FORMS[..rank],
            _ if own == "avm" => &["bvh", "anim"],
            _ => &[],
        };
        !preferred.iter().any(|&form| present.contains(&(path.with_extension(""), form.into())))
    });
    paths
}
