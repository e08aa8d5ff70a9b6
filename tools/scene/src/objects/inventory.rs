//! Turns the files in a prim's folder into the items of its inventory.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use lslvm_animation::{ClipId, Format, Source};
use lslvm_compiler::suggest;
use lslvm_world::{Asset, CodeId, Item};

use super::Loader;
use super::prim_toml::{ItemSettings, PrimToml};
use crate::files::{SCRIPT_FORMS, extension, is_script, stem, with_suggestion};
use crate::{Error, Files, Problem, Warning};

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
        for path in without_outputs(paths).filter(|path| is_item(path)) {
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
            let id = self.blueprint_id(&path).map_err(|cause| {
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
            _ if is_script(path) => Asset::Script {
                code: self.script(path, item)?,
                running: item.running.unwrap_or(true),
            },
            "txt" | "notecard" => {
                let file = self.project.read_text(path)?;
                self.warnings.extend(self.project.encoding_warning(&file));
                Asset::notecard(file.source.text())
            }
            "bvh" | "anim" => Asset::Animation(self.clip(path, item)),
            "png" | "jpg" | "jpeg" | "tga" | "bmp" | "j2c" | "jp2" | "gif" => Asset::Texture,
            "wav" | "ogg" | "mp3" => Asset::Sound,
            "landmark" => Asset::Landmark,
            "toml" | "scene" | "md" | "lslo" | "lslw" | "lslh" | "lslm" | "h" | "inc" => {
                return Ok(None);
            }
            _ => {
                self.warn(format!("`{}` is no kind of item, and is left out", path.display()));
                return Ok(None);
            }
        }))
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

    fn warn(&mut self, message: String) {
        self.warnings.push(Warning::Other(Problem::warning(message)));
    }
}

/// Tools leave their output beside its source, so of the scripts with one name only the first form counts.
fn without_outputs(paths: &[PathBuf]) -> impl Iterator<Item = &PathBuf> {
    let scripts = paths.iter().filter(|path| is_script(path));
    let scripts: HashSet<_> = scripts.map(|path| (path.file_stem(), extension(path))).collect();
    paths.iter().filter(move |path| {
        let mut earlier = SCRIPT_FORMS.iter().take_while(|&&form| form != extension(path));
        !is_script(path) || !earlier.any(|&form| scripts.contains(&(path.file_stem(), form.into())))
    })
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
        let has_script = named().any(|path| is_script(path));
        let has_clip = named().any(|path| Format::of(path).is_some());
        item.check(has_script, has_clip)
            .map_err(|cause| settings.mistake(name.span(), Problem::new(cause)))?;
    }
    Ok(())
}
