//! Making and deleting objects, prims, items and scripts, within what a region can hold.

use std::collections::BTreeMap;
use std::sync::Arc;

use lslvm_compiler::builtins::constants::CHANGED_INVENTORY;
use lslvm_vm::Instance;
use serde::{Deserialize, Serialize};

use crate::library::Notecard;
use crate::object::Object;
use crate::prim::Prim;
use crate::region::{ObjectId, Thing};
use crate::script::{Handled, Life, Script};
use crate::throttle::Throttle;
use crate::{
    Asset, AvatarId, Blueprint, BlueprintId, CodeId, HappeningKind, Item, Key, MemoryReport,
    Placement, PrimId, PrimPlan, Refusal, Region, ScriptCode, ScriptId,
};

/// Scripts cannot take the region past these. They bound the memory of the process.
pub(crate) const MAX_PRIMS: usize = 15_000;
const MAX_SCRIPTS: usize = 10_000;
const MAX_ITEMS: usize = 200_000;

/// A scene or a host can go further, up to this.
const MAX_PLACED_PRIMS: usize = 250_000;

/// So many scripts that have gone are still in the memory report.
const REMEMBERED_SCRIPTS: usize = 1000;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Census {
    #[serde(skip)]
    pub items: usize,
    objects_made: u64,
    scripts_made: u32,
    /// Whether the last request for room was refused.
    full: bool,
    pub departed: Vec<MemoryReport>,
    /// By [`Object::family`].
    pub rezzes: BTreeMap<Key, Throttle>,
}

impl Region {
    /// A number for a blueprint, which [`Region::define_blueprint`] then fills in.
    pub fn reserve_blueprint(&mut self) -> BlueprintId {
        self.blueprints.push(Arc::default());
        BlueprintId(self.blueprints.len() - 1)
    }

    pub fn define_blueprint(&mut self, id: BlueprintId, mut blueprint: Blueprint) {
        blueprint.items_mut().for_each(|item| self.upload(item));
        self.blueprints[id.0] = blueprint.into();
    }

    /// The region keeps a copy of its own, so that no count of references is shared between threads.
    pub fn add_code(&mut self, code: &ScriptCode) -> CodeId {
        let identity = (Arc::as_ptr(&code.backend).addr(), code.memory_limit, code.file.clone());
        *self.code_ids.entry(identity).or_insert_with(|| {
            self.codes.push(Arc::new(ScriptCode {
                backend: code.backend.clone(),
                memory_limit: code.memory_limit,
                file: (*code.file).into(),
            }));
            CodeId(self.codes.len() as u32 - 1)
        })
    }

    /// Puts an item in a prim, as its owner would. The prim must not have died.
    pub fn put_item(&mut self, prim: PrimId, mut item: Item) {
        self.upload(&mut item);
        self.prim_changed(prim, CHANGED_INVENTORY);
        self.add_item(prim, item);
    }

    pub fn blueprint(&self, id: BlueprintId) -> &Blueprint {
        &self.blueprints[id.0]
    }

    /// Whether so many more prims may be put there from outside.
    pub fn require_room(&self, prims: usize) -> Result<(), Refusal> {
        let fits = self.prims.len() + prims <= MAX_PLACED_PRIMS;
        fits.then_some(()).ok_or_else(|| {
            Refusal(format!("the region is full: it holds {MAX_PLACED_PRIMS} prims at most"))
        })
    }

    /// Puts an object in the region, with its scripts as if just saved. Gives its root.
    pub fn place(
        &mut self,
        blueprint: BlueprintId,
        label: &str,
        owner: AvatarId,
        placement: Placement,
    ) -> PrimId {
        self.place_plan(&self.blueprints[blueprint.0].clone(), label, owner, placement)
    }

    /// The same for one prim that holds nothing.
    pub fn place_prim(&mut self, name: &str, owner: AvatarId, placement: Placement) -> PrimId {
        self.place_plan(&Blueprint::default(), name, owner, placement)
    }

    /// The same for one prim, at the centre of the region, that holds one script.
    pub fn place_script(&mut self, name: &str, code: Arc<ScriptCode>, owner: AvatarId) -> PrimId {
        let mut blueprint = Blueprint::of_script(name, self.add_code(&code));
        blueprint.items_mut().for_each(|item| self.upload(item));
        self.place_plan(&blueprint, name, owner, blueprint.root.placement)
    }

    fn place_plan(
        &mut self,
        plan: &Blueprint,
        label: &str,
        owner: AvatarId,
        placement: Placement,
    ) -> PrimId {
        let object = self.build(plan, label.into(), owner, placement);
        let root = self[object].root();
        self[object].family = self[root].key;
        root
    }

    fn upload(&mut self, item: &mut Item) {
        item.key = self.keys.fresh();
        if let Asset::Notecard(lines) = &item.asset {
            self.notecards.insert(item.key, Notecard::new(lines.clone()));
        }
    }

    pub(crate) fn add_object(&mut self, object: Object) -> ObjectId {
        self.census.objects_made = self.census.objects_made.wrapping_add(1);
        self.objects.insert(Object { serial: self.census.objects_made, ..object })
    }

    pub(crate) fn next_script_serial(&mut self) -> u32 {
        let serial = self.census.scripts_made;
        self.census.scripts_made = serial.wrapping_add(1);
        serial
    }

    pub(crate) fn build(
        &mut self,
        blueprint: &Blueprint,
        label: Arc<str>,
        owner: AvatarId,
        placement: Placement,
    ) -> ObjectId {
        let object = Object::new(owner, self[owner].key, blueprint.masks, self.now);
        let object = self.add_object(Object { is_animesh: !blueprint.is_rigid, ..object });
        self[object].prims.reserve_exact(1 + blueprint.children.len());
        blueprint.prims().for_each(|plan| self.add_prim(object, plan, &label));
        let root = self[object].root();
        self[root].local = placement;
        self.relocate(object);
        object
    }

