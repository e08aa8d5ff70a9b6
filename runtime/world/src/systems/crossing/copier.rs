//! Copies a cargo into another region, with new ids, that region's clock, and the assets it needs.
//!
//! The parts name each other, so all of them get their ids first. Then each builds its own copy
//! through its `cross` method, for which the [`Copier`] is the [`Border`].

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, HashMap};

use lslvm_animation::{ActorId, ClipId};

use super::cargo::Cargo;
use super::twins::Sides;
use crate::model::assets::Notecard;
use crate::model::border::Border;
use crate::model::ids::{AvatarId, BlueprintId, CodeId, ObjectId, PrimId, ScriptId, Thing};
use crate::model::key::Key;
use crate::model::population::object::Object;
use crate::model::population::prim::Prim;
use crate::model::population::script::Script;
use crate::model::region::RegionState;
use crate::model::setup::Names;
use crate::model::ticket::Ticket;
use crate::model::time::ClockShift;
use crate::systems::{avatars, bodies, loading};

/// The result of a copy, in the ids of the new region.
pub(super) struct Copied {
    /// In the same order as the original.
    pub cargo: Cargo,
    prims: HashMap<PrimId, PrimId>,
    /// The originals that the copied blueprints name.
    originals: Vec<Key>,
}

impl Copied {
    /// Those of the old region's names whose prims have been copied.
    pub fn translate(&self, names: &Names) -> Names {
        names
            .iter()
            .filter_map(|(name, prim)| Some((name.clone(), *self.prims.get(prim)?)))
            .collect()
    }
}

pub(super) fn copy(from: &RegionState, cargo: &Cargo, to: &mut RegionState) -> Copied {
    let mut copied = copy_without_originals(from, cargo, to);
    let mut wanted = std::mem::take(&mut copied.originals);
    while let Some(key) = wanted.pop() {
        if let (Some(original), Entry::Vacant(place)) =
            (from.originals.get(&key), to.originals.entry(key))
        {
            let duplicate = place.insert(empty_like(original));
            wanted.extend(
                copy_without_originals(original, &Cargo::all_of(original), duplicate).originals,
            );
        }
    }
    copied
}

/// An empty region with the same clock.
pub(super) fn empty_like(region: &RegionState) -> RegionState {
    RegionState { now: region.now, ..RegionState::new(region.settings) }
}

fn copy_without_originals(from: &RegionState, cargo: &Cargo, to: &mut RegionState) -> Copied {
    with_copier(from, to, |mut copier| {
        let avatars = cargo.avatars.iter().map(|&avatar| copier.reserve_avatar(avatar)).collect();
        let objects = cargo.objects.iter().map(|&object| copier.reserve_object(object)).collect();
        copier.reserve_scripts();
        copier.copy_tasks();

        for &object in &cargo.objects {
            copier.copy_object(object);
        }
        for &avatar in &cargo.avatars {
            copier.copy_avatar(avatar);
        }
        copier.fill_blueprints();
        Copied {
            cargo: Cargo { objects, avatars },
            prims: copier.ids.prims,
            originals: copier.originals,
        }
    })
}

/// Copies a blueprint and those that it holds, without their originals.
pub(super) fn copy_blueprint(
    from: &RegionState,
    id: BlueprintId,
    to: &mut RegionState,
) -> BlueprintId {
    with_copier(from, to, |mut copier| {
        let copy = copier.blueprint(id);
        copier.fill_blueprints();
        copy
    })
}

fn with_copier<T>(
    from: &RegionState,
    to: &mut RegionState,
    work: impl FnOnce(Copier<'_>) -> T,
) -> T {
    let has_blueprints = !from.assets.blueprints.is_empty();
    let resident = if has_blueprints { to.assets.blueprints.clone() } else { Vec::new() };
    let sides = Sides { arriving: &from.assets.blueprints, resident: &resident };
    work(Copier {
        from,
        to,
        ids: NewIds::default(),
        sides: &sides,
        blueprints_to_copy: Vec::new(),
        originals: Vec::new(),
    })
}

struct Copier<'a> {
    from: &'a RegionState,
    to: &'a mut RegionState,
    ids: NewIds,
    /// The blueprints of the two regions, as they were before the copy began.
    sides: &'a Sides<'a>,
    /// The old and new ids of blueprints that are reserved and still empty. Blueprints can hold
    /// each other, so copying them on the spot might never end.
    blueprints_to_copy: Vec<(BlueprintId, BlueprintId)>,
    originals: Vec<Key>,
}

/// Each map takes an id in the old region to the id in the new one.
#[derive(Default)]
struct NewIds {
    travellers: HashMap<AvatarId, AvatarId>,
    objects: HashMap<ObjectId, ObjectId>,
    prims: HashMap<PrimId, PrimId>,
    scripts: HashMap<ScriptId, ScriptId>,
    actors: HashMap<ActorId, ActorId>,
    tickets: BTreeMap<Ticket, Ticket>,
    blueprints: HashMap<usize, BlueprintId>,
}

