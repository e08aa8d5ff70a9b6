//! Version 2 of the format, and how it maps to the model. It reads version 1 too, which differs
//! only in having no [references](sharing).
//!
//! A region's own data is MessagePack with named fields. Its code, instances and clips stand beside
//! it, each in the form that its own crate gives it.

use std::collections::BTreeMap;
use std::sync::Arc;

use lslvm_animation::ActorId;
use lslvm_compiler::Value;
use lslvm_compiler::builtins::Builtin;
use lslvm_vm::stored::{Unloadable, require};
use lslvm_vm::{Instance, Linker};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Deserializer, Serialize};
use serde_bytes::ByteBuf;
use slotmap::{SecondaryMap, SlotMap};

use super::codes::{CodeReader, CodeWriter, SavedCode};
use super::reader::Reader;
use crate::model::agenda::Agenda;
use crate::model::animation::{Animations, Playlist};
use crate::model::assets::{Assets, Codes, Notecard};
use crate::model::blueprint::Blueprint;
use crate::model::census::Census;
use crate::model::chat::Listeners;
use crate::model::damage::Combat;
use crate::model::fuel::{CallMeter, Load};
use crate::model::ids::{AvatarId, CodeId, ObjectId, PrimId, ScriptId};
use crate::model::key::{Key, KeySource};
use crate::model::key_values::SharedStore;
use crate::model::land::Land;
use crate::model::physics::Physics;
use crate::model::population::Population;
use crate::model::population::avatar::Avatar;
use crate::model::population::grid::Grid;
use crate::model::population::object::Object;
use crate::model::population::prim::Prim;
use crate::model::population::roster::Roster;
use crate::model::population::script::Script;
use crate::model::region::RegionState;
use crate::model::setup::{Caps, Names, Settings, Setup};
use crate::model::sharing;
use crate::model::time::WorldTime;
use crate::model::web::Web;

#[derive(Serialize, Deserialize)]
struct Contents<'a, R> {
    #[serde(borrow)]
    regions: Vec<Saved<'a, R>>,
    /// Each after the index of the region that keeps it, and its key there.
    #[serde(borrow, default = "Vec::new")]
    originals: Vec<(usize, Key, Saved<'a, R>)>,
    /// The experience's data, which all the regions share.
    #[serde(default, skip_serializing_if = "SharedStore::is_empty")]
    store: SharedStore,
}

/// One region. `R` is [`RegionToWrite`] or [`RegionRead`].
#[derive(Serialize, Deserialize)]
struct Saved<'a, R> {
    region: R,
    #[serde(borrow)]
    codes: Vec<SavedCode<'a>>,
    instances: Vec<(ScriptId, ByteBuf)>,
    animation: lslvm_animation::Saved,
}

