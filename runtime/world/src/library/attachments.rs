//! Wearing objects, and moving them into and out of an avatar's inventory.

use std::ops::RangeInclusive;

use super::permissions::Grant;
use super::prelude::*;
use crate::object::Whereabouts;
use crate::pools::Tenant;

const POINTS: RangeInclusive<i32> = ATTACH_CHEST..=ATTACH_HIND_RFOOT;
pub(super) const HUD_POINTS: RangeInclusive<i32> = ATTACH_HUD_CENTER_2..=ATTACH_HUD_BOTTOM_RIGHT;
const USUAL_POINT: i32 = ATTACH_RHAND;
pub(super) const MAX_ATTACHMENTS: usize = 38;

/// How long an object's scripts run on after it is taken off.
const PARTING_TIME: WorldTime = WorldTime::frames(3);

impl Region {
    /// Whoever wears an object owns it. Point 0 is where it was last worn.
    pub fn wear(&mut self, avatar: AvatarId, prim: PrimId, point: i32) -> Result<(), Refusal> {
        self.attach(avatar, self.existing_object(prim)?, point, false)
    }

    /// Takes an attachment off, into the inventory.
    pub fn take_off(&mut self, avatar: AvatarId, prim: PrimId) -> Result<(), Refusal> {
        self.detach(self.worn_object(avatar, prim)?);
        Ok(())
    }

    /// Takes an attachment off, onto the ground.
    pub fn drop_attachment(&mut self, avatar: AvatarId, prim: PrimId) -> Result<(), Refusal> {
        let object = self.worn_object(avatar, prim)?;
        if matches!(self[object].whereabouts, Whereabouts::Worn { temporarily: true, .. }) {
            return Err(Refusal("a temporary attachment cannot be dropped".into()));
        }
        self.put_down(object);
        Ok(())
    }

    /// Takes an object from the ground into the avatar's inventory.
    pub fn take(&mut self, avatar: AvatarId, prim: PrimId) -> Result<(), Refusal> {
        let object = self.present_object(prim)?;
        if self[object].wearer().is_some() {
            return Err(Refusal("the object is being worn".into()));
        }
        self.stow(object);
        self.hand_over(object, avatar);
        Ok(())
    }

    /// Brings an object out of an inventory, by default to where it was.
    pub fn rez(&mut self, avatar: AvatarId, prim: PrimId, at: Option<Vec3>) -> Result<(), Refusal> {
        let object = self.existing_object(prim)?;
        if self[object].whereabouts != Whereabouts::Stowed {
            return Err(Refusal("the object is in the region already".into()));
        }
        self.admit_move(object, Tenant { owner: avatar, is_worn: false })?;
        let root = self[object].root();
        self[root].local.position = at.unwrap_or(self[root].local.position);
        self.unstow(object);
        self.hand_over(object, avatar);
        Ok(())
    }

    /// Freezes the object's scripts where they are.
    pub(crate) fn stow(&mut self, object: ObjectId) {
        self.unseat_all(object);
        self.stop_motion(object);
        self.agenda.cancel(self.objects[object].departure.take());
        let owner = self[object].owner;
        self[owner].attachments.retain(|&worn| worn != object);
        self[object].whereabouts = Whereabouts::Stowed;
        self.relocate(object);
        for prim in self[object].prims.clone() {
            self.things.remove(&self.prims[prim].key);
        }
        self.freeze_scripts(object, true);
    }

    pub(super) fn undress(&mut self, avatar: AvatarId) {
        for object in self[avatar].attachments.clone() {
            if let Whereabouts::Worn { temporarily: false, .. } = self[object].whereabouts {
                self[avatar].outfit.push(object);
            }
            self.detach(object);
        }
    }

    /// What a pool has no room for stays in the inventory, and is the reason for a refusal.
    pub(super) fn dress(&mut self, avatar: AvatarId) -> Result<(), Refusal> {
        let mut outcome = Ok(());
        for object in std::mem::take(&mut self[avatar].outfit) {
            if self.objects.get(object).is_some_and(|object| object.owner == avatar) {
                outcome =
                    outcome.and(self.admit_move(object, Tenant { owner: avatar, is_worn: true }));
                // What someone else wears by now stays where it is.
                _ = self.attach(avatar, object, 0, false);
            }
        }
        outcome
    }

    /// Raises an event in each script as soon as it has started.
    pub(super) fn greet(&mut self, object: ObjectId, raised: &Raised) {
        for script in self.scripts_in(object).collect::<Vec<_>>() {
            if self[script].enabled {
                self[script].life.arrival.push(raised.clone());
                self.book_turn(script);
            }
        }
    }