    /// Whether `script` may add so much. The first of a run of refusals is reported.
    pub(crate) fn has_room<'a>(
        &mut self,
        script: ScriptId,
        prims: usize,
        items: impl Iterator<Item = &'a Item>,
    ) -> bool {
        let (mut scripts, mut all) = (self.scripts.len(), self.census.items);
        for item in items {
            scripts += usize::from(matches!(item.asset, Asset::Script { .. }));
            all += 1;
        }
        let wanted = [
            (self.prims.len() + prims, self.prims.len(), MAX_PRIMS, "prims"),
            (scripts, self.scripts.len(), MAX_SCRIPTS, "scripts"),
            (all, self.census.items, MAX_ITEMS, "inventory items"),
        ];
        let excess = wanted.into_iter().find(|&(after, now, most, _)| after > most.max(now));
        let was_full = std::mem::replace(&mut self.census.full, excess.is_some());
        if let Some((.., most, what)) = excess.filter(|_| !was_full) {
            let text = format!("the region is full: it holds {most} {what} at most");
            self.report(script, HappeningKind::Throttled { text });
        }
        excess.is_none()
    }

    /// Gives the script that the item has become, if it is one.
    pub(crate) fn add_item(&mut self, prim: PrimId, item: Item) -> Option<ScriptId> {
        self.census.items += 1;
        let item = self.prims[prim].inventory.add(Item { acquired: self.now, ..item });
        let Asset::Script { code, running } = item.asset.clone() else { return None };
        let name = item.name.clone();
        Some(self.add_script(prim, name, code, running))
    }

    pub(crate) fn remove_item(&mut self, prim: PrimId, name: &str) {
        if let Some(script) = self.script_named(prim, name) {
            self[prim].scripts.retain(|&other| other != script);
            // The scheduler deletes the one that is running.
            if self[script].instance.is_some() {
                self.delete_script(script);
            }
        }
        self.census.items -= usize::from(self[prim].inventory.remove(name).is_some());
    }

    pub(crate) fn script_named(&self, prim: PrimId, name: &str) -> Option<ScriptId> {
        self[prim].scripts.iter().copied().find(|&script| *self[script].name == *name)
    }

    pub(crate) fn delete_script(&mut self, id: ScriptId) {
        if self.census.departed.len() < REMEMBERED_SCRIPTS {
            self.census.departed.extend(self.memory_report(id));
        }
        self.end_life(id);
        self.agenda.cancel(self.scripts.remove(id).and_then(|script| script.turn));
    }

    /// Not while one of its scripts runs: that books a task for it.
    pub(crate) fn delete_object(&mut self, id: ObjectId) {
        let Some(owner) = self.objects.get(id).map(|object| object.owner) else { return };
        self.unseat_all(id);
        self.stop_motion(id);
        self[owner].attachments.retain(|&worn| worn != id);
        for script in self.scripts_in(id).collect::<Vec<_>>() {
            self.delete_script(script);
        }
        let object = self.objects.remove(id).expect("it was there above");
        self.relocate(id);
        self.agenda.cancel(object.departure);
        object.actor.inspect(|&actor| self.remove_actor(actor));
        for prim in object.prims.into_iter().filter_map(|prim| self.prims.remove(prim)) {
            self.things.remove(&prim.key);
            self.census.items -= prim.inventory.len();
        }
    }

    /// A prim gets a new key each time that it comes into the region.
    pub(crate) fn give_key(&mut self, prim: PrimId) {
        let key = self.keys.fresh();
        self[prim].key = key;
        self.things.insert(key, Thing::Prim(prim));
    }

    fn add_prim(&mut self, object: ObjectId, plan: &PrimPlan, label: &Arc<str>) {
        let mut prim =
            Prim { object, label: label.clone(), local: plan.placement, ..Prim::default() };
        prim.rename(plan.name.as_deref().unwrap_or(label));
        prim.describe(&plan.description);
        prim.resize(plan.size);
        prim.inventory.reserve(plan.items.len());
        let prim = self.prims.insert(prim);
        self[object].prims.push(prim);
        self.give_key(prim);
        plan.items.iter().for_each(|item| _ = self.add_item(prim, item.clone()));
    }

    fn add_script(
        &mut self,
        prim: PrimId,
        name: Arc<str>,
        code: CodeId,
        enabled: bool,
    ) -> ScriptId {
        // An odd multiplier spreads neighbouring scripts' seeds far apart.
        const SEED_STEP: u64 = 0x9E37_79B9_7F4A_7C15;
        let serial = self.next_script_serial();
        let seed = self.settings.seed.wrapping_add(SEED_STEP.wrapping_mul(serial.into()));
        let ScriptCode { ref backend, memory_limit, .. } = self[code];
        let instance = Instance::new(backend.program().clone(), memory_limit, seed)
            .expect("a `ScriptCode` fits its limit");
        let id = self.scripts.insert(Script {
            prim,
            name,
            serial,
            handled: Handled::by(&instance),
            instance: Some(Box::new(instance)),
            memory_limit,
            code,
            enabled,
            faulted: false,
            frozen: false,
            turn: None,
            asleep_until: self.now,
            reported_unsimulated: Vec::new(),
            life: Life { clock_start: self.now, ..Life::default() },
        });
        self[prim].scripts.reserve_exact(1);
        self[prim].scripts.push(id);
        self.book_turn(id);
        id
    }
}
