//! Objects on disk. A script alone is a prim, and so is a folder, whose files are its inventory
//! and whose sub-folders are its linked prims.

mod prim_toml;
mod scripts;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::{fs, io};

use glam::Vec3;
use lslvm_animation::{ClipId, Format, Source};
use lslvm_world::{
    Asset, Blueprint, BlueprintId, Item, Placement, PrimPlan, REGION_CENTRE, Region,
};
use prim_toml::{ItemSettings, PrimToml};
pub use scripts::{Recipe, Scripts};

use crate::failure::Failure;
use crate::includes::{Included, included_by};
use crate::output::Problem;
use crate::paths::{extension, files_under, is_litter, is_script, stem};
use crate::source_file::SourceFile;

/// Second Life's limit.
const MAX_PRIMS: usize = 256;

/// Of those with one name only the first counts, since tools leave their output beside its source.
const SCRIPT_FORMS: [&str; 4] = ["lsl", "lslp", "lslir", "lslc"];

pub struct Loader<'a> {
    pub scripts: Scripts<'a>,
    /// For the caller to show.
    pub warnings: Vec<String>,
    /// By the region's number and the canonical path.
    known: HashMap<(u16, PathBuf), BlueprintId>,
    /// Objects that have a number, and have yet to be read.
    unread: Vec<(PathBuf, BlueprintId)>,
    /// Reading goes on after a bad file, so that one run reports them all.
    failures: Vec<Failure>,
}

impl<'a> Loader<'a> {
    pub fn new(recipe: Recipe<'a>) -> Self {
        let (warnings, known, unread, failures) = Default::default();
        Self { scripts: Scripts::new(recipe), warnings, known, unread, failures }
    }

    /// Reads an object, and every object that it can rez.
    pub fn load(&mut self, region: &mut Region, path: &Path) -> Result<BlueprintId, Failure> {
        let mut numbered = Vec::new();
        let id = self.number(region, path).map_err(|cause| Failure::unreadable(path, cause))?;
        while let Some((path, id)) = self.unread.pop() {
            numbered.push(id);
            match self.blueprint(region, &path) {
                Ok(blueprint) => region.define_blueprint(id, blueprint),
                Err(failure) => self.failures.push(failure),
            }
        }
        match std::mem::take(&mut self.failures).into_iter().reduce(Failure::and) {
            None => Ok(id),
            Some(failure) => {
                self.known
                    .retain(|(number, _), id| *number != region.number() || !numbered.contains(id));
                Err(failure)
            }
        }
    }

    fn number(&mut self, region: &mut Region, path: &Path) -> io::Result<BlueprintId> {
        // A pipe is there, and has no real path.
        let real = path.canonicalize().or_else(|_| path.metadata().map(|_| path.into()))?;
        Ok(*self.known.entry((region.number(), real)).or_insert_with(|| {
            let id = region.reserve_blueprint();
            self.unread.push((path.to_owned(), id));
            id
        }))
    }

    fn blueprint(&mut self, region: &mut Region, path: &Path) -> Result<Blueprint, Failure> {
        if !path.is_dir() {
            let code = self.scripts.build(path, &ItemSettings::default(), &mut self.warnings)?;
            return Ok(Blueprint::of_script(&stem(path), region.add_code(&code)));
        }
        let scripts = files_under(&[path.into()], "", is_script).unwrap_or_default();
        let included = included_by(scripts.iter(), self.scripts.recipe.dialect);
        let (root, settings, mut folders) = self.prim(region, path, &included, REGION_CENTRE)?;
        let mut children = Vec::new();
        folders.reverse();
        while let Some(folder) = folders.pop() {
            if holds_itself(&folder) {
                return Err(Failure::unreadable(
                    &folder,
                    io::Error::other("it leads back to a folder above it"),
                ));
            }
            if children.len() + 1 == MAX_PRIMS {
                let cause = io::Error::other(format!("an object has {MAX_PRIMS} prims at most"));
                return Err(Failure::unreadable(path, cause));
            }
            let (mut child, _, inner) = self.prim(region, &folder, &included, Vec3::ZERO)?;
            child.name.get_or_insert_with(|| stem(&folder));
            children.push(child);
            folders.extend(inner.into_iter().rev());
        }
        Ok(Blueprint {
            root,
            children,
            masks: settings.masks(),
            is_rigid: settings.animesh == Some(false),
        })
    }