    fn attach(
        &mut self,
        avatar: AvatarId,
        object: ObjectId,
        point: i32,
        temporarily: bool,
    ) -> Result<(), Refusal> {
        let (last_point, last_place) =
            self[object].last_worn.unwrap_or((USUAL_POINT, Placement::default()));
        let point = if point == 0 { last_point } else { point };
        if !POINTS.contains(&point) {
            return Err(Refusal(format!("{point} is no attachment point")));
        }
        if let Some(wearer) = self[object].wearer() {
            return Err(Refusal(format!("{} wears it already", self[wearer].label())));
        }
        if self[avatar].attachments.len() >= MAX_ATTACHMENTS {
            return Err(Refusal(format!("an avatar wears {MAX_ATTACHMENTS} objects at most")));
        }
        self.admit_move(object, Tenant { owner: avatar, is_worn: true })?;
        self.unseat_all(object);
        self.stop_motion(object);
        self.set_temporary(object, false);
        if self[object].whereabouts == Whereabouts::Stowed {
            self.unstow(object);
        }
        let root = self[object].root();
        self[root].local = if point == last_point { last_place } else { Placement::default() };
        self[object].whereabouts = Whereabouts::Worn { point, temporarily };
        self.relocate(object);
        self[avatar].attachments.push(object);
        self.greet(object, &Raised::new(Event::ATTACH, values![self[avatar].key]));
        self.hand_over(object, avatar);
        Ok(())
    }

    fn detach(&mut self, object: ObjectId) {
        let task = match self[object].whereabouts {
            Whereabouts::Worn { temporarily: true, .. } => Task::Delete(object),
            _ => Task::Stow(object),
        };
        self.put_down(object);
        self[object].departure = Some(self.agenda.book(self.now.after(PARTING_TIME), task));
    }

    fn put_down(&mut self, object: ObjectId) {
        let (root, wearer) = (self[object].root(), self[object].owner);
        self[object].last_worn = Some((self[object].attachment_point(), self[root].local));
        self[root].local = self.root_placement(object);
        self[object].whereabouts = Whereabouts::Rezzed;
        self.relocate(object);
        self[wearer].attachments.retain(|&worn| worn != object);
        self.stop_motion(object);
        self.lapse(object, wearer, PERMISSION_TAKE_CONTROLS | PERMISSION_CONTROL_CAMERA);
        self.raise_in_object(object, &Raised::new(Event::ATTACH, values![Key::NULL]));
    }

    fn unstow(&mut self, object: ObjectId) {
        (self[object].whereabouts, self[object].rezzed_at) = (Whereabouts::Rezzed, self.now);
        self[object].prims.clone().into_iter().for_each(|prim| self.give_key(prim));
        self.relocate(object);
        self.freeze_scripts(object, false);
        self.announce_rez(object, 0);
    }

    /// A new owner clears every permission.
    pub(crate) fn hand_over(&mut self, object: ObjectId, owner: AvatarId) {
        let last = std::mem::replace(&mut self[object].owner, owner);
        if last == owner {
            return;
        }
        self[object].last_owner = self[last].key;
        self[object].masks = self[object].masks.handed_on();
        self[object].prims.clone().into_iter().for_each(|prim| self[prim].inventory.hand_on());
        for script in self.scripts_in(object).collect::<Vec<_>>() {
            self[script].life.grant = Grant::default();
            self.withdraw_question(script);
        }
        self.greet(object, &Raised::new(Event::CHANGED, values![CHANGED_OWNER]));
    }

    fn worn_object(&self, avatar: AvatarId, prim: PrimId) -> Result<ObjectId, Refusal> {
        let object = self.present_object(prim).ok().filter(|&it| self[it].wearer() == Some(avatar));
        object.ok_or_else(|| Refusal(format!("{} is not wearing it", self[avatar].label())))
    }
}

/// Only a temporary attachment can go onto someone who does not own it.
fn attach(call: &mut Call<'_>, point: i32, temporarily: bool) -> Attempt {
    let refusal = "Script trying to attach to agent but PERMISSION_ATTACH permission not set!";
    let avatar = call.granter(PERMISSION_ATTACH).ok_or(refusal)?;
    if avatar != call.owner() && !temporarily {
        return Err("Script trying to attach to someone other than owner!".into());
    }
    if call.region[avatar].present {
        call.region
            .admit_move(call.object, Tenant { owner: avatar, is_worn: true })
            .map_err(|it| format!("Unable to attach: {it}"))?;
        // For any other reason the simulator refuses silently.
        _ = call.region.attach(avatar, call.object, point, temporarily);
    }
    Ok(())
}

fn detach(call: &mut Call<'_>) -> Attempt {
    let refusal = "Script trying to detach from agent but PERMISSION_ATTACH permission not set!";
    if Some(call.granter(PERMISSION_ATTACH).ok_or(refusal)?) == call.object().wearer() {
        call.region.detach(call.object);
    }
    Ok(())
}

/// What is worn on the screen is private.
fn attached_list(call: &mut Call<'_>, avatar: Key) -> List {
    let Some(avatar) = call.avatar(avatar) else { return values!["NOT FOUND"] };
    let worn = avatar.attachments.iter().map(|&object| &call.region[object]);
    let visible = worn.filter(|object| !HUD_POINTS.contains(&object.attachment_point()));
    visible.map(|object| call.region[object.root()].key.into_value()).collect()
}

bindings! { call;
    llAttachToAvatar(point) => attach(call, point, false),
    llAttachToAvatarTemp(point) => attach(call, point, true),
    llDetachFromAvatar() => detach(call),
    llGetAttached() => call.object().attachment_point(),
    llGetAttachedList(avatar) => attached_list(call, avatar),
}
