//! The region's contents, and finding things in it.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Index, IndexMut};
use std::sync::Arc;

use glam::Vec3;
use lslvm_animation::{ActorId, Crowd, Library};
use lslvm_compiler::Value;
use lslvm_compiler::builtins::Builtin;
use lslvm_vm::{Breakdown, Instance, Ledger, MemoryUsage, Profile};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use slotmap::{SecondaryMap, SlotMap, new_key_type};

use crate::agenda::Agenda;
use crate::avatar::Avatar;
use crate::grid::Grid;
use crate::key::{KeySource, digest};
use crate::library::{Land, Notecard, Web};
use crate::object::{Object, Whereabouts};
use crate::playlist::Playlist;
use crate::pools::Caps;
use crate::population::Census;
use crate::prim::Prim;
use crate::scheduler::{Load, price};
use crate::script::Script;
use crate::{
    Blueprint, CodeId, Happening, HappeningKind, Key, Origin, Placement, ScriptCode, WorldTime,
};

new_key_type! {
    pub(crate) struct ObjectId;
    /// Outside this crate an object is known by one of its prims, since linking remakes objects.
    pub struct PrimId;
    pub(crate) struct ScriptId;
    pub struct AvatarId;
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Settings {
    pub seed: u64,
    /// Whether scripts take their turns in a new order each frame, and not oldest first.
    pub shuffle: bool,
}

/// Why something that was asked from outside cannot be done.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Refusal(pub String);

/// What a key can name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Thing {
    Prim(PrimId),
    Avatar(AvatarId),
}

#[derive(Clone, Serialize, Deserialize)]
pub struct MemoryReport {
    pub origin: Origin,
    /// Counts scripts by their region's place, and then in the order of their making.
    pub serial: u64,
    pub profile: Profile,
    pub usage: MemoryUsage,
    pub peak: Breakdown,
    #[serde(skip)]
    pub ledger: Option<Box<Ledger>>,
}

#[derive(Serialize, Deserialize)]
pub struct Region {
    pub(crate) settings: Settings,
    pub(crate) now: WorldTime,
    pub(crate) agenda: Agenda,
    pub(crate) load: Load,
    #[serde(skip)]
    pub(crate) happenings: Vec<Happening>,
    pub(crate) keys: KeySource,

    pub(crate) objects: SlotMap<ObjectId, Object>,
    pub(crate) prims: SlotMap<PrimId, Prim>,
    pub(crate) scripts: SlotMap<ScriptId, Script>,
    /// Those who have left too.
    pub(crate) avatars: SlotMap<AvatarId, Avatar>,
    /// What is in the region now.
    #[serde(skip)]
    pub(crate) things: FxHashMap<Key, Thing>,
    #[serde(skip)]
    pub(crate) grid: Grid,
    /// The scripts that have a listen open, by channel.
    #[serde(skip)]
    pub(crate) listeners: FxHashMap<i32, BTreeSet<ScriptId>>,

    pub(crate) blueprints: Vec<Arc<Blueprint>>,
    #[serde(skip)]
    pub(crate) codes: Vec<Arc<ScriptCode>>,
    /// By the back end's address, the limit and the file.
    #[serde(skip)]
    pub(crate) code_ids: FxHashMap<(usize, u32, Arc<str>), CodeId>,
    pub(crate) notecards: BTreeMap<Key, Notecard>,
    #[serde(skip)]
    pub(crate) library: Library,
    #[serde(skip)]
    pub(crate) crowd: Crowd,
    pub(crate) playlists: SecondaryMap<ActorId, Playlist>,
    pub(crate) census: Census,
    pub(crate) caps: Caps,
    pub(crate) land: Land,
    pub(crate) web: Web,
    /// The name and key of the experience that every script belongs to.
    pub(crate) experience: Option<(String, Key)>,
    pub(crate) stubs: BTreeMap<Builtin, Value>,
    /// What objects are called from outside. A name outlasts its object.
    pub names: BTreeMap<String, PrimId>,
}

macro_rules! index {
    ($($id:ty => $field:ident: $item:ty,)*) => {$(
        impl Index<$id> for Region {
            type Output = $item;

            fn index(&self, id: $id) -> &$item {
                &self.$field[id]
            }
        }

        impl IndexMut<$id> for Region {
            fn index_mut(&mut self, id: $id) -> &mut $item {
                &mut self.$field[id]
            }
        }
    )*};
}

