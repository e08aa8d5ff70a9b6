//! Turns the files in a prim's folder into the items of its inventory.

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};

use lslvm_animation::{ClipId, Format, Source};
use lslvm_compiler::suggest;
use lslvm_world::{Asset, CodeId, Item};

use super::Loader;
use super::prim_toml::{ItemSettings, PrimToml};
use crate::files::{
    SCRIPT_FORMS, extension, is_header, is_notecard, is_script, stem, with_suggestion,
};
use crate::{Error, Files, Notecard, Problem, Warning};

impl Loader<'_> {
    /// The objects that `settings` lists, and then those of `paths` that pass `is_item`.
    pub(super) fn inventory(
        &mut self,
        folder: &Path,
        settings: &PrimToml,
        paths: &[PathBuf],
        is_item: impl Fn(&Path) -> bool,
    ) -> Result<Vec<Item>, Error> {
        let files = self.files();
        let plain = ItemSettings::default();
        let settings_of = |name: &str| settings.items.get(name).unwrap_or(&plain);
        let mut assets = self.rezzable_objects(folder, settings)?;
        let mut names: Vec<_> = settings.objects.keys().cloned().collect();
        let mut taken: HashSet<_> = names.iter().cloned().collect();
        for path in without_other_forms(files, paths).into_iter().filter(|path| is_item(path)) {
            let name = stem(files, path);
            names.push(name.clone());
            match self.asset(path, settings_of(&name)) {
                Ok(None) => {}
                Ok(Some(asset)) => {
                    if !taken.insert(name.clone()) {
                        let path = path.display();
                        self.warn(format!(
                            "`{path}` gains a number, since another item is called `{name}`"
                        ));
                    }
                    assets.push((name, asset));
                }
                Err(error) => self.errors.push(error),
            }
        }
        check_item_settings(files, settings, &names, paths)?;
        let items = assets.into_iter().map(|(name, asset)| {
            let mut item = Item::new(&name, asset);
            item.description = settings_of(&name).description.clone();
            item.masks = settings_of(&name).masks();
            item
        });
        Ok(items.collect())
    }

    pub(super) fn script(&mut self, path: &Path, item: &ItemSettings) -> Result<CodeId, Error> {
        let scripts = &mut self.loaded.scripts;
        let code = scripts.build(self.project, self.settings, path, item, &mut self.warnings)?;
        Ok(self.region.add_code(&code))
    }

    fn rezzable_objects(
        &mut self,
        folder: &Path,
        settings: &PrimToml,
    ) -> Result<Vec<(String, Asset)>, Error> {
        let assets = settings.objects.iter().map(|(name, relative)| {
            let path = folder.join(relative.get_ref());
            let id = match self.files().is_special(&path) {
                true => Err(io::Error::other("it is a pipe or a device")),
                false => self.blueprint_id(&path),
            };
            let id = id.map_err(|cause| {
                settings.mistake(
                    relative.span(),
                    with_suggestion(self.files(), &Error::unreadable(&path, cause)),
                )
            })?;
            Ok((name.clone(), Asset::Object(id)))
        });
        assets.collect()
    }

    /// `None` for a file that is no item.
    fn asset(&mut self, path: &Path, item: &ItemSettings) -> Result<Option<Asset>, Error> {
        Ok(Some(match extension(path).as_str() {
            _ if is_script(self.files(), path) => Asset::Script {
                code: self.script(path, item)?,
                running: item.running.unwrap_or(true),
            },
            _ if is_notecard(path) => self.notecard(path)?,
            _ if Format::of(path).is_some() => Asset::Animation(self.clip(path, item)),
            "png" | "jpg" | "jpeg" | "tga" | "bmp" | "j2c" | "jp2" | "gif" => Asset::Texture,
            "wav" | "ogg" | "mp3" => Asset::Sound,
            "landmark" => Asset::Landmark,
            "toml" | "scene" | "md" | "lslo" | "lslw" => return Ok(None),
            _ if is_header(path) => return Ok(None),
            _ => {
                self.warn(format!("`{}` is no kind of item, and is left out", path.display()));
                return Ok(None);
            }
        }))
    }

    fn notecard(&mut self, path: &Path) -> Result<Asset, Error> {
        let file = self.project.read_text(path)?;
        self.warnings.extend(self.project.encoding_warning(&file));
        let notecard = Notecard::read(file.source.text())
            .map_err(|cause| Error::unreadable(path, io::Error::other(cause)))?;
        for doubt in notecard.doubts() {
            self.warn(format!("`{}` {doubt}", path.display()));
        }
        Ok(notecard.asset())
    }

    /// Registers a clip, to be read later. An empty file stands for one whose motion does not matter.
    fn clip(&mut self, path: &Path, item: &ItemSettings) -> Option<ClipId> {
        if self.files().length(path) == Some(0) {
            return None;
        }
        let (files, file) = (self.project.files.clone(), path.to_owned());
        let open = move || Ok((files.open(&file)?, files.length(&file).unwrap_or(0)));
        let source = Source::new(&path.display().to_string(), Format::of(path)?, open);
        let name = stem(self.files(), path);
        Some(self.region.library().register(&name, source, item.upload().recipe().ok()?))
    }

    pub(super) fn warn(&mut self, message: String) {
        self.warnings.push(Warning::Other(Problem::warning(message)));
    }
}

/// Leaves out the files that are another form of an item which is there too.
///
/// Tools leave their output beside its source, so of the scripts with one name only the first form
/// counts. QAvimator's own file gives way to what has been exported from it.
fn without_other_forms<'p>(files: &dyn Files, paths: &'p [PathBuf]) -> Vec<&'p PathBuf> {
    let present: HashSet<_> =
        paths.iter().map(|path| (path.file_stem(), extension(path))).collect();
    let is_other_form = |path: &PathBuf| {
        let own = extension(path);
        let preferred = match SCRIPT_FORMS.iter().position(|&form| form == own) {
            Some(rank) if is_script(files, path) => &SCRIPT_FORMS[..rank],
            _ if own == "avm" => &["bvh", "anim"],
            _ => &[],
        };
        preferred.iter().any(|&form| present.contains(&(path.file_stem(), form.into())))
    };
    paths.iter().filter(|path| !is_other_form(path)).collect()
}

/// Each `[items]` entry must be for one of `names`, and suit the kind of its file.
fn check_item_settings(
    files: &dyn Files,
    settings: &PrimToml,
    names: &[String],
    paths: &[PathBuf],
) -> Result<(), Error> {
    if let Some(stray) = settings.items.keys().find(|name| !names.contains(name.get_ref())) {
        let help = suggest(stray.get_ref(), names.iter().map(String::as_str))
            .or(Some("an item's name is its file's, without the extension".into()));
        let problem = Problem::new(format_args!("the prim holds no item `{stray}`")).help(help);
        return Err(settings.mistake(stray.span(), problem));
    }
    for (name, item) in &settings.items {
        let named = || paths.iter().filter(|path| stem(files, path) == *name.get_ref());
        let has_script = named().any(|path| is_script(files, path));
        let has_clip = named().any(|path| Format::of(path).is_some());
        item.check(has_script, has_clip)
            .map_err(|cause| settings.mistake(name.span(), Problem::new(cause)))?;
    }
    Ok(())
}
