//! Objects that scripts bring into the region, and take out of it.

use super::prelude::*;
use crate::Asset;
use crate::space::is_in_region;
use crate::throttle::{Passage, Rate};

/// How far past its own corner a prim can rez.
const REACH: f32 = 10.0;
const TEMPORARY_LIFE: WorldTime = WorldTime::frames(60 * 45);
const START_STRING_BYTES: usize = 1024;

/// Second Life's "grey goo fence", for an object and all that descends from it.
const REZ_RATE: Rate = Rate { times: 240, seconds: 6.0 };

#[derive(Default)]
struct Order<'a> {
    placement: Placement,
    /// Whether the position is the root's, and not the middle of all the prims.
    at_root: bool,
    parameter: i32,
    start_string: &'a str,
    /// `REZ_FLAG_*`.
    flags: i32,
}

impl Region {
    /// The roots of the objects that scripts have rezzed from an item of this name, oldest first.
    pub fn rezzed_from(&self, item: &str) -> Vec<PrimId> {
        let objects = self.objects.values().filter(|object| !object.rezzer.is_null());
        let mut found: Vec<_> = objects.filter(|it| *self[it.root()].label == *item).collect();
        found.sort_by_key(|object| (object.rezzed_at, object.serial));
        found.into_iter().map(|object| object.root()).collect()
    }

    /// Changes what happenings call the object that `prim` is in.
    pub fn relabel(&mut self, prim: PrimId, label: &str) {
        self.object_of(prim)
            .prims
            .clone()
            .into_iter()
            .for_each(|prim| self[prim].label = label.into());
    }

    pub(super) fn announce_rez(&mut self, object: ObjectId, parameter: i32) {
        for script in self.scripts_in(object).collect::<Vec<_>>() {
            let life = &mut self[script].life;
            life.start_parameter = parameter;
            // What was waiting for this, such as a change of owner, comes after it.
            let later = std::mem::take(&mut life.arrival);
            if self[script].enabled {
                let on_rez = Raised::new(Event::ON_REZ, values![parameter]);
                self[script].life.arrival = [on_rez].into_iter().chain(later).collect();
                self.book_turn(script);
            }
        }
    }

    /// A temporary object dies after a minute. This also calls off any other departure.
    pub(crate) fn set_temporary(&mut self, id: ObjectId, temporary: bool) {
        let object = &mut self.objects[id];
        self.agenda.cancel(object.departure.take());
        object.temporary = temporary;
        let end = self.now.after(TEMPORARY_LIFE);
        object.departure = temporary.then(|| self.agenda.book(end, Task::Delete(id)));
    }
}

fn rez(call: &mut Call<'_>, name: &str, order: Order<'_>) -> Attempt<Option<Key>> {
    let item = call.prim().inventory.get(name).ok_or_else(|| Complaint::missing("object", name))?;
    let (Asset::Object(id), masks) = (item.asset.clone(), item.masks) else { return Ok(None) };
    let (blueprint, mut placement) = (call.region.blueprints[id.0].clone(), order.placement);
    let reach = REACH + call.prim().size.length() / 2.0;
    let items = blueprint.prims().flat_map(|prim| &prim.items);
    if placement.position.distance(call.placement().position) > reach
        || !is_in_region(placement.position)
        || !passes_fence(call)
        || !call.region.has_room(call.script, blueprint.prims().count(), items)
    {
        return Ok(None);
    }
    call.region
        .admit(id, call.owner(), false)
        .map_err(|it| format!("Unable to rez '{name}': {it}"))?;
    if !order.at_root {
        let offsets = blueprint.children.iter().map(|child| child.placement.position);
        let middle = offsets.sum::<Vec3>() / blueprint.prims().count() as f32;
        placement.position -= placement.rotation * middle;
    }
    let (rezzer, family) = (call.prim().key, call.object().family);
    let child = call.region.build(&blueprint, name.into(), call.owner(), placement);
    let region = &mut *call.region;
    let object = &mut region[child];
    (object.rezzer, object.family, object.masks) = (rezzer, family, masks);
    object.start_string = cut(order.start_string, START_STRING_BYTES).into();
    object.status |= if order.flags & REZ_FLAG_PHYSICAL != 0 { STATUS_PHYSICS } else { 0 };
    object.status |= if order.flags & REZ_FLAG_PHANTOM != 0 { STATUS_PHANTOM } else { 0 };
    region.set_temporary(child, order.flags & REZ_FLAG_TEMP != 0);
    // Starting a frame later keeps a chain of rezzes from holding up the clock.
    for script in region.scripts_in(child).collect::<Vec<_>>() {
        region[script].asleep_until = region.next_frame();
    }
    region.announce_rez(child, order.parameter);
    let key = region[region[child].root()].key;
    if !masks.allow(PERM_COPY) {
        region.remove_item(call.prim, name);
    }
    call.report(HappeningKind::Rez { name: name.into() });
    call.answer(Event::OBJECT_REZ, values![key]);
    Ok(Some(key))
}

