//! Telling a script whether its object has reached its target positions and rotations.

use lslvm_compiler::builtins::Event;

use super::events;
use crate::model::agenda::Task;
use crate::model::event::RaisedEvent;
use crate::model::ids::ScriptId;
use crate::model::region::RegionState;
use crate::model::targets::{Goal, Target};
use crate::model::timer::SHORTEST_PERIOD;
use crate::model::values::item;

/// Gives a script a target, and returns its handle.
pub(crate) fn add_target(
    region: &mut RegionState,
    script: ScriptId,
    goal: Goal,
    range: f32,
) -> i32 {
    let targets = &mut region[script].run_state.targets;
    let handle = targets.add(goal, range);
    if targets.next_check.is_none() {
        book_target_check(region, script);
    }
    handle
}

/// Removes the targets that `going` picks, and the events of theirs that are still queued.
pub(crate) fn remove_targets(
    region: &mut RegionState,
    script: ScriptId,
    going: impl Fn(&Target) -> bool,
) {
    let run_state = &mut region.population.scripts[script].run_state;
    run_state.targets.all.retain(|target| !going(target));
    let all = &run_state.targets.all;
    run_state.queue.discard(|raised| match raised.event {
        Event::AT_TARGET | Event::AT_ROT_TARGET => {
            all.iter().all(|target| target.handle != item::<i32>(&raised.arguments, 0))
        }
        Event::NOT_AT_TARGET => all.iter().all(Target::is_rotation),
        Event::NOT_AT_ROT_TARGET => !all.iter().any(Target::is_rotation),
        _ => false,
    });
    if all.is_empty() {
        region.agenda.cancel(run_state.targets.next_check.take());
    }
}

/// Raises an event for each target that has been reached. A miss is raised only when no target of
/// its kind has been.
pub(crate) fn check_targets(region: &mut RegionState, script: ScriptId) {
    let here = region.root_placement(region[region[script].prim].object);
    let all = region[script].run_state.targets.all.clone();
    for (rotations, miss) in [(false, Event::NOT_AT_TARGET), (true, Event::NOT_AT_ROT_TARGET)] {
        let targets = || all.iter().filter(|target| target.is_rotation() == rotations);
        let mut to_raise: Vec<_> = targets().filter_map(|target| target.arrival(here)).collect();
        if to_raise.is_empty() && targets().next().is_some() {
            to_raise.push(RaisedEvent::bare(miss));
        }
        for raised in &to_raise {
            events::raise(region, script, raised);
        }
    }
    book_target_check(region, script);
}

fn book_target_check(region: &mut RegionState, script: ScriptId) {
    let ticket = region.agenda.book(region.now.after(SHORTEST_PERIOD), Task::CheckTargets(script));
    region[script].run_state.targets.next_check = Some(ticket);
}
