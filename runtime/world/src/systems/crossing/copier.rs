//! Copies objects and avatars into another region: new ids, its clock, and the assets that they need.

use std::collections::{BTreeMap, HashMap};

use lslvm_animation::ActorId;

use super::Cargo;
use crate::agenda::{Task, Ticket};
use crate::avatar::{Avatar, Seat};
use crate::library::{Contact, Notecard};
use crate::object::{Object, Whereabouts};
use crate::playlist::{Animation, Motion};
use crate::region::{ObjectId, Thing};
use crate::script::{Life, Script};
use crate::time::Shift;
use crate::{Asset, AvatarId, Blueprint, BlueprintId, Item, PrimId, Region, ScriptId};

pub(super) struct Copied {
    /// In the cargo's order.
    pub objects: Vec<ObjectId>,
    pub avatars: Vec<AvatarId>,
    pub names: BTreeMap<String, PrimId>,
}

/// Each map is from an id in the old region to that in the new.
struct Copier<'a> {
    from: &'a Region,
    to: &'a mut Region,
    shift: Shift,
    travellers: HashMap<AvatarId, AvatarId>,
    objects: HashMap<ObjectId, ObjectId>,
    prims: HashMap<PrimId, PrimId>,
    scripts: HashMap<ScriptId, ScriptId>,
    actors: HashMap<ActorId, ActorId>,
    tickets: BTreeMap<Ticket, Ticket>,
    blueprints: HashMap<usize, BlueprintId>,
    /// Blueprints that have a number, and have yet to be copied.
    uncopied: Vec<BlueprintId>,
}

pub(super) fn copy(from: &Region, cargo: &Cargo, to: &mut Region) -> Copied {
    let (travellers, objects, prims, scripts, actors, tickets, blueprints, uncopied) =
        Default::default();
    let shift = Shift::between(from.now, to.now);
    let mut copier = Copier {
        from,
        to,
        shift,
        travellers,
        objects,
        prims,
        scripts,
        actors,
        tickets,
        blueprints,
        uncopied,
    };

    // Everything gets its id first, since the parts name each other.
    let avatars = cargo.avatars.iter().map(|&avatar| copier.place_avatar(avatar)).collect();
    let objects: Vec<_> = cargo.objects.iter().map(|&object| copier.place_object(object)).collect();
    copier.place_scripts();
    copier.copy_tasks();

    cargo.objects.iter().for_each(|&object| copier.finish_object(object));
    cargo.avatars.iter().for_each(|&avatar| copier.finish_avatar(avatar));
    while let Some(blueprint) = copier.uncopied.pop() {
        let mut copy = Blueprint::clone(from.blueprint(blueprint));
        copy.items_mut().for_each(|item| copier.adopt_item(item));
        copier.to.blueprints[copier.blueprints[&blueprint.0].0] = copy.into();
    }
    let names = from
        .names
        .iter()
        .filter_map(|(name, prim)| Some((name.clone(), *copier.prims.get(prim)?)))
        .collect();
    Copied { objects, avatars, names }
}

