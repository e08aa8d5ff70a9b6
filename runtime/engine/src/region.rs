//! A simulated region: objects, avatars, and the library that needs a world.

use std::fmt;
use std::time::Duration;

use glam::Vec3;
use lslvm_animation::{Bone, Format, Library, Recipe, Source};
use lslvm_world::{
    Asset, ChatRange, Click, Item, Key, Movement, Placement, PrimId, Traveller, Visitor, WorldTime,
};

use crate::internal::Pipeline;
use crate::{Backend, Budget, Error, ErrorKind, Happening, Script, internal};

/// A simulated region, from [`Engine::new_region`](crate::Engine::new_region).
///
/// It shares nothing that changes with any other, so each can have a thread of its own and give the
/// same results. An action takes effect in the next [`Region::advance`]. A method that is given an
/// object or an avatar which is not here returns an error of the kind [`ErrorKind::Refused`].
pub struct Region {
    world: lslvm_world::Region,
    pipeline: Pipeline,
    backend: Backend,
}

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident;)*) => {$(
        $(#[$doc])*
        ///
        /// It is the key that scripts see, and is shown as that. It lasts through saving and crossing.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub struct $name(Key);

        impl fmt::Display for $name {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(formatter)
            }
        }
    )*};
}

ids! {
    /// Names an object.
    ObjectId;
    /// Names an avatar.
    AvatarId;
}

/// One bone of a pose, relative to the ground under its avatar: X forward, Y left and Z up.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Joint {
    /// Such as `mWristLeft`.
    pub name: &'static str,
    /// Its parent's place in the pose, which is before its own.
    pub parent: Option<usize>,
    /// In metres.
    pub position: [f32; 3],
    /// x, y, z and s.
    pub rotation: [f32; 4],
}

/// Setting the stage.
impl Region {
    /// An avatar, a metre from the centre. The first one owns the land.
    pub fn add_avatar(&mut self, name: &str) -> AvatarId {
        let legacy_name = if name.contains(' ') { name.into() } else { Visitor::new(name).name };
        let avatar = self.world.add_avatar(Visitor { name: legacy_name, ..Visitor::new(name) });
        AvatarId(self.world[avatar].key())
    }

    /// An empty prim. The region is 256 m square, and its centre is `[128.0, 128.0, 25.0]`.
    pub fn add_object(
        &mut self,
        name: &str,
        owner: AvatarId,
        position: [f32; 3],
    ) -> Result<ObjectId, Error> {
        self.world.require_room(1).map_err(Error::of_refusal)?;
        let root =
            self.world.place_prim(name, self.find_avatar(owner)?, Placement::at(place(position)?));
        self.world.names.insert(name.into(), root);
        self.world.prim_key(root).map(ObjectId).map_err(Error::of_refusal)
    }

    /// Puts a script in an object, where it starts. It fails as [`Script::instantiate`] does.
    pub fn add_script(
        &mut self,
        object: ObjectId,
        name: &str,
        script: &Script,
        budget: Budget,
    ) -> Result<(), Error> {
        let prim = self.find_object(object)?;
        let code = self.world.add_code(&*script.for_region(self.backend, budget)?);
        self.world.put_item(prim, Item::new(name, Asset::Script { code, running: true }));
        Ok(())
    }

    /// Puts a notecard in an object.
    pub fn add_notecard(&mut self, object: ObjectId, name: &str, text: &str) -> Result<(), Error> {
        self.world.put_item(
            self.find_object(object)?,
            Item::new(name, Asset::notecard(&lslvm_text::normalise(text.into()))),
        );
        Ok(())
    }

    /// Puts an animation in an object: a `.anim` file, or a BVH file, which is uploaded with the
    /// viewer's defaults.
    pub fn add_animation(
        &mut self,
        object: ObjectId,
        name: &str,
        file: &[u8],
    ) -> Result<(), Error> {
        let (prim, source) = (
            self.find_object(object)?,
            Source::in_memory(name, Format::of_bytes(file), file.into()),
        );
        let uploaded = lslvm_animation::decode(&source, &Recipe::default(), &|_| {});
        let uploaded = uploaded.map_err(|cause| {
            Error::new(ErrorKind::Unreadable, format_args!("cannot use `{name}`: {cause}"))
        })?;
        let mut shelf = Library::default();
        let clip = shelf.register(
            name,
            Source::in_memory(name, Format::Anim, uploaded.to_bytes().into()),
            Recipe::default(),
        );
        let clip = self.world.library().adopt(&shelf, clip);
        self.world.put_item(prim, Item::new(name, Asset::Animation(Some(clip))));
        Ok(())
    }

    /// The avatar that was added under this name, if it is here.
    pub fn avatar(&self, name: &str) -> Option<AvatarId> {
        let mut named = self.world.residents_labelled(name);
        let avatar = named.find(|&avatar| self.world.presence(avatar).is_ok())?;
        Some(AvatarId(self.world[avatar].key()))
    }

    /// The object that was last added under this name, or that a scene called so, if it is here.
    pub fn object(&self, name: &str) -> Option<ObjectId> {
        let key = self.world.prim_key(*self.world.names.get(name)?).ok()?;
        self.world.prim_with(key).map(|_| ObjectId(key))
    }
}

/// What avatars do.
impl Region {
    /// Touches an object.
    pub fn touch(&mut self, avatar: AvatarId, object: ObjectId) -> Result<(), Error> {
        self.world
            .touch(self.find_avatar(avatar)?, self.find_object(object)?, Click::default())
            .map_err(Error::of_refusal)
    }

