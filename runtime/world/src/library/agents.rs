//! Avatars coming, going and moving, and what a script can learn of them.

use super::prelude::*;
use crate::avatar::{AVATAR_SIZE, Avatar};
use crate::space::is_in_region;
use crate::{Movement, REGION_CENTRE, Visitor};

/// Avatars that are not placed stand in a row, in front of the region's centre.
const ROW_LENGTH: usize = 8;
const ROW_SPACING: f32 = 0.5;

/// Every avatar's `DATA_BORN`.
const BIRTHDAY: &str = "2010-01-01";

impl Region {
    /// The first avatar owns the land.
    pub fn add_avatar(&mut self, visitor: Visitor) -> AvatarId {
        let beside = (self.avatars.len() % ROW_LENGTH) as f32 * ROW_SPACING;
        let position = visitor.position.unwrap_or(REGION_CENTRE + Vec3::new(1.0, beside, 0.0));
        let fellow = self.avatars.values().find(|other| other.visitor.group == visitor.group);
        let group = match (fellow, &visitor.group) {
            (Some(fellow), _) => fellow.group,
            (None, Some(_)) => self.keys.fresh(),
            (None, None) => Key::NULL,
        };
        let key = self.keys.fresh();
        let id = self.avatars.insert(Avatar::new(key, visitor, group, position));
        self.things.insert(key, Thing::Avatar(id));
        self[id].actor = self.add_actor(Some(id));
        self.land.owner.get_or_insert(id);
        self.stand_idle(id);
        id
    }

    /// Those who belong to this region for now, even if they have logged out.
    pub fn residents(&self) -> impl Iterator<Item = (&str, AvatarId)> {
        let here = self.avatars.iter().filter(|(_, avatar)| avatar.abroad.is_none());
        here.map(|(id, avatar)| (avatar.visitor.label.as_str(), id))
    }

    /// Refuses an avatar that has left.
    pub fn presence(&self, avatar: AvatarId) -> Result<(), Refusal> {
        let gone = || Refusal(format!("{} has left the region", self[avatar].label()));
        self[avatar].present.then_some(()).ok_or_else(gone)
    }

    /// A sitter stands up first.
    pub fn move_avatar(&mut self, avatar: AvatarId, position: Vec3) {
        self.unseat(avatar);
        self[avatar].local.position = position;
    }

    /// Changes how the avatar moves, though not where it is. A sitter stands up first.
    pub fn set_gait(&mut self, avatar: AvatarId, movement: Movement) {
        self.unseat(avatar);
        let was_moving = self[avatar].movement != Movement::Standing;
        self.set_movement(avatar, movement);
        if was_moving != (movement != Movement::Standing) {
            let event =
                Raised::bare(if was_moving { Event::MOVING_END } else { Event::MOVING_START });
            for worn in self[avatar].attachments.clone() {
                self.raise_in_object(worn, &event);
            }
        }
    }

    /// The avatar logs out, and its attachments go with it.
    pub fn leave(&mut self, id: AvatarId) {
        self.unseat(id);
        self.undress(id);
        self.stop_playing(self[id].actor, |_| true);
        let avatar = &mut self.avatars[id];
        avatar.present = false;
        avatar.dialogs.clear();
        avatar.questions.clear();
        self.things.remove(&avatar.key);
    }

    /// The avatar logs in again, where it was and wearing what it wore.
    pub fn come_back(&mut self, id: AvatarId) -> Result<(), Refusal> {
        let (label, key) = (self[id].label(), self[id].key);
        if self[id].present {
            return Err(Refusal(format!("{label} has not left")));
        }
        if self[id].abroad.is_some() {
            return Err(Refusal(format!("{label} is in another region")));
        }
        if self.land.keeps_out(key, self.now) {
            return Err(Refusal(format!("{label} is banned from the land")));
        }
        self[id].present = true;
        self.things.insert(key, Thing::Avatar(id));
        self.stand_idle(id);
        self.dress(id)
    }

    /// What a happening calls the avatar with this key.
    pub(super) fn resident_label(&self, key: Key) -> String {
        self.resident_with(key).map_or_else(|| key.to_string(), |avatar| self[avatar].label())
    }

    pub(super) fn teleport(&mut self, script: ScriptId, avatar: AvatarId, to: Vec3) {
        let to = to.with_z(to.z.max(self.land.ground));
        self.move_avatar(avatar, to);
        for worn in self[avatar].attachments.clone() {
            self.object_changed(worn, CHANGED_TELEPORT);
        }
        let (avatar, text) = (self[avatar].label(), lslvm_vm::csv(&values![to]));
        self.report(script, HappeningKind::Teleport { avatar, text });
    }

    /// By a legacy name or a username, in any case.
    fn resident_named(&self, name: &str) -> Option<&Avatar> {
        let name = name.trim().to_lowercase().replace(' ', ".");
        let name = name.strip_suffix(".resident").unwrap_or(&name);
        self.avatars.values().find(|avatar| avatar.visitor.username() == name)
    }
}

