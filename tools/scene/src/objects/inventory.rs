//! Reads the items of a prim's inventory.

use std::collections::HashSet;
use std::io;
use std::path::Path;

use lslvm_animation::{ClipId, Format, Source};
use lslvm_vm::Profile;
use lslvm_world::{Asset, CodeId, Item};

use super::Loader;
use super::kinds::ItemKind;
use super::manifest::{Listed, Manifest};
use super::prim_toml::{ItemSettings, PrimToml};
use crate::files::{or_here, with_suggestion};
use crate::{Error, Notecard, Problem, Warning};

/// The item that a new one takes the place of.
pub struct Replaced {
    pub item: Item,
    /// A script's profile and limit.
    pub budget: Option<(Profile, u32)>,
}

impl Loader<'_> {
    /// The objects that the manifest's `prim.toml` lists, and then its items.
    pub(super) fn inventory(
        &mut self,
        folder: &Path,
        manifest: &Manifest,
    ) -> Result<Vec<Item>, Error> {
        let mut assets = self.rezzable_objects(folder, &manifest.settings)?;
        let mut taken: HashSet<_> = manifest.settings.objects.keys().collect();
        for Listed { name, kind, path } in &manifest.items {
            match self.asset(name, *kind, path.as_deref(), &manifest.settings_of(name)) {
                Ok(asset) => {
                    if !taken.insert(name) {
                        let path = path.as_deref().unwrap_or(name.as_ref()).display();
                        self.warn(format!(
                            "`{path}` gains a number, since another item is called `{name}`"
                        ));
                    }
                    assets.push((name.clone(), asset));
                }
                Err(error) => self.errors.push(error),
            }
        }
        let items = assets
            .into_iter()
            .map(|(name, asset)| item(&name, asset, &manifest.settings_of(&name)));
        Ok(items.collect())
    }

    /// Reads one item afresh, with the settings that a `prim.toml` beside it gives. One that has
    /// none keeps those of the item that it replaces.
    pub fn load_item(
        mut self,
        path: &Path,
        name: &str,
        replaced: Option<Replaced>,
    ) -> (Result<Item, Error>, Vec<Warning>) {
        let item = self.lone_item(path, name, replaced);
        self.finish(item)
    }

    fn lone_item(
        &mut self,
        path: &Path,
        name: &str,
        replaced: Option<Replaced>,
    ) -> Result<Item, Error> {
        let files = self.files();
        files.entry(path).map_err(|cause| Error::unreadable(path, cause))?;
        if files.is_special(path) {
            return Err(Error::unreadable(path, io::Error::other("it is a pipe or a device")));
        }
        let beside = PrimToml::read(self.project, or_here(path.parent().unwrap_or(path)))?;
        let own = beside.item(self.project, path);
        let mut settings = own.cloned().unwrap_or_default();
        let replaces_script = replaced.as_ref().and_then(|replaced| replaced.budget);
        let kind = match (settings.kind, ItemKind::of_named(files, path)) {
            (Some(kind), _) | (None, Ok(kind)) => kind,
            (None, Err(_)) if replaces_script.is_some() => ItemKind::Script,
            (None, Err(cause)) => {
                let help = "give it an extension, or a `kind` in a `prim.toml` beside it";
                return Err(Error::Mistake(Problem::new(cause).help(Some(help.into()))));
            }
        };
        if let Some((profile, limit)) = replaces_script.filter(|_| settings.backend.is_none()) {
            settings.fall_back_on(profile, limit);
        }
        self.loaded.scripts.forget(path);
        let mut new = item(name, self.asset(name, kind, Some(path), &settings)?, &settings);
        if let Some(Replaced { item: old, .. }) = replaced.filter(|_| own.is_none()) {
            (new.description, new.masks) = (old.description, old.masks);
        }
        Ok(new)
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
            let has_past = settings.items.get(name.as_str()).is_none_or(ItemSettings::has_past);
            let id = match self.files().is_special(&path) {
                true => Err(io::Error::other("it is a pipe or a device")),
                false => self.blueprint_id(&path, has_past.then_some(name)),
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

    fn asset(
        &mut self,
        name: &str,
        kind: ItemKind,
        path: Option<&Path>,
        item: &ItemSettings,
    ) -> Result<Asset, Error> {
        Ok(match (kind, path) {
            (ItemKind::Script, Some(path)) => Asset::Script {
                code: self.script(path, item)?,
                running: item.running.unwrap_or(true),
            },
            (ItemKind::Notecard, Some(path)) => self.notecard(path)?,
            (ItemKind::Object, Some(path)) => Asset::Object(
                self.blueprint_id(path, item.has_past().then_some(name))
                    .map_err(|cause| Error::unreadable(path, cause))?,
            ),
            (ItemKind::Animation, Some(path)) => Asset::Animation(self.clip(name, path, item)?),
            (ItemKind::Animation, None) => Asset::Animation(None),
            (ItemKind::Texture, _) => Asset::Texture,
            (ItemKind::Sound, _) => Asset::Sound,
            (ItemKind::Landmark, _) => Asset::Landmark,
            (_, None) => unreachable!("a manifest refuses these kinds without a file"),
        })
    }

    fn notecard(&mut self, path: &Path) -> Result<Asset, Error> {
        let file = self.project.read_text(path)?;
        self.loaded.notecards.extend(self.files().real_path(path));
        self.warnings.extend(self.project.encoding_warning(&file));
        let notecard = Notecard::read(file.source.text())
            .map_err(|cause| Error::unreadable(path, io::Error::other(cause)))?;
        for doubt in notecard.doubts() {
            self.warn(format!("`{}` {doubt}", path.display()));
        }
        Ok(notecard.asset())
    }

    /// Registers a clip, to be read later. An empty file stands for one whose motion does not matter.
    fn clip(
        &mut self,
        name: &str,
        path: &Path,
        item: &ItemSettings,
    ) -> Result<Option<ClipId>, Error> {
        if self.files().length(path) == Some(0) {
            return Ok(None);
        }
        let unknown = || io::Error::other("an animation's file ends in `.bvh`, `.anim` or `.avm`");
        let format = Format::of(path).ok_or_else(|| Error::unreadable(path, unknown()))?;
        let recipe = item.upload().recipe().map_err(|cause| Error::Mistake(Problem::new(cause)))?;
        let (files, file) = (self.project.files.clone(), path.to_owned());
        let open = move || Ok((files.open(&file)?, files.length(&file).unwrap_or(0)));
        let source = Source::new(&path.display().to_string(), format, open);
        Ok(Some(self.region.library().register(name, source, recipe)))
    }

    pub(super) fn warn(&mut self, message: String) {
        self.warnings.push(Warning::Other(Problem::warning(message)));
    }
}

fn item(name: &str, asset: Asset, settings: &ItemSettings) -> Item {
    let mut item = Item::new(name, asset);
    (item.description, item.masks) = (settings.description.clone(), settings.masks());
    item
}