    /// Speaks, to be heard within 20 m.
    pub fn say(&mut self, avatar: AvatarId, channel: i32, text: &str) -> Result<(), Error> {
        self.world.say(self.find_avatar(avatar)?, ChatRange::Say, channel, text);
        Ok(())
    }

    /// Answers the newest dialog that has this button.
    pub fn press(&mut self, avatar: AvatarId, button: &str) -> Result<(), Error> {
        self.world.reply(self.find_avatar(avatar)?, button, button).map_err(Error::of_refusal)
    }

    /// Grants or denies the oldest request for permissions.
    pub fn answer(&mut self, avatar: AvatarId, grants: bool) -> Result<(), Error> {
        self.world.answer(self.find_avatar(avatar)?, grants).map_err(Error::of_refusal)
    }

    /// Sits on an object.
    pub fn sit(&mut self, avatar: AvatarId, object: ObjectId) -> Result<(), Error> {
        self.world
            .sit(self.find_avatar(avatar)?, self.find_object(object)?)
            .map_err(Error::of_refusal)
    }

    /// Stands up, and then stands at `position`.
    pub fn stand(&mut self, avatar: AvatarId, position: [f32; 3]) -> Result<(), Error> {
        let avatar = self.find_avatar(avatar)?;
        self.world.move_avatar(avatar, place(position)?);
        self.world.set_gait(avatar, Movement::Standing);
        Ok(())
    }

    /// Attaches an object, and so comes to own it.
    pub fn wear(&mut self, avatar: AvatarId, object: ObjectId) -> Result<(), Error> {
        self.world
            .wear(self.find_avatar(avatar)?, self.find_object(object)?, 0)
            .map_err(Error::of_refusal)
    }
}

/// Time, and what comes of it.
impl Region {
    /// Lets world time pass, as fast as the machine can, and gives what has happened.
    ///
    /// The world moves in frames, 45 a second. How its time is divided between calls changes nothing.
    pub fn advance(&mut self, time: Duration) -> Vec<Happening> {
        let end = self.world.now().after(time.into()).min(WorldTime::END);
        while self.world.stride(end).is_continue() {}
        self.world.skip_to(end);
        self.world.happenings().map(Happening).collect()
    }

    /// How much world time has passed.
    pub fn now(&self) -> Duration {
        self.world.now().into()
    }

    /// Where each of an avatar's bones is now.
    pub fn pose(&mut self, avatar: AvatarId) -> Result<Vec<Joint>, Error> {
        let actor = self.world[self.find_avatar(avatar)?].actor;
        let frames = Bone::all().zip(self.world.pose(actor).in_model_space());
        let joints = frames.map(|(bone, frame)| Joint {
            name: bone.name(),
            parent: bone.parent().map(Bone::index),
            position: frame.position.into(),
            rotation: frame.rotation.into(),
        });
        Ok(joints.collect())
    }
}

/// Saving, and crossing to other regions.
impl Region {
    /// A `.lslw` file, for [`Engine::restore_regions`](crate::Engine::restore_regions) or `lslvm run`.
    /// It holds the scripts' code, the notecards and the clips.
    pub fn save(&self) -> Vec<u8> {
        lslvm_world::Region::save_world(std::slice::from_ref(&self.world))
    }

    /// Takes an object out of the region, with those who sit on it, as a `.lslo` file.
    pub fn send_object(&mut self, object: ObjectId) -> Result<Vec<u8>, Error> {
        self.send(Traveller::Object(self.find_object(object)?))
    }

    /// Takes an avatar out of the region, with its attachments, as a `.lslo` file.
    pub fn send_avatar(&mut self, avatar: AvatarId) -> Result<Vec<u8>, Error> {
        self.send(Traveller::Avatar(self.find_avatar(avatar)?))
    }

    /// Lets in what a region has sent. Its scripts go on where they were, and each root prim's get
    /// `CHANGED_REGION`. After an error none of it is here, and the bytes can go elsewhere.
    ///
    /// An object whose key something here already has gets another; [`Region::object`] finds it.
    pub fn receive(&mut self, bytes: &[u8], position: [f32; 3]) -> Result<(), Error> {
        let position = Some(place(position)?);
        internal::receive(&mut self.world, bytes, position, &self.pipeline, self.backend)
            .map_err(Error::of_crossing)
    }

    fn send(&mut self, traveller: Traveller) -> Result<Vec<u8>, Error> {
        internal::send(&mut self.world, traveller, |_| Ok(())).map_err(Error::of_crossing)
    }
}

impl Region {
    pub(crate) fn new(world: lslvm_world::Region, pipeline: Pipeline, backend: Backend) -> Self {
        Self { world, pipeline, backend }
    }

    fn find_object(&self, ObjectId(key): ObjectId) -> Result<PrimId, Error> {
        self.world.prim_with(key).ok_or_else(|| self.lacks("object", key))
    }

    fn find_avatar(&self, AvatarId(key): AvatarId) -> Result<lslvm_world::AvatarId, Error> {
        self.world.avatar_with(key).ok_or_else(|| self.lacks("avatar", key))
    }

    fn lacks(&self, what: &str, key: Key) -> Error {
        Error::refused(format_args!("the {what} {key} is not in {}", self.world.name()))
    }
}

fn place(position: [f32; 3]) -> Result<Vec3, Error> {
    let place = Some(Vec3::from_array(position)).filter(|it| it.length().is_finite());
    place.ok_or_else(|| Error::refused(format_args!("{position:?} is no position")))
}

impl fmt::Debug for Region {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Region")
            .field("name", &self.world.name())
            .field("now", &self.now())
            .finish_non_exhaustive()
    }
}