impl Copier<'_> {
    fn fill_blueprints(&mut self) {
        while let Some((old, new)) = self.blueprints_to_copy.pop() {
            self.to.assets.blueprints[new.0] = self.from.assets.blueprint(old).cross(self).into();
        }
    }

    fn reserve_avatar(&mut self, old: AvatarId) -> AvatarId {
        let new = self.resident(old);
        self.ids.travellers.insert(old, new);
        self.ids.actors.insert(self.from[old].actor, self.to[new].actor);
        new
    }

    fn reserve_object(&mut self, old: ObjectId) -> ObjectId {
        let new = self.to.population.add_object(Object::placeholder());
        self.ids.objects.insert(old, new);
        for &prim in &self.from[old].prims {
            self.ids.prims.insert(prim, self.to.population.prims.insert(Prim::default()));
        }
        if let Some(actor) = self.from[old].actor {
            self.ids.actors.insert(actor, self.to.animations.add_actor(None));
        }
        new
    }

    /// The scripts get their serial numbers oldest first, so that they keep their order of turns.
    fn reserve_scripts(&mut self) {
        let from = self.from;
        let mut scripts: Vec<_> =
            self.ids.prims.keys().flat_map(|&prim| &from[prim].scripts).copied().collect();
        scripts.sort_by_key(|&script| (from[script].serial, script));
        for old in scripts {
            let code = self.code(from[old].code);
            let serial = self.to.population.census.next_script_serial();
            self.ids
                .scripts
                .insert(old, self.to.population.scripts.insert(Script::blank(code, serial)));
        }
    }

    fn copy_tasks(&mut self) {
        for (ticket, task) in self.from.agenda.tasks() {
            if let Some(task) = task.cross(self) {
                let time = self.clock().apply(ticket.time);
                self.ids.tickets.insert(ticket, self.to.agenda.book(time, task));
            }
        }
    }

    fn copy_object(&mut self, old: ObjectId) {
        let (original, new) = (&self.from[old], self.ids.objects[&old]);
        self.to[new] = original.cross(self.to[new].serial, self);
        for &prim in &original.prims {
            self.copy_prim(prim, new);
        }
        // An attachment whose wearer stays behind stands where the wearer was.
        if original.wearer().is_some() && self.to[new].is_rezzed() {
            let root = Thing::Prim(self.to[new].root());
            self.to.population.set_placement(root, self.from.root_placement(old));
        }
        if let Some(actor) = original.actor {
            self.copy_actor(actor);
        }
        loading::activate_object(self.to, new);
    }

    /// A prim keeps its key, unless something in the new region has it.
    fn copy_prim(&mut self, old: PrimId, object: ObjectId) {
        let (from, new) = (self.from, self.ids.prims[&old]);
        let mut prim = from[old].cross(object, self);
        if self.to.thing(prim.key).is_some() {
            prim.key = self.to.keys.fresh();
        }
        self.to[new] = prim;
        for &old_script in &from[old].scripts {
            let script = self.ids.scripts[&old_script];
            self.to[script] = from[old_script].cross(new, self.to[script].serial, self);
        }
    }

    fn copy_avatar(&mut self, old: AvatarId) {
        let (original, new) = (&self.from[old], self.ids.travellers[&old]);
        let record = &self.to[new];
        let paid_while_away = record.paid_while_away();
        let mut avatar = original.cross(record.actor, self);
        avatar.visitor.balance = avatar.balance().saturating_add(paid_while_away);
        self.to.population.by_key.insert(avatar.key, Thing::Avatar(new));
        self.to.population.replace_avatar(new, avatar);
        bodies::activate_avatar(self.to, new);
        self.copy_actor(original.actor);
    }

    fn copy_actor(&mut self, old: ActorId) {
        let (from, new) = (&self.from.animations, self.ids.actors[&old]);
        let playlist = from.playlists[old].cross(self);
        let seconds_ahead = self.clock().seconds();
        let to = &mut self.to.animations;
        to.playlists[new] = playlist;
        to.crowd.take_over(new, (&from.crowd, old), seconds_ahead, &to.clips);
    }
}

impl Border for Copier<'_> {
    fn clock(&self) -> ClockShift {
        ClockShift { old_now: self.from.now, new_now: self.to.now }
    }

    fn object(&self, old: ObjectId) -> Option<ObjectId> {
        self.ids.objects.get(&old).copied()
    }

    fn prim(&self, old: PrimId) -> Option<PrimId> {
        self.ids.prims.get(&old).copied()
    }

    fn script(&self, old: ScriptId) -> Option<ScriptId> {
        self.ids.scripts.get(&old).copied()
    }

    fn actor(&self, old: ActorId) -> Option<ActorId> {
        self.ids.actors.get(&old).copied()
    }

    fn ticket(&self, old: Ticket) -> Option<Ticket> {
        self.ids.tickets.get(&old).copied()
    }

    fn traveller(&self, old: AvatarId) -> Option<AvatarId> {
        self.ids.travellers.get(&old).copied()
    }

    fn resident(&mut self, old: AvatarId) -> AvatarId {
        avatars::introduce(self.to, &self.from[old])
    }

    fn code(&mut self, old: CodeId) -> CodeId {
        self.to.assets.codes.add(&self.from[old])
    }

    fn clip(&mut self, old: ClipId) -> ClipId {
        self.to.animations.clips.adopt(&self.from.animations.clips, old)
    }

    fn blueprint(&mut self, old: BlueprintId) -> BlueprintId {
        if let Some(&known) = self.ids.blueprints.get(&old.0) {
            return known;
        }
        let new = self.sides.twin_of(old, self).unwrap_or_else(|| {
            let new = self.to.assets.reserve_blueprint();
            self.blueprints_to_copy.push((old, new));
            new
        });
        self.ids.blueprints.insert(old.0, new);
        new
    }

    fn original(&mut self, key: Key) -> Key {
        self.originals.push(key);
        key
    }

    fn notecard(&mut self, old: Key) -> Key {
        let Some(Notecard { lines, .. }) = self.from.assets.notecards.get(&old) else { return old };
        let notecards = &mut self.to.assets.notecards;
        // Two regions with the same seed give the same key to different things. Counting on from
        // it leads every copy of the notecard to the same other key.
        let mut key = old;
        while notecards.get(&key).is_some_and(|other| other.lines != *lines) {
            key = u128::from(key).wrapping_add(1).into();
        }
        notecards.entry(key).or_insert_with(|| Notecard::new(lines.clone()));
        key
    }
}
