//! Works through the agenda: the region's own tasks, and each script's slice of a frame.

use std::ops::ControlFlow;

use lslvm_vm::{Backend, Instance, Outcome, SpareSlices};

use super::{
    animations, attachments, contacts, controls, damage, events, mail, motion, navigation, objects,
    outside, physics, scripts, sensors, surroundings, targets, web,
};
use crate::model::agenda::Task;
use crate::model::event::RaisedEvent;
use crate::model::happening::HappeningKind;
use crate::model::ids::ScriptId;
use crate::model::notation::written_call;
use crate::model::population::script::HandledEvents;
use crate::model::region::RegionState;
use crate::model::time::WorldTime;

/// The fuel that a script gets each frame. An empty loop then turns about as often in a second of
/// world time as it does in Second Life.
const SLICE: u32 = 10_000;

/// As in Second Life, this many scripts can use up their slices. More of them share as much fuel.
const FULL_SLICES: u32 = 128;

/// The most frames that one task runs on through. It bounds the real time between two looks at the
/// region, by a host that has a limit on that.
const MAX_SPARE_SLICES: u16 = 512;

/// Why a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// Nothing more can happen.
    Quiet,
    /// The time asked for has passed.
    TimeUp,
}

/// Executes a script's code on the scheduler's behalf, and answers the calls that it makes.
///
/// The library implements it. Whatever watches scripts run can wrap that implementation.
pub(crate) trait ScriptRunner {
    /// Runs the handler in progress until it ends or stops. The instance is out of the region
    /// meanwhile, so that a call can borrow the whole region. The spare slices that it takes go to
    /// [`pass_slices`].
    fn run(
        &mut self,
        region: &mut RegionState,
        script: ScriptId,
        instance: &mut Instance,
        backend: &dyn Backend,
        fuel: &mut u32,
        spares: SpareSlices,
    ) -> Outcome;
}

/// Does the next task if one is due by `deadline`, and otherwise says why not.
///
/// A script that is alone in having work may run on through the frames up to `horizon`, which is
/// no later than `deadline`. It stops in the frame in which it first reaches the region.
pub(crate) fn step(
    region: &mut RegionState,
    runner: &mut impl ScriptRunner,
    deadline: WorldTime,
    horizon: WorldTime,
) -> ControlFlow<Ending> {
    let Some(time) = region.agenda.next_time() else { return ControlFlow::Break(Ending::Quiet) };
    skip_to(region, deadline);
    if time > deadline {
        return ControlFlow::Break(Ending::TimeUp);
    }
    if let Some(task) = region.agenda.pop() {
        perform(region, runner, task, horizon);
        debug_assert!(region.population.objects.len() > 100 || region.population.grid_is_right());
        debug_assert!(region.population.prims.len() > 100 || region.population.scenery_is_right());
    }
    ControlFlow::Continue(())
}

/// Moves the clock on to `time`, or to the next task if that comes sooner.
pub(crate) fn skip_to(region: &mut RegionState, time: WorldTime) {
    let time = region.agenda.next_time().map_or(time, |next| next.min(time));
    if time > region.now {
        surroundings::tell_all(region);
        // Stopping between two frames must change nothing.
        region.load.pass_frames(time.frame_number() - region.now.frame_number());
        region.now = time;
    }
}

/// Catches up with a running script that has gone on to `count` spare slices, by doing what each of
/// those turns would have done.
pub(crate) fn pass_slices(region: &mut RegionState, id: ScriptId, count: u64) {
    surroundings::tell_all(region);
    region.load.pass_busy_frames(count);
    region.now = region.now.after(WorldTime::frames(count));
    region[id].asleep_until = region.next_frame();
}

/// A slice for each of the next frames in which the running script's turn would be the only task.
fn spare_slices(region: &RegionState, horizon: WorldTime) -> SpareSlices {
    let before_next_task = region.agenda.next_time().map(|next| next.since(WorldTime::FRAME));
    let free = before_next_task.map_or(horizon, |time| time.min(horizon)).since(region.now);
    let are_slices_full = region.load.ceiling_for_one() <= FULL_SLICES;
    // Only a damaged file has a turn between two frames.
    let count = if are_slices_full && region.now == region.now.next_frame() {
        free.whole_frames()
    } else {
        0
    };
    SpareSlices::new(count.min(MAX_SPARE_SLICES.into()) as u16, SLICE)
}