index! {
    ObjectId => objects: Object,
    PrimId => prims: Prim,
    ScriptId => scripts: Script,
    AvatarId => avatars: Avatar,
}

impl Index<CodeId> for Region {
    type Output = ScriptCode;

    fn index(&self, id: CodeId) -> &ScriptCode {
        &self.codes[id.0 as usize]
    }
}

impl Region {
    pub fn new(settings: Settings) -> Self {
        let mut keys = KeySource::new(settings.seed);
        Self {
            settings,
            now: WorldTime::ZERO,
            agenda: Agenda::default(),
            load: Load::default(),
            happenings: Vec::new(),
            objects: SlotMap::default(),
            prims: SlotMap::default(),
            scripts: SlotMap::default(),
            avatars: SlotMap::default(),
            things: FxHashMap::default(),
            grid: Grid::default(),
            listeners: FxHashMap::default(),
            blueprints: Vec::new(),
            codes: Vec::new(),
            code_ids: FxHashMap::default(),
            notecards: BTreeMap::new(),
            library: Library::default(),
            crowd: Crowd::default(),
            playlists: SecondaryMap::new(),
            census: Census::default(),
            caps: Caps::default(),
            land: Land::new(keys.fresh()),
            web: Web::default(),
            experience: None,
            stubs: BTreeMap::new(),
            names: BTreeMap::new(),
            keys,
        }
    }

    /// One of several, whose keys differ from those of any other name.
    pub fn named(settings: Settings, name: &str) -> Self {
        let mut region =
            Self::new(Settings { seed: settings.seed ^ digest(name.as_bytes()), ..settings });
        region.land.name = name.into();
        region
    }

    /// An empty region so many places east of this one, with its time, its owner and its fixtures.
    pub fn neighbour(&self, name: &str, place: u16) -> Self {
        let mut region = Self {
            now: self.now,
            caps: self.caps,
            experience: self.experience.clone(),
            stubs: self.stubs.clone(),
            ..Self::named(self.settings, name)
        };
        (region.land.place, region.web.fixtures) = (place, self.web.fixtures.clone());
        region.land.owner = self.land.owner.map(|owner| region.introduce(&self[owner]));
        region
    }

    /// How many places east of the first region it is.
    pub fn number(&self) -> u16 {
        self.land.place
    }

    pub fn name(&self) -> &str {
        &self.land.name
    }

    pub fn now(&self) -> WorldTime {
        self.now
    }

    /// Makes every call of `function` do nothing but return `value`.
    pub fn stub(&mut self, function: Builtin, value: Value) {
        self.stubs.insert(function, value);
    }

    pub fn prim_key(&self, prim: PrimId) -> Result<Key, Refusal> {
        self.existing_object(prim).map(|_| self[prim].key)
    }

    pub fn avatar_position(&self, avatar: AvatarId) -> Vec3 {
        self.position_of(Thing::Avatar(avatar))
    }

    /// The scripts of the object that `prim` is in, in link order; none if it has died.
    pub fn instances(&self, prim: PrimId) -> impl Iterator<Item = (&str, &Instance)> {
        let scripts =
            self.prims.get(prim).into_iter().flat_map(|prim| self.scripts_in(prim.object));
        scripts.filter_map(|id| Some((&*self[id].name, self[id].instance.as_deref()?)))
    }

    /// One for each script, with the first of those that have gone.
    pub fn memory_reports(&self) -> impl Iterator<Item = MemoryReport> {
        let mut present: Vec<_> =
            self.scripts.keys().filter_map(|script| self.memory_report(script)).collect();
        present.sort_by_key(|report| report.serial);
        self.census.departed.iter().cloned().chain(present)
    }

    /// The same more cheaply, by serial, for those that are there now.
    pub fn memory_usages(&self) -> impl Iterator<Item = (u64, MemoryUsage)> {
        self.scripts
            .values()
            .filter_map(|it| Some((self.serial_of(it), it.instance.as_ref()?.memory())))
    }

    pub(crate) fn memory_report(&self, id: ScriptId) -> Option<MemoryReport> {
        let instance = self[id].instance.as_ref()?;
        Some(MemoryReport {
            origin: self.origin(id),
            serial: self.serial_of(&self[id]),
            profile: instance.program().profile(),
            usage: instance.memory(),
            peak: instance.peak(),
            ledger: instance.ledger().cloned().map(Box::new),
        })
    }