fn agent_info(call: &mut Call<'_>, key: Key) -> Option<i32> {
    let avatar = call.avatar(key)?;
    let movement = match avatar.movement {
        Movement::Standing => 0,
        Movement::Walking => AGENT_WALKING,
        Movement::Running => AGENT_WALKING | AGENT_ALWAYS_RUN,
        Movement::Flying => AGENT_FLYING | AGENT_IN_AIR,
        Movement::Sitting => AGENT_SITTING | AGENT_ON_OBJECT,
    };
    let attachment = |&worn| match call.region.scripts_in(worn).next() {
        Some(_) => AGENT_ATTACHMENTS | AGENT_SCRIPTED,
        None => AGENT_ATTACHMENTS,
    };
    Some(avatar.attachments.iter().map(attachment).fold(movement, |all, bits| all | bits))
}

/// The region is one parcel, so every scope is the same.
fn agent_list(region: &Region, scope: i32) -> List {
    match scope {
        AGENT_LIST_PARCEL | AGENT_LIST_PARCEL_OWNER | AGENT_LIST_REGION => {
            region.present_avatars().map(|avatar| region[avatar].key.into_value()).collect()
        }
        _ => values!["INVALID_SCOPE"],
    }
}

/// An unknown avatar's request is never answered.
fn request(call: &mut Call<'_>, key: Key, read: impl Fn(&Avatar) -> Option<String>) -> Key {
    call.serve(call.region.resident_with(key).and_then(|avatar| read(&call.region[avatar])))
}

fn agent_data(avatar: &Avatar, which: i32) -> Option<String> {
    Some(match which {
        DATA_ONLINE => i32::from(avatar.present || avatar.abroad.is_some()).to_string(),
        DATA_NAME => avatar.visitor.name.clone(),
        DATA_BORN => BIRTHDAY.into(),
        DATA_RATING => "0, 0, 0, 0, 0, 0".into(),
        DATA_PAYINFO => "0".into(),
        _ => return None,
    })
}

/// Outside an experience only the owner goes. There is no other region for a landmark to name.
fn teleport_agent(call: &mut Call<'_>, key: Key, landmark: &str, position: Vec3) -> Attempt {
    let refusal = "Script trying to teleport agent without current permission!";
    let avatar = call.granter(PERMISSION_TELEPORT).ok_or(refusal)?;
    let is_willing = avatar == call.owner() || call.region[avatar].joined_experience;
    if !is_willing || call.region.avatar_with(key) != Some(avatar) {
        return Ok(());
    }
    if !landmark.is_empty() {
        call.find_item(landmark)?;
        call.send_away(avatar, landmark);
    } else if is_in_region(position) {
        call.region.teleport(call.script, avatar, position);
    }
    Ok(())
}

impl Call<'_> {
    /// Teleports an avatar out of the region.
    pub fn send_away(&mut self, avatar: AvatarId, place: &str) {
        self.region.leave(avatar);
        let (avatar, text) = (self.region[avatar].label(), place.into());
        self.report(HappeningKind::Teleport { avatar, text });
    }
}

/// Only the heading counts, and a sitter does not turn.
fn set_agent_rot(call: &mut Call<'_>, rotation: Quat) -> Attempt {
    let refusal = "llSetAgentRot error: PERMISSION_TRIGGER_ANIMATION permission not set";
    let avatar = call.granter(PERMISSION_TRIGGER_ANIMATION).ok_or(refusal)?;
    let avatar = &mut call.region[avatar];
    if avatar.seat.is_none() {
        avatar.local.rotation = Quat::from_rotation_z((rotation * Vec3::X).truncate().to_angle());
    }
    Ok(())
}

/// The null key, like an unknown one, is in no group.
fn same_group(call: &mut Call<'_>, key: Key) -> bool {
    let own = call.region[call.owner()].group;
    call.region.thing(key).map_or(key, |thing| call.region.owner_of(thing).group) == own
}

bindings! { call;
    llGetAgentSize(avatar) => call.avatar(avatar).map(|_| AVATAR_SIZE),
    llGetAgentInfo(avatar) => agent_info(call, avatar),
    llGetAgentLanguage(avatar) => call.avatar(avatar).map(|it| it.visitor.language.clone()),
    llGetAgentList(scope) => agent_list(call.region, scope),
    llGetRegionAgentCount() => call.region.present_avatars().count(),
    llGetDisplayName(avatar) => call.avatar(avatar).map(|it| it.visitor.display_name().to_owned()),
    llGetUsername(avatar) => call.avatar(avatar).map(|it| it.visitor.username()),
    llName2Key(name) => call.region.resident_named(name).filter(|it| it.present).map(|it| it.key),
    llSameGroup(key) => same_group(call, key),
    llRequestAgentData(avatar, which) => request(call, avatar, |it| agent_data(it, which)),
    llRequestUsername(avatar) => request(call, avatar, |it| Some(it.visitor.username())),
    llRequestDisplayName(avatar) => request(call, avatar, |it| Some(it.visitor.display_name().into())),
    llRequestUserKey(name) =>
        call.serve(Some(call.region.resident_named(name).map_or(Key::NULL, |it| it.key))),
    llTeleportAgent(avatar, landmark, position) => teleport_agent(call, avatar, landmark, position),
    llSetAgentRot(rotation) => set_agent_rot(call, rotation),
}