fn passes_fence(call: &mut Call<'_>) -> bool {
    let (family, now) = (call.object().family, call.region.now);
    let passage = call.region.census.rezzes.entry(family).or_default().attempt(REZ_RATE, now);
    if passage == Passage::JustShut {
        let Rate { times, seconds } = REZ_RATE;
        let text = format!("grey goo fence: rezzing stops while it exceeds {times} in {seconds} s");
        call.report(HappeningKind::Throttled { text });
    }
    passage == Passage::Allowed
}

fn order(position: Vec3, rotation: Quat, parameter: i32, at_root: bool) -> Order<'static> {
    Order { placement: Placement { position, rotation }, at_root, parameter, ..Order::default() }
}

fn rez_with_params(call: &mut Call<'_>, name: &str, mut rules: &[Value]) -> Attempt<Option<Key>> {
    let here = call.placement();
    let mut order = Order { placement: Placement::at(here.position), ..Order::default() };
    let mut number = 0;
    while let [code, rest @ ..] = rules {
        number += 1;
        let code = i32::from_value(code).unwrap_or(-1);
        let relative_to = if item(rest, 1) { here } else { Placement::default() };
        match code {
            REZ_PARAM => order.parameter = item(rest, 0),
            REZ_PARAM_STRING => order.start_string = item(rest, 0),
            REZ_FLAGS => order.flags = item(rest, 0),
            REZ_ROT => order.placement.rotation = relative_to.rotation * item::<Quat>(rest, 0),
            REZ_POS => {
                order.placement.position = relative_to.carry(Placement::at(item(rest, 0))).position;
                order.at_root = item(rest, 2);
            }
            _ => {}
        }
        let width = match code {
            REZ_PARAM | REZ_PARAM_STRING | REZ_FLAGS => 1,
            REZ_DAMAGE | REZ_DAMAGE_TYPE | REZ_LOCK_AXES => 1,
            REZ_ROT | REZ_ACCEL | REZ_SOUND_COLLIDE => 2,
            REZ_POS | REZ_VEL | REZ_SOUND => 3,
            REZ_OMEGA => 4,
            _ => Err(format!("Error running rule #{number}: unknown rule id {code}."))?,
        };
        rules = rest.get(width..).unwrap_or_default();
    }
    rez(call, name, order)
}

fn remove(call: &mut Call<'_>, object: ObjectId) {
    let name = call.region[call.region[object].root()].label.to_string();
    call.report(HappeningKind::Die { name });
    call.region.agenda.book(call.region.now, Task::Delete(object));
}

/// It does nothing to an attachment.
fn die(call: &mut Call<'_>) -> Reply {
    if call.object().wearer().is_some() {
        return Reply::Nothing;
    }
    remove(call, call.object);
    Reply::Reset
}

/// Only what the prim has rezzed.
fn derez(call: &mut Call<'_>, key: Key, how: i32) -> Option<bool> {
    let (prim, own_key) = (call.region.prim_with(key)?, call.prim().key);
    let object = call.region[prim].object;
    if call.region[object].rezzer != own_key || call.region[object].wearer().is_some() {
        return None;
    }
    match how {
        DEREZ_DIE | DEREZ_TO_INVENTORY => {
            call.region[object].rezzer = Key::NULL;
            remove(call, object);
        }
        DEREZ_MAKE_TEMP => call.region.set_temporary(object, true),
        _ => return None,
    }
    Some(true)
}

bindings! { call;
    llRezObject(name, position, _: Vec3, rotation, parameter) =>
        rez(call, name, order(position, rotation, parameter, false)),
    llRezAtRoot(name, position, _: Vec3, rotation, parameter) =>
        rez(call, name, order(position, rotation, parameter, true)),
    llRezObjectWithParams(name, rules: List) => rez_with_params(call, name, &rules),
    llGetStartParameter() => call.life().start_parameter,
    llGetStartString() => call.object().start_string.clone(),
    llDie() => die(call),
    llDerezObject(key, how) => derez(call, key, how),
}
