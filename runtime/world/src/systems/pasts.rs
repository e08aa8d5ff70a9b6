//! The life that an object has had before it was put in an inventory.
//!
//! In Second Life an object is built, its scripts start, and then it is taken. So a blueprint is
//! built in a region of its own, where nobody sees it, and what it has become is kept as an original.

use super::crossing::originals;
use super::scheduler::{self, ScriptRunner};
use super::{avatars, objects};
use crate::model::agenda::Task;
use crate::model::ids::{AvatarId, BlueprintId, ObjectId};
use crate::model::key::Key;
use crate::model::region::RegionState;
use crate::model::time::WorldTime;

/// An object that is still busy after this long, or this many turns, is taken as it is.
const LONGEST_PAST: WorldTime = WorldTime::frames(60 * 45);
const MOST_TURNS: usize = 20_000;

/// Has an object live as `owner`'s until it is idle, and keeps it under `key`. One that dies or
/// faults meanwhile gets no past, so that this is seen when it is rezzed.
pub(crate) fn live(
    region: &mut RegionState,
    runner: &mut impl ScriptRunner,
    (id, name): (BlueprintId, &str),
    owner: AvatarId,
    key: Key,
) {
    let (mut workshop, id) = originals::workshop(region, id);
    workshop.setup.clone_from(&region.setup);
    workshop.setup.caps = Default::default();
    workshop.land.name.clone_from(&region.land.name);
    workshop.keys.diverge(key.to_string().as_bytes());
    let (visitor, avatar_key) = (region[owner].visitor.clone(), region[owner].key);
    let builder = avatars::add_avatar(&mut workshop, visitor, Some(avatar_key));
    workshop[builder].group = region[owner].group;

    let blueprint = workshop.assets.blueprint(id).clone();
    let object =
        objects::build(&mut workshop, &blueprint, name.into(), builder, blueprint.root.placement);
    let deadline = workshop.now.after(LONGEST_PAST);
    for _ in 0..MOST_TURNS {
        // It is looked at between frames, which costs less than after each turn.
        let is_between_frames = workshop.agenda.next_time() != Some(workshop.now);
        if is_between_frames && is_idle(&workshop)
            || scheduler::step(&mut workshop, runner, deadline, WorldTime::ZERO).is_break()
        {
            break;
        }
        workshop.happenings.clear();
    }
    if is_sound(&workshop, object) {
        originals::take(region, key, &workshop, object);
    }
}

/// Whether nothing is left but what repeats, such as timers and sensors.
fn is_idle(region: &RegionState) -> bool {
    let is_awaited = |task: &Task| matches!(task, Task::Answer(..) | Task::AnswerPrim(..));
    region.population.scripts.values().all(|script| script.is_idle())
        && !region.agenda.tasks().any(|(_, task)| is_awaited(task))
}

fn is_sound(region: &RegionState, object: ObjectId) -> bool {
    region.population.objects.get(object).is_some_and(|object| object.is_rezzed())
        && region.scripts_in(object).all(|script| !region[script].faulted)
}
