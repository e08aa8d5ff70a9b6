//! The whole state of one region, and the questions that every system asks of it.

mod links;
mod lookup;
mod placement;
mod walks;

use std::collections::BTreeMap;
use std::ops::{Index, IndexMut};

use super::agenda::Agenda;
use super::animation::Animations;
use super::assets::{Assets, ScriptCode};
use super::chat::Listeners;
use super::damage::Combat;
use super::fuel::{CallMeter, Load, Work};
use super::happening::{Happening, HappeningKind, Origin};
use super::ids::{AvatarId, CodeId, ObjectId, PrimId, ScriptId};
use super::key::{Key, KeySource};
use super::land::Land;
use super::physics::Physics;
use super::population::Population;
use super::population::avatar::Avatar;
use super::population::object::Object;
use super::population::prim::Prim;
use super::population::script::Script;
use super::setup::{Settings, Setup};
use super::time::WorldTime;
use super::watching::SharedWatcher;
use super::web::Web;

/// All the state of one region. Indexing it by an id gives the object, prim, script, avatar or code
/// with that id.
///
/// `saved` takes it apart without `..`, both to write it and to check it. What is not part of a
/// traveller stays behind in a crossing.
pub(crate) struct RegionState {
    pub settings: Settings,
    pub setup: Setup,
    pub keys: KeySource,

    // The clock, the work that is due, and what comes of it.
    pub now: WorldTime,
    pub agenda: Agenda,
    pub load: Load,
    pub meter: CallMeter,
    /// What has happened, and has yet to be taken by the observer.
    pub happenings: Vec<Happening>,
    /// Whether each handler and library call is a happening. It is the observer's choice.
    pub traces: bool,
    pub watcher: Option<SharedWatcher>,

    pub population: Population,
    pub assets: Assets,
    /// The saved objects that blueprints name, by a digest of each. An original is a region of its
    /// own that never runs, and has none itself: those that its blueprints name are here too.
    pub originals: BTreeMap<Key, RegionState>,

    // Each of these belongs to one system.
    pub animations: Animations,
    pub listeners: Listeners,
    pub land: Land,
    pub physics: Physics,
    pub combat: Combat,
    pub web: Web,
}

impl RegionState {
    pub fn new(settings: Settings) -> Self {
        let mut keys = KeySource::new(settings.seed);
        let land = Land::new(keys.fresh());
        Self {
            settings,
            setup: Setup::default(),
            keys,
            now: WorldTime::ZERO,
            agenda: Agenda::default(),
            load: Load::default(),
            meter: CallMeter::default(),
            happenings: Vec::new(),
            traces: false,
            watcher: None,
            population: Population::default(),
            assets: Assets::default(),
            originals: BTreeMap::new(),
            animations: Animations::default(),
            listeners: Listeners::default(),
            land,
            physics: Physics::default(),
            combat: Combat::default(),
            web: Web::default(),
        }
    }

    /// The moment one frame from now.
    pub fn next_frame(&self) -> WorldTime {
        self.now.after(WorldTime::FRAME)
    }

    /// Records a happening that a script has caused.
    pub fn report(&mut self, script: ScriptId, kind: HappeningKind) {
        self.meter.charge(Work::Happening);
        self.report_for_free(script, kind);
    }

    /// Records a happening that only the observer has asked for, so that the script cannot tell.
    pub fn report_for_free(&mut self, script: ScriptId, kind: HappeningKind) {
        self.happenings.push(Happening { time: self.now, origin: self.origin(script), kind });
    }

    /// Records what has befallen an object, in the name of its first script if it has one.
    pub fn report_of_object(&mut self, object: ObjectId, kind: HappeningKind) {
        let root = &self[self[object].root()];
        let bare = || Origin {
            object: root.label.clone(),
            prim: root.name.clone(),
            script: "".into(),
            file: "".into(),
        };
        let origin = self.scripts_in(object).next().map_or_else(bare, |script| self.origin(script));
        self.meter.charge(Work::Happening);
        self.happenings.push(Happening { time: self.now, origin, kind });
    }

    /// Reports something about an avatar, which no script has caused.
    pub fn report_of_avatar(&mut self, avatar: AvatarId, kind: HappeningKind) {
        let visitor = &self[avatar].visitor;
        let (object, prim) = (visitor.label.as_str().into(), visitor.name.as_str().into());
        let origin = Origin { object, prim, script: "".into(), file: "".into() };
        self.happenings.push(Happening { time: self.now, origin, kind });
    }

    pub fn origin(&self, id: ScriptId) -> Origin {
        let (script, prim) = (&self[id], &self[self[id].prim]);
        Origin {
            object: prim.label.clone(),
            prim: prim.name.clone(),
            script: script.name.clone(),
            file: self[script.code].file.clone(),
        }
    }
}

macro_rules! index {
    ($($id:ty => $field:ident: $item:ty,)*) => {$(
        impl Index<$id> for RegionState {
            type Output = $item;

            fn index(&self, id: $id) -> &$item {
                &self.population.$field[id]
            }
        }

        impl IndexMut<$id> for RegionState {
            fn index_mut(&mut self, id: $id) -> &mut $item {
                &mut self.population.$field[id]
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

impl Index<CodeId> for RegionState {
    type Output = ScriptCode;

    fn index(&self, id: CodeId) -> &ScriptCode {
        &self.assets.codes[id]
    }
}
