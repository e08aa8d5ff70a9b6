//! Positions and rotations that a script wants to be told of reaching.

use super::prelude::*;
use crate::timer::SHORTEST_PERIOD;

/// Of each kind. One more pushes out the oldest.
const MAX_TARGETS: usize = 8;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Targets {
    /// Oldest first.
    all: Vec<Target>,
    last_handle: i32,
    pub next_check: Option<Ticket>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Target {
    handle: i32,
    goal: Goal,
    range: f32,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
enum Goal {
    Position(Vec3),
    Rotation(Quat),
}

impl Target {
    fn is_rotation(&self) -> bool {
        matches!(self.goal, Goal::Rotation(_))
    }

    /// The event to raise, if an object at `here` has reached it.
    fn arrival(&self, here: Placement) -> Option<Raised> {
        let (gap, event, arguments) = match self.goal {
            Goal::Position(goal) => {
                let arguments = values![self.handle, goal, here.position];
                (goal.distance(here.position), Event::AT_TARGET, arguments)
            }
            Goal::Rotation(goal) => {
                let arguments = values![self.handle, goal, here.rotation];
                (goal.angle_between(here.rotation), Event::AT_ROT_TARGET, arguments)
            }
        };
        (gap < self.range.abs()).then(|| Raised::new(event, arguments))
    }
}

impl Region {
    /// A miss is raised only when no target of its kind has been reached.
    pub(crate) fn check_targets(&mut self, script: ScriptId) {
        let here = self.root_placement(self[self[script].prim].object);
        let all = self[script].life.targets.all.clone();
        for (rotations, miss) in [(false, Event::NOT_AT_TARGET), (true, Event::NOT_AT_ROT_TARGET)] {
            let targets = || all.iter().filter(|target| target.is_rotation() == rotations);
            let mut events: Vec<_> = targets().filter_map(|target| target.arrival(here)).collect();
            if events.is_empty() && targets().next().is_some() {
                events.push(Raised::bare(miss));
            }
            events.iter().for_each(|raised| self.raise(script, raised));
        }
        self.book_target_check(script);
    }

    /// What they have raised, and is still waiting, goes too.
    pub(super) fn remove_targets(&mut self, script: ScriptId, going: impl Fn(&Target) -> bool) {
        let life = &mut self.scripts[script].life;
        life.targets.all.retain(|target| !going(target));
        let all = &life.targets.all;
        life.queue.discard(|raised| match raised.event {
            Event::AT_TARGET | Event::AT_ROT_TARGET => {
                all.iter().all(|target| target.handle != item::<i32>(&raised.arguments, 0))
            }
            Event::NOT_AT_TARGET => all.iter().all(Target::is_rotation),
            Event::NOT_AT_ROT_TARGET => !all.iter().any(Target::is_rotation),
            _ => false,
        });
        if all.is_empty() {
            self.agenda.cancel(life.targets.next_check.take());
        }
    }

    fn book_target_check(&mut self, script: ScriptId) {
        let ticket = self.agenda.book(self.now.after(SHORTEST_PERIOD), Task::CheckTargets(script));
        self[script].life.targets.next_check = Some(ticket);
    }
}

fn add(call: &mut Call<'_>, goal: Goal, range: f32) -> i32 {
    let targets = &mut call.life().targets;
    targets.last_handle = targets.last_handle % i32::MAX + 1;
    let new = Target { handle: targets.last_handle, goal, range };
    let is_alike = |target: &Target| target.is_rotation() == new.is_rotation();
    if targets.all.iter().filter(|target| is_alike(target)).count() >= MAX_TARGETS
        && let Some(oldest) = targets.all.iter().position(is_alike)
    {
        targets.all.remove(oldest);
    }
    targets.all.push(new);
    if targets.next_check.is_none() {
        call.region.book_target_check(call.script);
    }
    new.handle
}

fn remove(call: &mut Call<'_>, handle: i32, rotation: bool) {
    let is_it = |target: &Target| target.handle == handle && target.is_rotation() == rotation;
    call.region.remove_targets(call.script, is_it);
}

bindings! { call;
    llTarget(position, range) => add(call, Goal::Position(position), range),
    llRotTarget(rotation, range) => add(call, Goal::Rotation(rotation), range),
    llTargetRemove(handle) => remove(call, handle, false),
    llRotTargetRemove(handle) => remove(call, handle, true),
}
