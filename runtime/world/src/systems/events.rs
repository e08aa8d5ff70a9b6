//! Raising events: putting them in scripts' queues, and booking the turns that handle them.

use std::hash::BuildHasher;

use lslvm_compiler::Value;
use lslvm_compiler::builtins::Event;
use rustc_hash::FxBuildHasher;

use crate::model::agenda::Task;
use crate::model::event::RaisedEvent;
use crate::model::fuel::Work;
use crate::model::ids::{ObjectId, PrimId, ScriptId};
use crate::model::refusal::Refusal;
use crate::model::region::RegionState;
use crate::model::time::WorldTime;
use crate::model::values::{text_length, values};

/// Queues an event for the next frame, if the script is there to handle it.
pub(crate) fn raise(region: &mut RegionState, script: ScriptId, raised: &RaisedEvent) {
    queue(region, script, raised, region.next_frame());
}

pub(crate) fn raise_in_prim(region: &mut RegionState, prim: PrimId, raised: &RaisedEvent) {
    queue_in_prim(region, prim, raised, region.next_frame());
}

pub(crate) fn raise_in_object(region: &mut RegionState, object: ObjectId, raised: &RaisedEvent) {
    region.meter.charge(Work::Visits(region[object].prims.len()));
    for index in 0..region[object].prims.len() {
        raise_in_prim(region, region[object].prims[index], raised);
    }
}

/// Raises an event at once in the script that caused it, and a frame later in the rest of its object.
pub(crate) fn raise_from(region: &mut RegionState, cause: ScriptId, raised: &RaisedEvent) {
    for script in region.scripts_in(region[region[cause].prim].object).collect::<Vec<_>>() {
        let due = if script == cause { region.now } else { region.next_frame() };
        queue(region, script, raised, due);
    }
}

/// Answers a script's request in the next frame. The event is queued only then, so it is not lost
/// to a change of state that follows the request.
pub(crate) fn answer_script(region: &mut RegionState, script: ScriptId, raised: RaisedEvent) {
    region.agenda.book(region.next_frame(), Task::Answer(script, raised));
}

/// Answers a request in every script of a prim, once `delay` has passed.
pub(crate) fn answer_prim(
    region: &mut RegionState,
    prim: PrimId,
    raised: RaisedEvent,
    delay: WorldTime,
) {
    // Nobody is there to pay when the answer is queued.
    let scripts = region.population.prims.get(prim).map_or(0, |prim| prim.scripts.len());
    region.meter.charge(Work::Values(2 * scripts));
    region.agenda.book(region.now.after(delay), Task::AnswerPrim(prim, raised));
}

/// Raises `changed` in a prim, with `CHANGED_*` bits. It takes a frame more than other events.
pub(crate) fn prim_changed(region: &mut RegionState, prim: PrimId, bits: i32) {
    let due = region.now.after(WorldTime::frames(2));
    queue_in_prim(region, prim, &RaisedEvent::new(Event::CHANGED, values![bits]), due);
}

/// Raises `changed` in every prim of an object.
pub(crate) fn object_changed(region: &mut RegionState, object: ObjectId, bits: i32) {
    raise_in_object(region, object, &RaisedEvent::new(Event::CHANGED, values![bits]));
}

/// Raises an event in each of an object's scripts as soon as that script has started.
pub(crate) fn raise_on_arrival(region: &mut RegionState, object: ObjectId, raised: &RaisedEvent) {
    for script in region.scripts_in(object).collect::<Vec<_>>() {
        if region[script].enabled {
            region[script].run_state.arrival.push(raised.clone());
            book_turn(region, script);
        }
    }
}

/// Sets the start parameter of an object's scripts, and has `on_rez` be the first event after they
/// start.
pub(crate) fn announce_rez(region: &mut RegionState, object: ObjectId, parameter: i32) {
    for script in region.scripts_in(object).collect::<Vec<_>>() {
        let run_state = &mut region[script].run_state;
        run_state.start_parameter = parameter;
        // What was waiting for this, such as a change of owner, comes after it.
        let later = std::mem::take(&mut run_state.arrival);
        if region[script].enabled {
            let on_rez = RaisedEvent::new(Event::ON_REZ, values![parameter]);
            region[script].run_state.arrival = [on_rez].into_iter().chain(later).collect();
            book_turn(region, script);
        }
    }
}

/// Raises `link_message` in every prim of an object, as if its root had sent it.
pub(crate) fn send_link_message(
    region: &mut RegionState,
    to: PrimId,
    number: i32,
    text: &str,
    key: &str,
) -> Result<(), Refusal> {
    let object = region.present_object(to)?;
    let sender = region.link_number(region[object].root());
    raise_in_object(region, object, &link_message(sender, number, text, key));
    Ok(())
}

pub(crate) fn link_message(sender: i32, number: i32, text: &str, key: &str) -> RaisedEvent {
    RaisedEvent::new(Event::LINK_MESSAGE, values![sender, number, text, Value::Key(key.into())])
}

/// Brings a script's entry in the agenda up to date.
pub(crate) fn book_turn(region: &mut RegionState, id: ScriptId) {
    let script = &mut region.population.scripts[id];
    region.agenda.cancel(script.turn.take());
    let Some(time) = script.next_turn(region.now) else { return };
    let mut rank = u64::from(script.serial);
    if region.settings.shuffle {
        let draw = FxBuildHasher.hash_one((region.settings.seed, time.frame_number(), rank));
        // The second round spreads the serial's effect over all the bits.
        rank |= FxBuildHasher.hash_one(draw ^ draw >> 29) << 32;
    }
    script.turn = Some(region.agenda.book_turn(time, rank, id));
}

/// Queues an event that may be handled from `due` on, if the script is there and has a handler.
pub(crate) fn queue(region: &mut RegionState, id: ScriptId, raised: &RaisedEvent, due: WorldTime) {
    region.meter.charge(Work::Recipient);
    let script =
        region.population.scripts.get_mut(id).filter(|script| script.handles(raised.event));
    let Some(script) = script else { return };
    // Each script that handles the event copies its text, which is quicker than working on it.
    region.meter.charge(Work::Text(raised.arguments.iter().map(text_length).sum::<usize>() / 4));
    script.collect_tick(region.now);
    let is_kept = script.run_state.queue.push(raised, due);
    if script.turn.is_none_or(|turn| turn.time > due.max(script.asleep_until).next_frame()) {
        book_turn(region, id);
    }
    if let Some(watcher) = &region.watcher {
        watcher.lock().queues(&region.origin(id), region[id].run_state.queue.len(), !is_kept);
    }
}

pub(crate) fn queue_in_prim(
    region: &mut RegionState,
    prim: PrimId,
    raised: &RaisedEvent,
    due: WorldTime,
) {
    for index in 0..region.population.prims.get(prim).map_or(0, |prim| prim.scripts.len()) {
        queue(region, region[prim].scripts[index], raised, due);
    }
}
