//! Who and what an object or an avatar is.

use super::attachments::MAX_ATTACHMENTS;
use super::prelude::*;
use super::status::KILOGRAMS;
use crate::avatar::AVATAR_SIZE;
use crate::object::Whereabouts;

impl Region {
    /// `None` for a code that is unknown, or that the region has nothing behind.
    fn detail(&self, thing: Thing, code: i32) -> Option<Value> {
        let objects = match thing {
            Thing::Prim(prim) => std::slice::from_ref(&self[prim].object),
            Thing::Avatar(avatar) => &self[avatar].attachments,
        };
        let scripts =
            objects.iter().flat_map(|&object| self.scripts_in(object)).map(|it| &self[it]);
        let prims = objects.iter().flat_map(|&object| &self[object].prims).map(|&it| &self[it]);
        Some(match code {
            OBJECT_NAME => self.name_of(thing).into_value(),
            OBJECT_POS => self.position_of(thing).into_value(),
            OBJECT_ROT => self.placement_of(thing).rotation.into_value(),
            OBJECT_VELOCITY => self.velocity_of(thing).into_value(),
            OBJECT_OWNER => self.owner_of(thing).key.into_value(),
            OBJECT_MASS => (self.mass_of(thing) * KILOGRAMS).into_value(),
            OBJECT_RUNNING_SCRIPT_COUNT => {
                scripts.filter(|it| it.is_running()).count().into_value()
            }
            OBJECT_TOTAL_SCRIPT_COUNT => scripts.count().into_value(),
            OBJECT_SCRIPT_MEMORY => {
                scripts.map(|script| script.memory_limit as usize).sum::<usize>().into_value()
            }
            OBJECT_PRIM_COUNT => prims.count().into_value(),
            OBJECT_TOTAL_INVENTORY_COUNT => {
                prims.map(|prim| prim.inventory.len()).sum::<usize>().into_value()
            }
            _ => match thing {
                Thing::Prim(prim) => self.prim_detail(prim, code)?,
                Thing::Avatar(avatar) => self.avatar_detail(avatar, code)?,
            },
        })
    }

    fn prim_detail(&self, id: PrimId, code: i32) -> Option<Value> {
        let (prim, object) = (&self[id], self.object_of(id));
        let parameter = |rule, field: usize| prim.parameter(rule, 0)[field].clone();
        let masks = (MASK_BASE..=MASK_NEXT).map(|which| object.masks.read(which).into_value());
        Some(match code {
            OBJECT_DESC => prim.description.as_str().into_value(),
            OBJECT_GROUP => self[object.owner].group.into_value(),
            OBJECT_GROUP_TAG => "".into_value(),
            OBJECT_CREATOR => object.creator.into_value(),
            OBJECT_LAST_OWNER_ID => object.last_owner.into_value(),
            OBJECT_REZZER_KEY if object.rezzer.is_null() => self[object.owner].key.into_value(),
            OBJECT_REZZER_KEY => object.rezzer.into_value(),
            OBJECT_REZ_TIME => format!("{:.6}", object.rezzed_at.timestamp()).into_value(),
            OBJECT_ROOT => self[object.root()].key.into_value(),
            OBJECT_LINK_NUMBER => self.link_number(id).into_value(),
            OBJECT_PRIM_EQUIVALENCE => object.prims.len().into_value(),
            OBJECT_SIT_COUNT => object.sitters.len().into_value(),
            OBJECT_ATTACHED_POINT => object.attachment_point().into_value(),
            OBJECT_TEMP_ATTACHED => {
                matches!(object.whereabouts, Whereabouts::Worn { temporarily: true, .. })
                    .into_value()
            }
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
            OBJECT_HEALTH => parameter(PRIM_HEALTH, 0),
            OBJECT_DAMAGE => parameter(PRIM_DAMAGE, 0),
            OBJECT_DAMAGE_TYPE => parameter(PRIM_DAMAGE, 1),
            OBJECT_PERMS => Value::List(masks.collect()),
            OBJECT_BODY_SHAPE_TYPE => Value::Float(-1.0),
            _ => return None,
        })
    }

    fn avatar_detail(&self, id: AvatarId, code: i32) -> Option<Value> {
        let avatar = &self[id];
        let seat = avatar.seat.map(|seat| self[self.object_of(seat.prim).root()].key);
        Some(match code {
            OBJECT_DESC | OBJECT_TEXT => "".into_value(),
            OBJECT_GROUP | OBJECT_CREATOR | OBJECT_LAST_OWNER_ID | OBJECT_REZZER_KEY => {
                Key::NULL.into_value()
            }
            OBJECT_GROUP_TAG => avatar.visitor.group.clone().unwrap_or_default().into_value(),
            OBJECT_ROOT => seat.unwrap_or(avatar.key).into_value(),
            OBJECT_SCALE => AVATAR_SIZE.into_value(),
            OBJECT_BODY_SHAPE_TYPE | OBJECT_HOVER_HEIGHT => Value::Float(0.0),
            OBJECT_ATTACHED_POINT | OBJECT_PRIM_EQUIVALENCE | OBJECT_SIT_COUNT => Value::Integer(0),
            OBJECT_PHYSICS | OBJECT_PHANTOM | OBJECT_TEMP_ON_REZ => Value::Integer(0),
            OBJECT_ATTACHED_SLOTS_AVAILABLE => {
                (MAX_ATTACHMENTS - avatar.attachments.len()).into_value()
            }
            _ => return None,
        })
    }

    fn details(&self, key: Key, codes: &[Value]) -> Option<List> {
        let (thing, mut details) = (self.thing(key)?, Vec::new());
        for code in codes {
            match i32::from_value(code).and_then(|code| self.detail(thing, code)) {
                Some(Value::List(several)) => details.extend(several),
                detail => details.push(detail.unwrap_or(Value::Integer(OBJECT_UNKNOWN_DETAIL))),
            }
        }
        Some(details)
    }
}

/// What is not in the region is its own owner.
fn owner_key(region: &Region, text: &str) -> Value {
    let owner = region.thing(Key::parse(text)).map(|thing| region.owner_of(thing).key);
    owner.map_or_else(|| text.into_value(), Key::into_value)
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
    llGetObjectDetails(key, codes: List) => call.region.details(key, &codes),
}
