//! Objects that move by themselves, a frame at a time.

use lslvm_compiler::builtins::Event;

use super::{bodies, events};
use crate::model::agenda::Task;
use crate::model::event::RaisedEvent;
use crate::model::ids::{ObjectId, Thing};
use crate::model::motion::Motion;
use crate::model::region::RegionState;
use crate::model::space::Placement;
use crate::model::time::WorldTime;

/// Changes how an object moves, from the next frame on.
pub(crate) fn steer(region: &mut RegionState, object: ObjectId, change: impl FnOnce(&mut Motion)) {
    change(region[object].motion.get_or_insert_default());
    start_motion(region, object);
    bodies::stir(region, object);
}

/// Has the object check, in the next frame, whether it should move.
pub(crate) fn start_motion(region: &mut RegionState, object: ObjectId) {
    let time = region.next_frame();
    if let Some(motion) = &mut region.population.objects[object].motion {
        motion.next_step.get_or_insert_with(|| region.agenda.book(time, Task::Move(object)));
    }
}

/// Stops an object that is about to leave its place, and wakes what rests on it.
pub(crate) fn stop_motion(region: &mut RegionState, object: ObjectId) {
    bodies::disturb_neighbours(region, object);
    bodies::halt(region, object);
    let motion = region[object].motion.take();
    region.agenda.cancel(motion.and_then(|motion| motion.next_step));
}

/// Moves an object by one frame, and books the next step unless it has come to rest. An attachment
/// draws its wearer along.
pub(crate) fn advance_motion(region: &mut RegionState, object: ObjectId) {
    let Some(mut motion) = region[object].motion.take() else { return };
    let (here, wearer) = (region.root_placement(object), region[object].wearer());
    let can_be_drawn = wearer.is_some_and(|wearer| region[wearer].seat.is_none());
    // A world from before physics may have been drawing a physical object.
    if motion.is_moving && (motion.destination.is_some() || motion.heading.is_some()) {
        bodies::wake(region, object);
    }
    let next = motion.step(here, can_be_drawn);
    let placement =
        next.map(|next| Placement { position: region.land.confine(next.position), ..next });
    let travelled = placement.unwrap_or(here).position - here.position;
    motion.velocity = travelled / WorldTime::FRAME.seconds() as f32;
    motion.next_step = None;
    if std::mem::replace(&mut motion.is_moving, next.is_some()) != next.is_some() {
        let event = if next.is_some() { Event::MOVING_START } else { Event::MOVING_END };
        events::raise_in_object(region, object, &RaisedEvent::bare(event));
    }
    region[object].motion = Some(motion);
    let Some(placement) = placement else { return };
    let mover = wearer.map_or(Thing::Prim(region[object].root()), Thing::Avatar);
    bodies::move_link(region, object, mover, |region| {
        region.population.set_placement(mover, placement)
    });
    start_motion(region, object);
}
