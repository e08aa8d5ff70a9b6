//! Who and what an object or an avatar is.

use super::prelude::*;
use crate::model::inventory::Masks;
use crate::model::physics::material::KILOGRAMS;
use crate::model::physique::AVATAR_SIZE;
use crate::model::population::avatar::MAX_ATTACHMENTS;
use crate::systems::damage;

/// What each prim costs. There is no model of costs, so these are the figures of a plain box.
const SERVER_COST: f32 = 0.5;
const STREAMING_COST: f32 = 0.05;
const PHYSICS_COST: f32 = 1.0;
/// The seconds of a frame that a running script takes, which is about what an idle one does.
const SCRIPT_TIME: f32 = 2e-6;

/// How many objects with skeletons an avatar with a basic account may wear.
const ANIMATED_SLOTS: usize = 1;

fn details(region: &RegionState, key: Key, codes: &[ItemRef<'_>]) -> Option<List> {
    let (thing, mut details) = (region.thing(key)?, Vec::new());
    for code in codes {
        match i32::from_value(code).and_then(|code| detail(region, thing, code)) {
            Some(Value::List(several)) => details.extend(several),
            detail => details.push(detail.unwrap_or(Value::Integer(OBJECT_UNKNOWN_DETAIL))),
        }
    }
    Some(details)
}

/// One of `OBJECT_*`, or `None` for a code that is unknown or not simulated.
fn detail(region: &RegionState, thing: Thing, code: i32) -> Option<Value> {
    let objects = match thing {
        Thing::Prim(prim) => std::slice::from_ref(&region[prim].object),
        Thing::Avatar(avatar) => &region[avatar].attachments,
    };
    let scripts =
        objects.iter().flat_map(|&object| region.scripts_in(object)).map(|script| &region[script]);
    let prims = objects.iter().flat_map(|&object| region.prims_in(object));
    Some(match code {
        OBJECT_NAME => region.name_of(thing).into_value(),
        OBJECT_POS => region.position_of(thing).into_value(),
        OBJECT_ROT => region.placement_of(thing).rotation.into_value(),
        OBJECT_VELOCITY => region.velocity_of(thing).into_value(),
        OBJECT_OWNER => region.owner_of(thing).key.into_value(),
        OBJECT_MASS => (region.mass_of(weighed(region, thing)) * KILOGRAMS).into_value(),
        OBJECT_RUNNING_SCRIPT_COUNT => {
            scripts.filter(|script| script.is_running() || script.faulted).count().into_value()
        }
        OBJECT_TOTAL_SCRIPT_COUNT => scripts.count().into_value(),
        OBJECT_SCRIPT_MEMORY => {
            scripts.map(|script| script.memory_limit as usize).sum::<usize>().into_value()
        }
        OBJECT_SCRIPT_TIME => {
            (scripts.filter(|script| script.is_running()).count() as f32 * SCRIPT_TIME).into_value()
        }
        OBJECT_PRIM_COUNT => prims.count().into_value(),
        OBJECT_SERVER_COST => (prims.count() as f32 * SERVER_COST).into_value(),
        OBJECT_STREAMING_COST => (prims.count() as f32 * STREAMING_COST).into_value(),
        OBJECT_PHYSICS_COST => (prims.count() as f32 * PHYSICS_COST).into_value(),
        OBJECT_ANIMATED_COUNT => animated_count(region, objects).into_value(),
        OBJECT_HEALTH => damage::health(region, thing).into_value(),
        OBJECT_CHARACTER_TIME if objects.iter().any(|&object| region[object].is_character()) => {
            SCRIPT_TIME.into_value()
        }
        OBJECT_CHARACTER_TIME | OBJECT_HOVER_HEIGHT => Value::Float(0.0),
        OBJECT_SELECT_COUNT | OBJECT_LOCKED => Value::Integer(0),
        OBJECT_TOTAL_INVENTORY_COUNT => {
            prims.map(|prim| prim.inventory.len()).sum::<usize>().into_value()
        }
        _ => match thing {
            Thing::Prim(prim) => prim_detail(region, prim, code)?,
            Thing::Avatar(avatar) => avatar_detail(region, avatar, code)?,
        },
    })
}

/// What is weighed for a thing. For an attachment that is its wearer, or its wearer's seat.
fn weighed(region: &RegionState, thing: Thing) -> Thing {
    let Thing::Prim(prim) = thing else { return thing };
    let Some(wearer) = region.object_of(prim).wearer() else { return thing };
    region[wearer].seat_prim().map_or(Thing::Avatar(wearer), Thing::Prim)
}

/// How many of the objects have needed a skeleton.
fn animated_count(region: &RegionState, objects: &[ObjectId]) -> usize {
    region.walk(objects).filter(|&&object| region[object].actor.is_some()).count()
}

/// The five `MASK_*` values, in order.
fn permissions(masks: Masks) -> Value {
    Value::List((MASK_BASE..=MASK_NEXT).map(|which| masks.read(which).into_value()).collect())
}

/// What an object and all the items in it allow.
fn combined_masks(region: &RegionState, object: ObjectId) -> Masks {
    let items = region.prims_in(object).flat_map(|prim| region.walk(prim.inventory.iter()));
    items.fold(region[object].masks, |masks, item| Masks {
        owner: masks.owner & item.masks.owner,
        next: masks.next & item.masks.next,
    })
}

fn timestamp(time: WorldTime) -> Value {
    format!("{:.6}", time.timestamp()).into_value()
}

fn prim_detail(region: &RegionState, id: PrimId, code: i32) -> Option<Value> {
    let (prim, object) = (&region[id], region.object_of(id));
    let parameter = |rule, field: usize| prim.parameters.get(rule, 0)[field].clone();
    Some(match code {
        OBJECT_DESC => prim.description.as_str().into_value(),
        OBJECT_GROUP => region[object.owner].group.into_value(),
        OBJECT_GROUP_TAG => "".into_value(),
        OBJECT_CREATOR => object.creator.into_value(),
        OBJECT_LAST_OWNER_ID => object.last_owner.into_value(),
        OBJECT_REZZER_KEY if object.rezzer.is_null() => region[object.owner].key.into_value(),
        OBJECT_REZZER_KEY => object.rezzer.into_value(),
        OBJECT_REZ_TIME => timestamp(object.rezzed_at),
        // Every object is a copy of one that was made as the run began.
        OBJECT_CREATION_TIME => timestamp(WorldTime::ZERO),
        OBJECT_ROOT => region[object.root()].key.into_value(),
        OBJECT_LINK_NUMBER => region.link_number(id).into_value(),
        OBJECT_PRIM_EQUIVALENCE => object.prims.len().into_value(),
        OBJECT_SIT_COUNT => object.sitters.len().into_value(),
        OBJECT_ATTACHED_POINT => object.attachment_point().into_value(),
        OBJECT_TEMP_ATTACHED => object.is_worn_temporarily().into_value(),
        OBJECT_TEMP_ON_REZ => object.temporary.into_value(),
        OBJECT_PHYSICS => object.has_status(STATUS_PHYSICS).into_value(),
        OBJECT_PHANTOM => object.has_status(STATUS_PHANTOM).into_value(),
        OBJECT_VOLUME_DETECT => object.detects_volume.into_value(),
        OBJECT_SCALE => prim.size.into_value(),
        OBJECT_CLICK_ACTION => parameter(PRIM_CLICK_ACTION, 0),
        OBJECT_MATERIAL => parameter(PRIM_MATERIAL, 0),
        OBJECT_TEXT => parameter(PRIM_TEXT, 0),
        OBJECT_TEXT_COLOR => parameter(PRIM_TEXT, 1),
        OBJECT_TEXT_ALPHA => parameter(PRIM_TEXT, 2),
        OBJECT_DAMAGE => parameter(PRIM_DAMAGE, 0),
        OBJECT_DAMAGE_TYPE => parameter(PRIM_DAMAGE, 1),
        OBJECT_PERMS => permissions(object.masks),
        OBJECT_PERMS_COMBINED => permissions(combined_masks(region, prim.object)),
        OBJECT_OMEGA if object.is_physical() => {
            object.body.as_ref().map_or(Vec3::ZERO, |body| body.spin).into_value()
        }
        OBJECT_OMEGA => {
            let spin = prim.parameters.get(PRIM_OMEGA, 0);
            (item::<Vec3>(&spin, 0) * item::<f32>(&spin, 1)).into_value()
        }
        OBJECT_PATHFINDING_TYPE if object.wearer().is_some() => OPT_OTHER.into_value(),
        OBJECT_PATHFINDING_TYPE if object.is_character() => OPT_CHARACTER.into_value(),
        OBJECT_PATHFINDING_TYPE => OPT_LEGACY_LINKSET.into_value(),
        OBJECT_RENDER_WEIGHT
        | OBJECT_ATTACHED_SLOTS_AVAILABLE
        | OBJECT_ANIMATED_SLOTS_AVAILABLE => Value::Integer(0),
        OBJECT_BODY_SHAPE_TYPE => Value::Float(-1.0),
        _ => return None,
    })
}

fn avatar_detail(region: &RegionState, id: AvatarId, code: i32) -> Option<Value> {
    let avatar = &region[id];
    let seat = avatar.seat_prim().map(|seat| region[region.object_of(seat).root()].key);
    Some(match code {
        OBJECT_DESC | OBJECT_TEXT | OBJECT_CREATION_TIME => "".into_value(),
        OBJECT_GROUP | OBJECT_CREATOR | OBJECT_LAST_OWNER_ID => Key::NULL.into_value(),
        OBJECT_REZZER_KEY => match avatar.seat_prim() {
            Some(seat) => prim_detail(region, seat, code)?,
            None => Key::NULL.into_value(),
        },
        OBJECT_GROUP_TAG => avatar.visitor.group.clone().unwrap_or_default().into_value(),
        OBJECT_ROOT => seat.unwrap_or(avatar.key).into_value(),
        OBJECT_SCALE => AVATAR_SIZE.into_value(),
        OBJECT_BODY_SHAPE_TYPE | OBJECT_DAMAGE => Value::Float(0.0),
        OBJECT_DAMAGE_TYPE => Value::Integer(0),
        OBJECT_OMEGA => Vec3::ZERO.into_value(),
        OBJECT_PATHFINDING_TYPE => OPT_AVATAR.into_value(),
        OBJECT_ACCOUNT_LEVEL | OBJECT_TEMP_ATTACHED => Value::Integer(0),
        OBJECT_ANIMATED_SLOTS_AVAILABLE => {
            ANIMATED_SLOTS.saturating_sub(animated_count(region, &avatar.attachments)).into_value()
        }
        OBJECT_ATTACHED_POINT | OBJECT_PRIM_EQUIVALENCE | OBJECT_SIT_COUNT => Value::Integer(0),
        OBJECT_PHYSICS | OBJECT_PHANTOM | OBJECT_TEMP_ON_REZ => Value::Integer(0),
        OBJECT_ATTACHED_SLOTS_AVAILABLE => {
            (MAX_ATTACHMENTS - avatar.attachments.len()).into_value()
        }
        _ => return None,
    })
}

/// A key that names nothing in the region is given back as its own owner.
fn owner_key(region: &RegionState, key: Key) -> Key {
    region.thing(key).map_or(key, |thing| region.owner_of(thing).key)
}

bindings! { call;
    llGetKey() => call.prim().key,
    llGetOwner() => call.region[call.owner()].key,
    llGetOwnerKey(key) => owner_key(call.region, key),
    llGetCreator() => call.object().creator,
    llKey2Name(key) => call.region.thing(key).map(|thing| call.region.name_of(thing)),
    llGetObjectName() => call.prim().name.clone(),
    llSetObjectName(name) => call.prim().rename(name),
    llGetObjectDesc() => call.prim().description.clone(),
    llSetObjectDesc(description) => call.prim().describe(description),
    llGetObjectPermMask(which) => call.object().masks.read(which),
    llGetObjectDetails(key, codes: ListRef) => details(call.region, key, &codes),
}