    /// A folder's prim, its settings, and the sub-folders that are linked to it.
    fn prim(
        &mut self,
        region: &mut Region,
        folder: &Path,
        included: &Included,
        usual_position: Vec3,
    ) -> Result<(PrimPlan, PrimToml, Vec<PathBuf>), Failure> {
        let settings = PrimToml::read(folder)?;
        self.warnings.extend(
            settings.file.as_ref().and_then(|it| it.encoding_report(self.scripts.recipe.dialect)),
        );
        let plain = ItemSettings::default();
        let settings_of = |name: &str| settings.items.get(name).unwrap_or(&plain);
        let (mut folders, files) = entries(folder).map_err(|it| Failure::unreadable(folder, it))?;
        let mut assets = Vec::new();
        for (name, path) in &settings.objects {
            let full = folder.join(path.get_ref());
            let id = self.number(region, &full).map_err(|cause| {
                settings.mistake(path.span(), Problem::new(Failure::unreadable(&full, cause)))
            })?;
            assets.push((name.clone(), Asset::Object(id)));
        }
        // What the prim can rez is no part of it.
        let rezzable: Vec<_> = settings
            .objects
            .values()
            .flat_map(|path| folder.join(path.get_ref()).canonicalize())
            .collect();
        let is_part = |path: &PathBuf| !path.canonicalize().is_ok_and(|it| rezzable.contains(&it));
        folders.retain(|folder| is_part(folder) && !is_library(folder, included));
        let mut names: Vec<_> = settings.objects.keys().cloned().collect();
        let scripts: HashSet<_> = files
            .iter()
            .filter(|it| is_script(it))
            .map(|it| (it.file_stem(), extension(it)))
            .collect();
        let has_source = |file: &PathBuf| {
            let mut earlier = SCRIPT_FORMS.iter().take_while(|&&form| form != extension(file));
            is_script(file)
                && earlier.any(|&form| scripts.contains(&(file.file_stem(), form.into())))
        };
        let mut taken: HashSet<_> = settings.objects.keys().cloned().collect();
        for file in files
            .iter()
            .filter(|file| is_part(file) && !has_source(file) && !included.contains(file))
        {
            names.push(stem(file));
            match self.asset(region, file, settings_of(&stem(file))) {
                Ok(None) => {}
                Ok(Some(asset)) => {
                    if !taken.insert(stem(file)) {
                        let (path, name) = (file.display(), stem(file));
                        let text = format_args!(
                            "`{path}` gains a number, since another item is called `{name}`"
                        );
                        self.warnings.push(Problem::warning(text).to_string());
                    }
                    assets.push((stem(file), asset));
                }
                Err(failure) => self.failures.push(failure),
            }
        }
        if let Some(stray) = settings.items.keys().find(|name| !names.contains(name.get_ref())) {
            let help = lslvm_compiler::suggest(stray.get_ref(), names.iter().map(String::as_str));
            let help = help.or(Some("an item's name is its file's, without the extension".into()));
            let problem = Problem::new(format_args!("the prim holds no item `{stray}`")).help(help);
            return Err(settings.mistake(stray.span(), problem));
        }
        for (name, item) in &settings.items {
            let named = || files.iter().filter(|file| stem(file) == *name.get_ref());
            let checked = item
                .check(named().any(|it| is_script(it)), named().any(|it| Format::of(it).is_some()));
            checked.map_err(|cause| settings.mistake(name.span(), Problem::new(cause)))?;
        }
        let item = |(name, asset): (String, Asset)| {
            let (mut item, settings) = (Item::new(&name, asset), settings_of(&name));
            (item.description, item.masks) = (settings.description.clone(), settings.masks());
            item
        };
        let position = settings.position.map_or(usual_position, |position| position.0);
        let plan = PrimPlan {
            name: settings.name.clone(),
            description: settings.description.clone(),
            placement: Placement { position, rotation: settings.rotation() },
            size: settings.size.map_or(PrimPlan::default().size, |size| size.0),
            items: assets.into_iter().map(item).collect(),
        };
        Ok((plan, settings, folders))
    }

    fn asset(
        &mut self,
        region: &mut Region,
        path: &Path,
        settings: &ItemSettings,
    ) -> Result<Option<Asset>, Failure> {
        Ok(Some(match extension(path).as_str() {
            _ if is_script(path) => Asset::Script {
                code: region.add_code(&*self.scripts.build(path, settings, &mut self.warnings)?),
                running: settings.running.unwrap_or(true),
            },
            "txt" | "notecard" => {
                let file = SourceFile::read(path)?;
                self.warnings.extend(file.encoding_report(self.scripts.recipe.dialect));
                Asset::notecard(file.source.text())
            }
            "bvh" | "anim" => Asset::Animation(register_clip(region, path, settings)),
            "png" | "jpg" | "jpeg" | "tga" | "bmp" | "j2c" | "jp2" | "gif" => Asset::Texture,
            "wav" | "ogg" | "mp3" => Asset::Sound,
            "landmark" => Asset::Landmark,
            "toml" | "scene" | "md" | "lslo" | "lslw" | "lslh" | "lslm" | "h" | "inc" => {
                return Ok(None);
            }
            _ => {
                let text = format_args!("`{}` is no kind of item, and is left out", path.display());
                self.warnings.push(Problem::warning(text).to_string());
                return Ok(None);
            }
        }))
    }
}

/// An empty file stands for an animation whose motion does not matter.
fn register_clip(region: &mut Region, path: &Path, settings: &ItemSettings) -> Option<ClipId> {
    if path.metadata().is_ok_and(|file| file.len() == 0) {
        return None;
    }
    let source = Source::file(path.into(), Format::of(path)?);
    Some(region.library().register(&stem(path), source, settings.upload().recipe().ok()?))
}

/// A folder of files to include, of which some are, is no prim.
fn is_library(folder: &Path, included: &Included) -> bool {
    included.has_any_under(folder) && !folder.join(prim_toml::FILE_NAME).exists() && {
        let scripts = files_under(&[folder.into()], "", is_script).unwrap_or_default();
        let has_state = |path: &PathBuf| {
            SourceFile::read(path).is_ok_and(|it| it.source.text().contains("default"))
        };
        scripts.iter().all(|script| {
            included.contains(script) || extension(script) != "lslc" && !has_state(script)
        })
    }
}

/// A symbolic link can make it so.
fn holds_itself(folder: &Path) -> bool {
    let mut places = folder.ancestors().flat_map(Path::canonicalize);
    places
        .next()
        .is_some_and(|own| folder.is_symlink() && places.any(|above| above.starts_with(&own)))
}

/// A folder's sub-folders and its files, in name order, without any litter.
fn entries(folder: &Path) -> io::Result<(Vec<PathBuf>, Vec<PathBuf>)> {
    let mut names =
        fs::read_dir(folder)?.map(|it| Ok(it?.file_name())).collect::<io::Result<Vec<_>>>()?;
    names.retain(|name| !is_litter(name));
    names.sort();
    Ok(names.iter().map(|name| folder.join(name)).partition(|path| path.is_dir()))
}
