//! Damage: offered to `on_damage`, applied, told to `final_damage` and written in the combat log.

use lslvm_compiler::builtins::Event;
use lslvm_compiler::builtins::constants::*;

use super::{detection, events, objects};
use crate::model::agenda::Task;
use crate::model::damage::Blow;
use crate::model::event::{Damage, Detected, RaisedEvent};
use crate::model::fuel::Work;
use crate::model::ids::{AvatarId, ObjectId, PrimId, ScriptId, Thing};
use crate::model::key::Key;
use crate::model::region::RegionState;
use crate::model::throttle::{Admission, Rate};
use crate::model::time::{FRAMES_PER_SECOND, WorldTime};
use crate::model::values::{item, values};

/// For each source and target.
pub(crate) const DAMAGE_RATE: Rate = Rate { times: 10, seconds: 30.0 };
const MOST_THROTTLES: usize = 4096;

const BLOWS_PER_EVENT: usize = 32;
/// A target that has this many blows waiting takes no more.
const MOST_WAITING: usize = 256;
/// How long damage waits for the handlers of `on_damage`.
const PATIENCE: WorldTime = WorldTime::frames(FRAMES_PER_SECOND);

/// `COMBAT_LOG_ID`.
const LOG_KEY: &str = "45e0fcfa-2268-4490-a51c-3e51bdfe80d1";

/// An avatar's, or a prim's `PRIM_HEALTH`.
pub(crate) fn health(region: &RegionState, thing: Thing) -> f32 {
    match thing {
        Thing::Avatar(avatar) => region[avatar].wound.health(region.now),
        Thing::Prim(prim) => item(&region[prim].parameters.get(PRIM_HEALTH, 0), 0),
    }
}

/// Has a prim's script deal damage. Returns `false` if it has done so too often.
pub(crate) fn inflict(
    region: &mut RegionState,
    source: PrimId,
    target: Thing,
    amount: f32,
    kind: i32,
) -> bool {
    let (object, target) = (region[source].object, whole(region, target));
    let is_own = matches!(target, Thing::Avatar(avatar)
        if region[object].wearer() == Some(avatar) || seat_of(region, avatar) == Some(object));
    let is_free = is_own || amount < 0.0 || region.land.owner == Some(region[object].owner);
    let pair = (region[region[object].root()].key, region.key_of(target));
    if !is_free && !passes_throttle(region, pair) {
        return false;
    }
    let target = if is_own { target } else { shielded(region, target) };
    let blow = blow_of(region, source, amount, kind);
    deal(region, target, Blow { is_adjustable: !is_own, ..blow });
    true
}

/// The amount and the type that an object deals when it hits, from its first prim that has any.
pub(crate) fn charge_of(region: &RegionState, object: ObjectId) -> Option<(f32, i32)> {
    let charges = region.prims_in(object).filter_map(|it| it.parameters.get_if_set(PRIM_DAMAGE, 0));
    charges.map(|values| (item(values, 0), item(values, 1))).find(|&(amount, _)| amount != 0.0)
}

/// An object with a charge deals it to an avatar that it touches, or to a physical object's sitters,
/// and dies. Returns whether `own` is spent so, and is to hear of no collision.
pub(crate) fn strike(region: &mut RegionState, own: Thing, other: Option<Thing>) -> bool {
    let (Thing::Prim(prim), Some(other)) = (own, other) else { return false };
    let object = region[prim].object;
    let is_alive = match other {
        Thing::Avatar(_) => true,
        Thing::Prim(other) => {
            region.object_of(other).has_status(STATUS_PHYSICS)
                && !region.object_of(other).sitters.is_empty()
        }
    };
    if !is_alive || region[object].has_status(STATUS_PHANTOM) {
        return false;
    }
    let Some((amount, kind)) = charge_of(region, object) else { return false };
    if !region[object].is_parting() {
        let blow = blow_of(region, region[object].root(), amount, kind);
        deal(region, shielded(region, whole(region, other)), blow);
        objects::destroy(region, object, region.now);
    }
    true
}

/// The damage that a script's event describes. Until it is applied, other scripts' changes show.
pub(crate) fn detected(region: &mut RegionState, script: ScriptId, index: usize) -> Option<Damage> {
    let told = **region[script].run_state.detected.get(index)?.damage.as_ref()?;
    Some(pending(region, script, index).map_or(told, |damage| *damage))
}