impl Copier<'_> {
    fn place_avatar(&mut self, old: AvatarId) -> AvatarId {
        let new = self.to.introduce(&self.from[old]);
        self.travellers.insert(old, new);
        self.actors.insert(self.from[old].actor, self.to[new].actor);
        new
    }

    fn place_object(&mut self, old: ObjectId) -> ObjectId {
        let new = self.to.add_object(self.from[old].clone());
        self.objects.insert(old, new);
        for &prim in &self.from[old].prims {
            self.prims.insert(prim, self.to.prims.insert(self.from[prim].clone()));
        }
        self.actors.extend(self.from[old].actor.map(|actor| (actor, self.to.add_actor(None))));
        new
    }

    /// They keep their order of turns.
    fn place_scripts(&mut self) {
        let mut all: Vec<_> =
            self.prims.keys().flat_map(|&prim| &self.from[prim].scripts).copied().collect();
        all.sort_by_key(|&script| (self.from[script].serial, script));
        for old in all {
            let script = &self.from[old];
            let (code, serial) =
                (self.to.add_code(&self.from[script.code]), self.to.next_script_serial());
            self.scripts.insert(
                old,
                self.to.scripts.insert(Script {
                    code,
                    serial,
                    prim: self.prims[&script.prim],
                    ..script.clone()
                }),
            );
        }
    }

    fn copy_tasks(&mut self) {
        for (ticket, task) in self.from.agenda.tasks() {
            let (Some(task), mut time) = (self.task(task), ticket.time) else { continue };
            self.shift.apply(&mut time);
            self.tickets.insert(ticket, self.to.agenda.book(time, task));
        }
    }

    /// `None` if it stays behind.
    fn task(&self, task: &Task) -> Option<Task> {
        Some(match task {
            Task::Run(_) | Task::TimeOut(_) => return None,
            Task::Answer(script, raised) => {
                Task::Answer(*self.scripts.get(script)?, raised.clone())
            }
            Task::AnswerPrim(prim, raised) => {
                Task::AnswerPrim(*self.prims.get(prim)?, raised.clone())
            }
            Task::Sweep(script) => Task::Sweep(*self.scripts.get(script)?),
            Task::CheckTargets(script) => Task::CheckTargets(*self.scripts.get(script)?),
            Task::Move(object) => Task::Move(*self.objects.get(object)?),
            Task::Contact(contact) => Task::Contact(Box::new(Contact {
                prim: *self.prims.get(&contact.prim)?,
                raised: contact.raised.clone(),
            })),
            Task::RepeatKeys(avatar) => Task::RepeatKeys(*self.travellers.get(avatar)?),
            Task::Post(prim, mail) => Task::Post(*self.prims.get(prim)?, mail.clone()),
            Task::EndAnimation(actor, key) => Task::EndAnimation(*self.actors.get(actor)?, *key),
            Task::Delete(object) => Task::Delete(*self.objects.get(object)?),
            Task::Stow(object) => Task::Stow(*self.objects.get(object)?),
        })
    }

    fn ticket(&self, old: Option<Ticket>) -> Option<Ticket> {
        self.tickets.get(&old?).copied()
    }

    /// Sitters and a wearer who stay behind are let go of.
    fn finish_object(&mut self, old: ObjectId) {
        let (new, original) = (self.objects[&old], &self.from[old]);
        let owner = self.to.introduce(&self.from[original.owner]);
        let mut object = Object {
            serial: self.to[new].serial,
            prims: original.prims.iter().map(|prim| self.prims[prim]).collect(),
            sitters: original
                .sitters
                .iter()
                .filter_map(|sitter| self.travellers.get(sitter))
                .copied()
                .collect(),
            owner,
            departure: self.ticket(original.departure),
            actor: original.actor.map(|actor| self.actors[&actor]),
            ..original.clone()
        };
        object
            .motion
            .iter_mut()
            .for_each(|motion| motion.next_step = self.ticket(motion.next_step));
        object
            .throttles
            .iter_mut()
            .flat_map(|it| [&mut it.chat, &mut it.errors, &mut it.http])
            .for_each(|it| it.shift(self.shift));
        if object.wearer().is_some() && !self.travellers.contains_key(&original.owner) {
            object.whereabouts = Whereabouts::Rezzed;
            self.to[object.root()].local = self.from.root_placement(old);
        }
        self.to[new] = object;
        original.prims.iter().for_each(|&prim| self.finish_prim(prim, new));
        original.actor.inspect(|&actor| self.finish_actor(actor));
        self.to.index(new);
    }

    /// It keeps its key, unless something here has it.
    fn finish_prim(&mut self, old: PrimId, object: ObjectId) {
        let new = self.prims[&old];
        let mut inventory = std::mem::take(&mut self.to[new].inventory);
        inventory.items_mut().for_each(|item| self.adopt_item(item));
        if self.to.things.contains_key(&self.to[new].key) {
            self.to[new].key = self.to.keys.fresh();
        }
        let prim = &mut self.to[new];
        (prim.object, prim.inventory) = (object, inventory);
        prim.scripts.iter_mut().for_each(|script| *script = self.scripts[script]);
        self.from[old].scripts.iter().for_each(|script| self.finish_script(self.scripts[script]));
    }

    /// Its URLs were the old region's, and are lost.
    fn finish_script(&mut self, id: ScriptId) {
        let (shift, mut life): (_, Life) = (self.shift, std::mem::take(&mut self.to[id].life));
        life.queue.shift(shift);
        life.timer.iter_mut().for_each(|timer| shift.apply(&mut timer.next_tick));
        life.clock_carried = life.clock_carried.after(self.from.now.since(life.clock_start));
        life.clock_start = self.to.now.after(life.clock_start.since(self.from.now));
        life.sensor = life.sensor.and_then(|mut sensor| {
            sensor.repeat.iter_mut().for_each(|repeat| shift.apply(&mut repeat.next_tick));
            sensor.next_sweep = self.ticket(Some(sensor.next_sweep))?;
            Some(sensor)
        });
        life.targets.next_check = self.ticket(life.targets.next_check);
        life.grant.avatar = life.grant.avatar.map(|avatar| self.to.introduce(&self.from[avatar]));
        life.urls.clear();
        self.to[id].life = life;
        shift.apply(&mut self.to[id].asleep_until);
    }

    fn finish_avatar(&mut self, old: AvatarId) {
        let (new, original) = (self.travellers[&old], &self.from[old]);
        let mut avatar = Avatar {
            abroad: None,
            actor: self.to[new].actor,
            seat: original
                .seat
                .and_then(|seat| Some(Seat { prim: *self.prims.get(&seat.prim)?, ..seat })),
            attachments: original.attachments.iter().map(|worn| self.objects[worn]).collect(),
            outfit: Vec::new(),
            ..original.clone()
        };
        let earned =
            self.to[new].abroad.map_or(0, |before| self.to[new].balance().saturating_sub(before));
        avatar.visitor.balance = avatar.balance().saturating_add(earned);
        avatar.overrides.values_mut().for_each(|animation| self.adopt_animation(animation));
        avatar
            .dialogs
            .iter_mut()
            .for_each(|it| it.root = self.prims.get(&it.root).copied().unwrap_or_default());
        avatar.questions.retain(|question| self.scripts.contains_key(&question.script));
        avatar
            .questions
            .iter_mut()
            .for_each(|question| question.script = self.scripts[&question.script]);
        self.to.things.insert(avatar.key, Thing::Avatar(new));
        self.to[new] = avatar;
        self.finish_actor(original.actor);
    }

    fn finish_actor(&mut self, old: ActorId) {
        let (new, mut entries) = (self.actors[&old], self.from.playlists[old].entries.clone());
        for entry in &mut entries {
            self.adopt_animation(&mut entry.animation);
            entry
                .cause
                .iter_mut()
                .for_each(|(_, prim)| *prim = self.prims.get(prim).copied().unwrap_or_default());
            entry.eased_in.iter_mut().for_each(|time| self.shift.apply(time));
            entry.end = self.ticket(entry.end);
        }
        self.to.playlists[new].entries = entries;
        self.to.crowd.take_over(
            new,
            (&self.from.crowd, old),
            self.shift.seconds(),
            &self.to.library,
        );
    }

    fn adopt_animation(&mut self, animation: &mut Animation) {
        if let Motion::Uploaded(Some(clip)) = &mut animation.motion {
            *clip = self.to.library.adopt(&self.from.library, *clip);
        }
    }

    fn adopt_item(&mut self, item: &mut Item) {
        match &mut item.asset {
            Asset::Script { code, .. } => *code = self.to.add_code(&self.from[*code]),
            Asset::Animation(Some(clip)) => {
                *clip = self.to.library.adopt(&self.from.library, *clip)
            }
            Asset::Object(blueprint) => {
                *blueprint = *self.blueprints.entry(blueprint.0).or_insert_with(|| {
                    self.uncopied.push(*blueprint);
                    self.to.reserve_blueprint()
                });
            }
            Asset::Notecard(_) => {
                let Some(Notecard { lines, .. }) = self.from.notecards.get(&item.key) else {
                    return;
                };
                // Regions with one seed give one key to different things.
                if self.to.notecards.get(&item.key).is_some_and(|other| other.lines != *lines) {
                    item.key = self.to.keys.fresh();
                }
                self.to.notecards.entry(item.key).or_insert_with(|| Notecard::new(lines.clone()));
            }
            Asset::Animation(None) | Asset::Sound | Asset::Texture | Asset::Landmark => {}
        }
    }
}
