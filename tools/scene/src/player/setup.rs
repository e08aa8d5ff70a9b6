//! The lines that bring avatars and objects in, and arrange the regions.

use std::time::Instant;

use lslvm_vm::stored::Kind;
use lslvm_world::{AvatarId, Placement, PrimId, Region, Traveller};

use super::{Player, Stop, World};
use crate::Problem;
use crate::files::stored;
use crate::language::PATIENCE;
use crate::language::step::{NewAvatar, NewObject, Setup};
use crate::objects::Loader;

impl Player<'_> {
    pub(super) fn set_up(&mut self, setup: &Setup) -> Result<(), Stop> {
        let world = &mut *self.world;
        match setup {
            Setup::Avatar(NewAvatar { visitor, region, key }) => {
                // Everyone starts in the first region, so that it knows all the avatars and groups.
                let avatar = world.add_avatar(visitor.clone(), *key)?;
                if let Some(region) =
                    region.as_deref().filter(|&name| name != world.region().name())
                {
                    world.cross(Traveller::Avatar(avatar), region, None)?;
                }
            }
            Setup::Object(object) => self.add_object(object)?,
            Setup::Rezzed { name, item } => self.name_rezzed(name, item)?,
            Setup::Region { name, ground, water } => {
                let name = name.as_deref();
                world.regions.focus = name.and_then(|name| world.regions.find(name)).unwrap_or(0);
                world.region_mut().shape_land(name, *ground, *water)
            }
            Setup::Experience(name) => self.everywhere(|region| region.set_experience(name)),
            &Setup::Pool(pool, bytes) => {
                self.everywhere(|region| region.cap_pool(pool, Some(bytes)))
            }
            Setup::Http(fixture) => self.everywhere(|region| region.add_fixture(fixture.clone())),
            Setup::Save(object, path) => {
                self.settle()?;
                self.world.save_object(object, path)?
            }
            Setup::Animate(who, playback) => world.animate(who.as_deref(), playback)?,
            Setup::Package { object, loaded: true } => self.load_clips(object)?,
            Setup::Package { object, loaded: false } => world.region_mut().library().unload(object),
            Setup::Stub(function, literal) => {
                let value = world.value_of(literal)?;
                self.everywhere(|region| region.stub(*function, value.clone()));
            }
        }
        Ok(())
    }

    fn everywhere(&mut self, change: impl FnMut(&mut Region)) {
        self.world.regions.all.iter_mut().for_each(change);
    }

    fn add_object(&mut self, object: &NewObject) -> Result<(), Stop> {
        if let Some(name) = &object.region {
            // A new region takes its land's owner from the first.
            self.world.require_owner();
            self.world.regions.focus = self.world.regions.find_or_make(name)?;
        }
        let owner = self.world.avatar(object.owner.as_deref().unwrap_or_default());
        let start = Instant::now();
        let root = match stored::kind_of(&*self.world.project.files, &object.path) {
            Some(Kind::Object) => self.world.restore_object(object, owner)?,
            _ => self.place_object(object, owner)?,
        };
        self.world.loading_time += start.elapsed();
        self.name_object(&object.name, root);
        if let Some(point) = object.worn_on {
            self.world.region().presence(owner)?;
            self.world.region_mut().wear(owner, root, point)?;
        }
        Ok(())
    }

    fn place_object(&mut self, object: &NewObject, owner: AvatarId) -> Result<PrimId, Stop> {
        let build = self.world.build_settings();
        let World { project, loaded, regions, .. } = &mut *self.world;
        let (blueprint, warnings) =
            Loader::new(project, build, loaded, regions.focused_mut()).load(&object.path);
        self.warn(warnings)?;
        let blueprint = blueprint?;

        let region = self.world.regions.focused_mut();
        region.require_room(region.blueprint(blueprint).prims().count())?;
        region.admit(blueprint, owner, object.worn_on.is_some())?;
        self.world
            .packages
            .insert((region.number(), object.name.clone()), region.clips_of(blueprint));
        self.load_clips(&object.name)?;

        let region = self.world.region_mut();
        region.give_pasts(owner);
        let planned = region.blueprint(blueprint).root.placement;
        let position = object.position.unwrap_or(planned.position);
        Ok(region.place(blueprint, &object.name, owner, Placement { position, ..planned }))
    }

    /// Names the newest unnamed object that a script has rezzed from `item`, and waits for one if need be.
    fn name_rezzed(&mut self, name: &str, item: &str) -> Result<(), Stop> {
        let newest = |world: &World| {
            world.regions.all.iter().enumerate().find_map(|(index, region)| {
                let is_unnamed = |root: &PrimId| region.names.values().all(|named| named != root);
                Some((index, region.rezzed_from(item).into_iter().rfind(is_unnamed)?))
            })
        };
        self.wait_until(PATIENCE.into(), |world| newest(world).is_some())?;
        let Some((region, root)) = newest(self.world) else {
            return Err(
                self.unmet(Problem::new(format_args!("no script has rezzed {item:?}")), "rez")
            );
        };
        self.world.regions.focus = region;
        self.world.region_mut().relabel(root, name);
        self.name_object(name, root);
        Ok(())
    }

    fn name_object(&mut self, name: &str, root: PrimId) {
        self.world.region_mut().names.insert(name.into(), root);
        self.world.names.objects.insert(name.into());
        self.unsettle(false);
    }
}