/// The same, if it has yet to be applied.
pub(crate) fn pending(
    region: &mut RegionState,
    script: ScriptId,
    index: usize,
) -> Option<&mut Damage> {
    let serial = region[script].run_state.detected.get(index)?.damage.as_ref()?.serial;
    let target = region.key_of(whole(region, Thing::Prim(region[script].prim)));
    let offered = &mut region.combat.volleys.get_mut(&target)?.offered;
    offered.iter_mut().map(|blow| &mut blow.damage).find(|damage| damage.serial == serial)
}

/// Applies the blows that a target's scripts have finished with, and offers them the next.
pub(crate) fn advance(region: &mut RegionState, key: Key) {
    let (Some(mut volley), Some(target)) = (region.combat.volleys.remove(&key), region.thing(key))
    else {
        return;
    };
    let scripts = scripts_of(region, target);
    let is_adjusting = |region: &RegionState| {
        scripts.iter().map(|&script| &region[script]).any(|script| {
            let run_state = &script.run_state;
            script.is_running()
                && (run_state.handling == Some(Event::ON_DAMAGE)
                    || run_state.queue.holds(Event::ON_DAMAGE))
        })
    };
    if volley.offered.is_empty() {
        let count = volley.waiting.len().min(BLOWS_PER_EVENT);
        volley.offered = volley.waiting.drain(..count).collect();
        volley.deadline = region.now.after(PATIENCE);
        let adjustable = volley.offered.iter().filter(|blow| blow.is_adjustable);
        tell(region, &scripts, Event::ON_DAMAGE, adjustable);
    }
    if region.now >= volley.deadline || !is_adjusting(region) {
        let blows = std::mem::take(&mut volley.offered);
        tell(region, &scripts, Event::FINAL_DAMAGE, blows.iter());
        blows.iter().for_each(|blow| apply(region, target, &scripts, blow));
    }
    if !volley.offered.is_empty() || !volley.waiting.is_empty() {
        region.combat.volleys.insert(key, volley);
        region.agenda.book(region.next_frame(), Task::Damage(key));
    }
}

fn blow_of(region: &RegionState, source: PrimId, amount: f32, kind: i32) -> Blow {
    Blow {
        source: detection::detect(region, Thing::Prim(source), source),
        damage: Damage { serial: 0, amount, original: amount, kind },
        is_adjustable: true,
    }
}

fn deal(region: &mut RegionState, target: Thing, mut blow: Blow) {
    // Nobody is there to pay when the events are raised.
    let listeners = region.listeners.on(COMBAT_CHANNEL).map_or(0, |scripts| scripts.len());
    region.meter.charge(Work::Making(1 + listeners + scripts_of(region, target).len()));
    let owner = region.resident_with(blow.source.owner);
    blow.source.same_group =
        owner.is_some_and(|owner| region[owner].group == region.owner_of(target).group);
    region.combat.count = region.combat.count.wrapping_add(1);
    blow.damage.serial = region.combat.count;
    let key = region.key_of(target);
    if !region.combat.volleys.contains_key(&key) {
        region.agenda.book(region.next_frame(), Task::Damage(key));
    }
    let waiting = &mut region.combat.volleys.entry(key).or_default().waiting;
    if waiting.len() < MOST_WAITING {
        waiting.push(blow);
    }
}

fn tell<'a>(
    region: &mut RegionState,
    scripts: &[ScriptId],
    event: Event,
    blows: impl Iterator<Item = &'a Blow>,
) {
    let detect = |blow: &Blow| Detected { damage: Some(blow.damage.into()), ..blow.source.clone() };
    let raised = RaisedEvent::detection(event, blows.map(detect).collect());
    if !raised.detected.is_empty() {
        scripts.iter().for_each(|&script| events::queue(region, script, &raised, region.now));
    }
}