/// Declares the stored fields once, for a struct that borrows them and one that owns them.
macro_rules! region_schema {
    ($($(#[$attribute:meta])* $field:ident: $type:ty,)*) => {
        #[derive(Serialize)]
        struct RegionToWrite<'a> {
            $($(#[$attribute])* $field: &'a $type,)*
        }

        #[derive(Deserialize)]
        struct RegionRead {
            $($(#[$attribute])* $field: $type,)*
        }
    };
}

region_schema! {
    settings: Settings,
    now: WorldTime,
    agenda: Agenda,
    load: Load,
    keys: KeySource,
    objects: SlotMap<ObjectId, Object>,
    prims: SlotMap<PrimId, Prim>,
    scripts: SlotMap<ScriptId, Script>,
    avatars: SlotMap<AvatarId, Avatar>,
    blueprints: Vec<Arc<Blueprint>>,
    notecards: BTreeMap<Key, Notecard>,
    playlists: SecondaryMap<ActorId, Playlist>,
    census: Census,
    caps: Caps,
    land: Land,
    #[serde(default)]
    physics: Physics,
    #[serde(default)]
    combat: Combat,
    web: Web,
    experience: Option<(String, Key)>,
    stubs: BTreeMap<Builtin, Value>,
    names: Names,
}

pub(super) fn encode<'a>(
    regions: impl IntoIterator<Item = (&'a RegionState, &'a Names)>,
) -> Vec<u8> {
    static NO_NAMES: Names = Names::new();
    let (mut writer, regions) = (CodeWriter::default(), Vec::from_iter(regions));
    let store = regions.first().map(|(region, _)| region.setup.store.clone()).unwrap_or_default();
    let mut contents = Contents { regions: Vec::new(), originals: Vec::new(), store };
    for &(region, names) in &regions {
        contents.regions.push(to_stored(region, names, &mut writer));
    }
    for (index, (region, _)) in regions.into_iter().enumerate() {
        for (&key, original) in &region.originals {
            contents.originals.push((index, key, to_stored(original, &NO_NAMES, &mut writer)));
        }
    }
    sharing::in_one_file(|| rmp_serde::to_vec_named(&contents))
        .expect("writing to a vector cannot fail")
}

pub(super) fn decode(
    contents: &[u8],
    linker: &Linker,
) -> Result<Vec<(RegionState, Names)>, Unloadable> {
    let Contents { regions, originals, store } =
        sharing::in_one_file(|| Contents::deserialize(&mut Reader(contents)))
            .map_err(Unloadable::damaged)?;
    let mut reader = CodeReader::new(linker);
    let regions = regions.into_iter().map(|saved| from_stored(saved, &mut reader));
    let mut regions = regions.collect::<Result<Vec<_>, _>>()?;
    store.open().validate()?;
    for (region, _) in &mut regions {
        region.setup.store = store.clone();
    }
    for (index, key, saved) in originals {
        let (region, _) = regions
            .get_mut(index)
            .ok_or_else(|| Unloadable::damaged("an original has no region"))?;
        region.originals.insert(key, from_stored(saved, &mut reader)?.0);
    }
    Ok(regions)
}

/// Reads contents as [`decode`] does, but from any deserializer, so that a test can list their
/// names.
pub(crate) fn trace_schema<'de, D: Deserializer<'de>>(contents: D) -> Result<(), D::Error> {
    sharing::in_one_file(|| Contents::<RegionRead>::deserialize(contents)).map(drop)
}

/// A field that is matched with `_` here is not saved, but for the originals and the store, which
/// stand beside it.
fn to_stored<'a>(
    region: &'a RegionState,
    names: &'a Names,
    writer: &mut CodeWriter<'a>,
) -> Saved<'a, RegionToWrite<'a>> {
    let RegionState {
        settings,
        setup,
        keys,
        now,
        agenda,
        load,
        meter: _,
        happenings: _,
        traces: _,
        watcher: _,
        originals: _,
        population,
        assets,
        animations,
        listeners: _,
        land,
        physics,
        combat,
        web,
    } = region;
    let Setup { caps, experience, stubs, store: _ } = setup;
    let Population {
        objects,
        prims,
        scripts,
        avatars,
        census,
        by_key: _,
        grid: _,
        roster: _,
        scenery: _,
        lowest_avatar: _,
    } = population;
    let Assets { blueprints, notecards, codes } = assets;
    let Animations { clips, crowd, playlists, limp_pose: _ } = animations;

    let instances = scripts
        .iter()
        .filter_map(|(id, script)| Some((id, script.instance.as_ref()?.save().into())));
    Saved {
        region: RegionToWrite {
            settings,
            now,
            agenda,
            load,
            keys,
            objects,
            prims,
            scripts,
            avatars,
            blueprints,
            notecards,
            playlists,
            census,
            caps,
            land,
            physics,
            combat,
            web,
            experience,
            stubs,
            names,
        },
        codes: writer.write(codes),
        instances: instances.collect(),
        animation: lslvm_animation::Saved::new(clips, crowd, now.seconds()),
    }
}

fn from_stored<'a>(
    saved: Saved<'a, RegionRead>,
    reader: &mut CodeReader<'a>,
) -> Result<(RegionState, Names), Unloadable> {
    let Saved { region, codes, instances, animation } = saved;
    let RegionRead {
        settings,
        now,
        agenda,
        load,
        keys,
        objects,
        prims,
        mut scripts,
        avatars,
        blueprints,
        notecards,
        playlists,
        census,
        caps,
        land,
        physics,
        combat,
        web,
        experience,
        stubs,
        names,
    } = region;
    // The animations are restored at this time, so it cannot wait for validation.
    require(now <= WorldTime::END.next_frame(), "its time is past the end of the world")?;
    let codes = reader.read(codes)?;
    for (id, instance) in instances {
        let script =
            scripts.get_mut(id).ok_or_else(|| Unloadable::damaged("a state has no script"))?;
        script.instance = Some(restore_instance(&instance, script.code, &codes)?.into());
    }
    let (clips, crowd) = animation.restore(now.seconds()).map_err(Unloadable::damaged)?;
    let region = RegionState {
        settings,
        setup: Setup { caps, experience, stubs, store: SharedStore::default() },
        keys,
        now,
        agenda,
        load,
        meter: CallMeter::default(),
        happenings: Vec::new(),
        traces: false,
        watcher: None,
        originals: BTreeMap::new(),
        population: Population {
            roster: Roster::of(&avatars),
            objects,
            prims,
            scripts,
            avatars,
            census,
            by_key: FxHashMap::default(),
            grid: Grid::default(),
            scenery: None,
            lowest_avatar: None,
        },
        assets: Assets { blueprints, notecards, codes },
        animations: Animations { clips, crowd, playlists, limp_pose: None },
        listeners: Listeners::default(),
        land,
        physics,
        combat,
        web,
    };
    Ok((region, names))
}

fn restore_instance(saved: &[u8], code: CodeId, codes: &Codes) -> Result<Instance, Unloadable> {
    let code = codes.get(code).ok_or_else(|| Unloadable::damaged("a script has no code"))?;
    let instance = Instance::restore(code.backend.program().clone(), saved)?;
    require(instance.granted_limit() == code.memory_limit, "a script's limit is not its code's")?;
    Ok(instance)
}