fn perform(
    region: &mut RegionState,
    runner: &mut impl ScriptRunner,
    task: Task,
    horizon: WorldTime,
) {
    match task {
        // Only a damaged file books these for what has gone.
        Task::Sweep(script) | Task::CheckTargets(script)
            if !region.population.scripts.contains_key(script) => {}
        Task::Move(object) | Task::Stow(object) | Task::Review(object)
            if !region.population.objects.contains_key(object) => {}
        Task::RepeatKeys(avatar) if !region.population.avatars.contains_key(avatar) => {}
        Task::EndAnimation(actor, _) if !region.animations.playlists.contains_key(actor) => {}
        Task::Run(script) => run_slice(region, runner, script, horizon),
        Task::Answer(script, raised) => events::queue(region, script, &raised, region.now),
        Task::AnswerPrim(prim, raised) => events::queue_in_prim(region, prim, &raised, region.now),
        Task::Sweep(script) => sensors::sweep(region, script),
        Task::CheckTargets(script) => targets::check_targets(region, script),
        Task::Move(object) => motion::advance_motion(region, object),
        Task::Contact(contact) => contacts::continue_contact(region, *contact),
        Task::RepeatKeys(avatar) => controls::repeat_keys(region, avatar),
        Task::Post(prim, mail) => mail::post(region, prim, *mail),
        Task::TimeOut(request) => web::time_out(region, request),
        Task::EndAnimation(actor, key) => animations::end_animation(region, actor, key),
        Task::Delete(object) => objects::delete_object(region, object),
        Task::Stow(object) => attachments::stow(region, object),
        Task::Review(object) => navigation::review(region, object),
        Task::Damage(target) => damage::advance(region, target),
        Task::Physics => physics::step(region),
    }
}

/// Gives a script its turn, and books the next one.
fn run_slice(
    region: &mut RegionState,
    runner: &mut impl ScriptRunner,
    id: ScriptId,
    horizon: WorldTime,
) {
    let next_frame = region.next_frame();
    let script = &mut region.population.scripts[id];
    script.turn = None;
    script.asleep_until = next_frame;
    let mut instance = script.instance.take().expect("only one script runs at a time");
    let slice = SLICE * FULL_SLICES / region.load.recent.clamp(FULL_SLICES, SLICE);
    let mut fuel = slice;
    // Most handlers end within their first slice, and should not pay for the reckoning.
    let spares =
        if instance.is_busy() { spare_slices(region, horizon) } else { SpareSlices::default() };
    let outcome = run_handlers(region, runner, id, &mut instance, &mut fuel, spares);
    let script = &mut region.population.scripts[id];
    let turn = region.now.frame_number() + u64::from(script.serial);
    region.load.count_turn(slice - fuel, slice, turn);
    script.instance = Some(instance);
    match outcome {
        Outcome::Finished { .. } | Outcome::OutOfFuel => {}
        Outcome::Sleeping(seconds) => {
            script.asleep_until = region.now.after(WorldTime::from_seconds(seconds));
        }
        Outcome::Reset => scripts::reset_script(region, id),
        Outcome::Faulted(fault) => scripts::stop_on_fault(region, id, fault),
    }
    // A script that takes itself out of its prim runs on until its slice ends.
    if region[region[id].prim].scripts.contains(&id) {
        events::book_turn(region, id);
    } else {
        scripts::delete_script(region, id);
    }
}

/// Runs handlers until there is nothing to do, or one of them stops before its end. Only the first
/// may take `spares`.
fn run_handlers(
    region: &mut RegionState,
    runner: &mut impl ScriptRunner,
    id: ScriptId,
    instance: &mut Instance,
    fuel: &mut u32,
    mut spares: SpareSlices,
) -> Outcome {
    let code = region.assets.codes[region[id].code].clone();
    while instance.is_busy() || begin_next_handler(region, id, instance) {
        match runner.run(region, id, instance, &*code.backend, fuel, std::mem::take(&mut spares)) {
            Outcome::Finished { next_state } => {
                region.population.scripts[id].end_handler(region.now);
                outside::end_call(region, id, instance);
                if let Some(state) = next_state {
                    region[id].run_state.phase.head_for(state)
                }
            }
            stop => return stop,
        }
    }
    Outcome::Finished { next_state: None }
}

/// Starts the handler of the script's next event, and returns whether there was one.
fn begin_next_handler(region: &mut RegionState, id: ScriptId, instance: &mut Instance) -> bool {
    let now = region.now;
    loop {
        let raised = match region[id].run_state.phase.advance() {
            Some((event, None)) => RaisedEvent::bare(event),
            Some((event, Some(state))) => {
                scripts::leave_state(region, id);
                instance.enter_state(state);
                region[id].handled = HandledEvents::by(instance);
                RaisedEvent::bare(event)
            }
            None if outside::begin_call(region, id, instance) => return true,
            None => match region[id].next_event(now) {
                Some(raised) => raised,
                None if region[id].run_state.outside_calls.is_empty() => return false,
                // The events that a call was to follow have gone, or are not due yet.
                None => continue,
            },
        };
        region[id].run_state.detected = raised.detected;
        if instance.begin(raised.event, &raised.arguments) {
            region[id].run_state.handling = Some(raised.event);
            if region.traces {
                let name = raised.event.name;
                let text = written_call(name, &raised.arguments);
                region.report_for_free(id, HappeningKind::Event { name, text });
            }
            return true;
        }
    }
}