/// An avatar loses health. An object loses none, but shares the blow among its sitters.
fn apply(region: &mut RegionState, target: Thing, scripts: &[ScriptId], blow: &Blow) {
    let (now, amount) = (region.now, blow.damage.amount);
    match target {
        Thing::Avatar(avatar) => {
            log(region, "DAMAGE", target, blow);
            if region[avatar].wound.deepen(amount, now) {
                let raised = RaisedEvent::bare(Event::ON_DEATH);
                scripts.iter().for_each(|&script| events::queue(region, script, &raised, now));
                log(region, "DEATH", target, blow);
            }
        }
        Thing::Prim(prim) => {
            log(region, "OBJECT_DAMAGE", target, blow);
            let mut sitters = region.object_of(prim).sitters.clone();
            sitters.retain(|&sitter| amount != 0.0 && is_exposed(region, sitter));
            let share = amount / sitters.len() as f32;
            let damage = Damage { amount: share, original: share, ..blow.damage };
            for sitter in sitters {
                deal(region, Thing::Avatar(sitter), Blow { damage, ..blow.clone() });
            }
        }
    }
}

/// Says a JSON array of one entry on `COMBAT_CHANNEL`, to the whole region.
fn log(region: &mut RegionState, event: &str, target: Thing, Blow { source, damage, .. }: &Blow) {
    let Some(listeners) = region.listeners.on(COMBAT_CHANNEL) else { return };
    let (Detected { key, owner, rezzer, .. }, Damage { amount, original, kind, .. }) =
        (source, damage);
    let (from, to) = (source.placement.position.to_array(), region.position_of(target).to_array());
    let target = region.key_of(target);
    let text = format!(
        "[{{\"event\":\"{event}\",\"damage\":{amount},\"initial\":{original},\"type\":{kind},\
         \"source\":\"{key}\",\"owner\":\"{owner}\",\"rezzer\":\"{rezzer}\",\"target\":\"{target}\",\
         \"source_pos\":{from:?},\"target_pos\":{to:?}}}]"
    );
    let speaker = Key::parse(LOG_KEY);
    let hearers = Vec::from_iter(listeners.iter().copied().filter(|&script| {
        let mut listens = region.walk(&region[script].run_state.listens);
        listens.any(|listen| listen.hears(COMBAT_CHANNEL, "", speaker, &text))
    }));
    let raised = RaisedEvent::new(Event::LISTEN, values![COMBAT_CHANNEL, "", speaker, text]);
    hearers.into_iter().for_each(|script| events::queue(region, script, &raised, region.now));
}

fn passes_throttle(region: &mut RegionState, pair: (Key, Key)) -> bool {
    let (now, throttles) = (region.now, &mut region.combat.throttles);
    if !throttles.contains_key(&pair) {
        region.meter.charge(Work::Visits(throttles.len()));
        throttles.retain(|_, throttle| !throttle.is_idle(DAMAGE_RATE, now));
        if throttles.len() >= MOST_THROTTLES {
            return false;
        }
    }
    throttles.entry(pair).or_default().attempt(DAMAGE_RATE, now) == Admission::Allowed
}

/// Those of an object, or of an avatar's attachments.
fn scripts_of(region: &RegionState, thing: Thing) -> Vec<ScriptId> {
    let objects = match thing {
        Thing::Prim(prim) => std::slice::from_ref(&region[prim].object),
        Thing::Avatar(avatar) => &region[avatar].attachments,
    };
    objects.iter().flat_map(|&object| region.scripts_in(object)).collect()
}

/// The root of a prim's object, or its wearer.
fn whole(region: &RegionState, thing: Thing) -> Thing {
    let Thing::Prim(prim) = thing else { return thing };
    let object = region.object_of(prim);
    object.wearer().map_or(Thing::Prim(object.root()), Thing::Avatar)
}

/// A seat takes what is aimed at its sitter.
fn shielded(region: &RegionState, thing: Thing) -> Thing {
    let Thing::Avatar(avatar) = thing else { return thing };
    seat_of(region, avatar).map_or(thing, |seat| Thing::Prim(region[seat].root()))
}

fn seat_of(region: &RegionState, avatar: AvatarId) -> Option<ObjectId> {
    region[avatar].seat_prim().map(|prim| region[prim].object)
}

fn is_exposed(region: &RegionState, sitter: AvatarId) -> bool {
    let seat = region[sitter].seat_prim();
    let flags = seat.and_then(|seat| region[seat].parameters.get_if_set(PRIM_SIT_FLAGS, 0));
    flags.is_none_or(|flags| item::<i32>(flags, 0) & SIT_FLAG_NO_DAMAGE == 0)
}
