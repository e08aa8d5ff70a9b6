//! Objects that move by themselves: by keyframes, or drawn towards a place or a heading.
//!
//! There are no forces. What is drawn closes the same share of the gap each frame, as a damped
//! object does in Second Life, and nothing falls or gets in its way.

use super::keyframes::{Keyframes, Request};
use super::prelude::*;
use crate::object::{Object, Whereabouts};
use crate::space::turn_towards;

/// `llMoveToTarget` does nothing from farther away.
const FARTHEST_PULL: f32 = 65.0;
/// In metres or radians: what is this near has arrived.
const NEAR_ENOUGH: f32 = 0.001;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Motion {
    keyframes: Option<Keyframes>,
    /// Each with the seconds in which its gap shrinks by a factor of e.
    destination: Option<(Vec3, f32)>,
    heading: Option<(Quat, f32)>,
    velocity: Vec3,
    is_moving: bool,
    pub next_step: Option<Ticket>,
}

impl Object {
    pub(super) fn plays_keyframes(&self) -> bool {
        self.motion.iter().flat_map(|motion| &motion.keyframes).any(|keyframes| keyframes.playing)
    }
}

impl Motion {
    pub fn is_sound(&self) -> bool {
        self.keyframes.iter().all(Keyframes::is_sound)
    }

    /// Where something at `here` is a frame later; `None` if it is at rest.
    fn step(&mut self, here: Placement, can_be_drawn: bool) -> Option<Placement> {
        if let Some(keyframes) = self.keyframes.as_mut().filter(|keyframes| keyframes.playing) {
            return Some(keyframes.step(here));
        }
        let share = |seconds: f32| 1.0 - libm::expf(-WorldTime::FRAME.seconds() as f32 / seconds);
        let mut next = here;
        if let Some((goal, seconds)) = self.destination {
            let closer = here.position.lerp(goal, share(seconds));
            next.position = if closer.distance(goal) < NEAR_ENOUGH { goal } else { closer };
        }
        if let Some((goal, seconds)) = self.heading {
            let closer = here.rotation.slerp(goal, share(seconds));
            next.rotation = if closer.angle_between(goal) < NEAR_ENOUGH { goal } else { closer };
        }
        (can_be_drawn && next != here).then_some(next)
    }
}

impl Region {
    pub(super) fn velocity_of(&self, thing: Thing) -> Vec3 {
        let object = match thing {
            Thing::Prim(prim) => self.object_of(prim),
            Thing::Avatar(id) => match (self[id].seat, self[id].movement.speed()) {
                (Some(seat), _) => self.object_of(seat.prim),
                (None, speed) => return self[id].local.rotation * Vec3::X * speed,
            },
        };
        match object.wearer() {
            Some(wearer) => self.velocity_of(Thing::Avatar(wearer)),
            None => object.motion.as_ref().map_or(Vec3::ZERO, |motion| motion.velocity),
        }
    }

    /// Has the object look, in the next frame, whether it should move.
    pub(super) fn start_motion(&mut self, object: ObjectId) {
        let time = self.next_frame();
        if let Some(motion) = &mut self.objects[object].motion {
            motion.next_step.get_or_insert_with(|| self.agenda.book(time, Task::Move(object)));
        }
    }

    pub(crate) fn stop_motion(&mut self, object: ObjectId) {
        let motion = self[object].motion.take();
        self.agenda.cancel(motion.and_then(|motion| motion.next_step));
    }

    /// An attachment draws its wearer along.
    pub(crate) fn advance_motion(&mut self, object: ObjectId) {
        let Some(mut motion) = self[object].motion.take() else { return };
        let (here, wearer) = (self.root_placement(object), self[object].wearer());
        let can_be_drawn = match wearer {
            Some(wearer) => self[wearer].seat.is_none(),
            None => self[object].has_status(STATUS_PHYSICS),
        };
        let next = motion.step(here, can_be_drawn);
        let placement =
            next.map(|next| Placement { position: self.confine(next.position), ..next });
        let travelled = placement.unwrap_or(here).position - here.position;
        motion.velocity = travelled / WorldTime::FRAME.seconds() as f32;
        motion.next_step = None;
        if std::mem::replace(&mut motion.is_moving, next.is_some()) != next.is_some() {
            let event = if next.is_some() { Event::MOVING_START } else { Event::MOVING_END };
            self.raise_in_object(object, &Raised::bare(event));
        }
        self[object].motion = Some(motion);
        let (Some(placement), root) = (placement, self[object].root()) else { return };
        match wearer {
            Some(wearer) => self[wearer].local = placement,
            None => self[root].local = placement,
        }
        self.relocate(self[root].object);
        self.start_motion(object);
    }
}

fn steer(call: &mut Call<'_>, change: impl FnOnce(&mut Motion)) {
    change(call.object().motion.get_or_insert_default());
    call.region.start_motion(call.object);
}

/// It does nothing to an object that is physical or worn.
fn set_keyframes(call: &mut Call<'_>, frames: &[Value], options: &[Value]) -> Attempt {
    let (request, object) = (Request::read(frames, options)?, call.object());
    if object.whereabouts == Whereabouts::Rezzed && !object.has_status(STATUS_PHYSICS) {
        steer(call, |motion| match (request, &mut motion.keyframes) {
            (Request::Play(new), keyframes) => *keyframes = Some(new),
            (Request::Command(command), Some(keyframes)) => keyframes.obey(command),
            (Request::Command(_), None) => {}
        });
    }
    Ok(())
}

fn move_to_target(call: &mut Call<'_>, goal: Vec3, seconds: f32) {
    let is_near = goal.distance(call.region.root_placement(call.object).position) < FARTHEST_PULL;
    let destination = (is_near && seconds > 0.0).then(|| (call.region.confine(goal), seconds));
    steer(call, |motion| motion.destination = destination);
}

/// What is not physical turns at once.
fn turn_to(call: &mut Call<'_>, goal: Quat, seconds: f32) -> Attempt {
    let object = call.object();
    if object.wearer().is_some() || !object.has_status(STATUS_PHYSICS) {
        return call.set_local_rotation(Thing::Prim(call.prim), goal);
    }
    steer(call, |motion| motion.heading = Some((goal, seconds.max(f32::MIN_POSITIVE))));
    Ok(())
}

/// Points the object's top at a place.
fn look_at(call: &mut Call<'_>, place: Vec3, seconds: f32) -> Option<Attempt> {
    let goal = turn_towards(Vec3::Z, place - call.placement().position)?;
    Some(turn_to(call, goal, seconds))
}

bindings! { call;
    llSetKeyframedMotion(frames: List, options: List) => set_keyframes(call, &frames, &options),
    llMoveToTarget(goal, seconds) => move_to_target(call, goal, seconds),
    llStopMoveToTarget() => steer(call, |motion| motion.destination = None),
    llRotLookAt(goal, _: f32, damping) => turn_to(call, goal, damping),
    llLookAt(place, _: f32, damping) => look_at(call, place, damping),
    llStopLookAt() => steer(call, |motion| motion.heading = None),
    llGetVel() => call.region.velocity_of(Thing::Prim(call.prim)),
}