    fn serial_of(&self, script: &Script) -> u64 {
        u64::from(self.land.place) << 32 | u64::from(script.serial)
    }

    pub(crate) fn report(&mut self, script: ScriptId, kind: HappeningKind) {
        self.load.fuel += price::HAPPENING;
        self.happenings.push(Happening { time: self.now, origin: self.origin(script), kind });
    }

    pub(crate) fn origin(&self, id: ScriptId) -> Origin {
        let (script, prim) = (&self[id], &self[self[id].prim]);
        Origin {
            object: prim.label.clone(),
            prim: prim.name.clone(),
            script: script.name.clone(),
            file: self[script.code].file.clone(),
        }
    }

    pub(crate) fn scripts_in(&self, object: ObjectId) -> impl Iterator<Item = ScriptId> {
        self[object].prims.iter().flat_map(|&prim| &self[prim].scripts).copied()
    }

    pub(crate) fn object_of(&self, prim: PrimId) -> &Object {
        &self[self[prim].object]
    }

    /// The object that `prim` is in, if it is still in the region.
    pub(crate) fn present_object(&self, prim: PrimId) -> Result<ObjectId, Refusal> {
        let object = self.existing_object(prim)?;
        match self[object].whereabouts {
            Whereabouts::Stowed => Err(Refusal("the object is in its owner's inventory".into())),
            _ => Ok(object),
        }
    }

    pub(crate) fn existing_object(&self, prim: PrimId) -> Result<ObjectId, Refusal> {
        let prim = self.prims.get(prim).ok_or_else(|| Refusal("the object has died".into()))?;
        Ok(prim.object)
    }

    pub(crate) fn thing(&self, key: Key) -> Option<Thing> {
        self.things.get(&key).copied()
    }

    pub fn prim_with(&self, key: Key) -> Option<PrimId> {
        match self.thing(key)? {
            Thing::Prim(prim) => Some(prim),
            Thing::Avatar(_) => None,
        }
    }

    /// An avatar that is in the region.
    pub fn avatar_with(&self, key: Key) -> Option<AvatarId> {
        match self.thing(key)? {
            Thing::Avatar(avatar) => Some(avatar),
            Thing::Prim(_) => None,
        }
    }

    /// An avatar, whether it is in the region or has left.
    pub(crate) fn resident_with(&self, key: Key) -> Option<AvatarId> {
        self.avatars.iter().find(|(_, avatar)| avatar.key == key).map(|(id, _)| id)
    }

    pub(crate) fn present_avatars(&self) -> impl Iterator<Item = AvatarId> {
        self.avatars.iter().filter(|(_, avatar)| avatar.present).map(|(id, _)| id)
    }

    pub(crate) fn key_of(&self, thing: Thing) -> Key {
        match thing {
            Thing::Prim(prim) => self[prim].key,
            Thing::Avatar(avatar) => self[avatar].key,
        }
    }

    pub(crate) fn name_of(&self, thing: Thing) -> Arc<str> {
        match thing {
            Thing::Prim(prim) => self[prim].name.clone(),
            Thing::Avatar(avatar) => self[avatar].visitor.name.as_str().into(),
        }
    }

    /// An avatar owns itself.
    pub(crate) fn owner_of(&self, thing: Thing) -> &Avatar {
        match thing {
            Thing::Prim(prim) => &self[self.object_of(prim).owner],
            Thing::Avatar(avatar) => &self[avatar],
        }
    }

    /// In the region. An attachment's root is where its wearer is, as the simulator sees it.
    pub(crate) fn placement_of(&self, thing: Thing) -> Placement {
        match thing {
            Thing::Avatar(avatar) => match self[avatar].seat {
                Some(seat) => self.root_placement(self[seat.prim].object).carry(self[avatar].local),
                None => self[avatar].local,
            },
            Thing::Prim(prim) if self.object_of(prim).root() == prim => {
                self.root_placement(self[prim].object)
            }
            Thing::Prim(prim) => self.root_placement(self[prim].object).carry(self[prim].local),
        }
    }

    pub(crate) fn position_of(&self, thing: Thing) -> Vec3 {
        self.placement_of(thing).position
    }

    pub(crate) fn root_placement(&self, object: ObjectId) -> Placement {
        match self[object].wearer() {
            Some(wearer) => self.placement_of(Thing::Avatar(wearer)),
            None => self[self[object].root()].local,
        }
    }
}
