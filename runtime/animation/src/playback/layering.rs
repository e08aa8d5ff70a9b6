//! Steps the layers of the actors that have any.
//!
//! Layers move at fixed frames, which are worked through only when a pose is asked for or something
//! that they depend on is about to change. The pose that is asked for is a further step on a copy,
//! so that asking leaves no mark.

use super::instance::Instance;
use super::{Actor, ActorId, Crowd};
use crate::blend::{Layer, PELVIS_PRIORITY};
use crate::layers::{Aim, Constraint, Gaze, Hold, HoldId, Layers, Step};
use crate::{Bone, Lod, Pose, Surroundings};

const FRAMES_PER_SECOND: f64 = 45.0;

/// Of a long stretch in which nothing changed, only so many frames at each end are worked through.
/// Every layer settles well within them.
const FRAMES_AT_EACH_END: i64 = 450;

impl Crowd {
    /// The actors that need to be told their [`Surroundings`] before the clock moves on.
    #[inline]
    pub fn layered_actors(&self) -> impl ExactSizeIterator<Item = ActorId> {
        self.layered.iter().copied()
    }

    pub fn has_layers(&self, actor: ActorId) -> bool {
        self.actors[actor].layers.is_some()
    }

    /// Whether one of the actor's clips has a constraint to the ground.
    pub fn needs_ground(&self, actor: ActorId) -> bool {
        self.constraints_of(actor).any(Constraint::is_to_ground)
    }

    /// They hold from `now` until they are set again. An actor without layers ignores them.
    pub fn set_surroundings(&mut self, actor: ActorId, surroundings: Surroundings, now: f64) {
        let Some(layers) = &self.actors[actor].layers else { return };
        // A clip that has ended may have been the last reason to keep the layers.
        let has_news = layers.surroundings != surroundings || layers.has_crossed;
        if has_news || self.first_end(actor, now).is_some() {
            self.catch_up(actor, now);
            if let Some(layers) = &mut self.actors[actor].layers {
                layers.move_to(surroundings);
            }
        }
    }

    /// Makes an avatar follow the point in its surroundings. The seed is for its eyes' glances.
    pub fn start_gaze(&mut self, actor: ActorId, seed: u64, now: f64) {
        self.catch_up(actor, now);
        self.require_layers(actor, now).gaze.get_or_insert_with(|| Gaze::new(seed)).is_wanted =
            true;
    }

    pub fn stop_gaze(&mut self, actor: ActorId, now: f64) {
        self.catch_up(actor, now);
        if let Some(layers) = &mut self.actors[actor].layers {
            layers.surroundings.look_at = None;
            layers.gaze.iter_mut().for_each(|gaze| gaze.is_wanted = false);
        }
    }

    pub(super) fn require_layers(&mut self, actor: ActorId, now: f64) -> &mut Layers {
        let layers = self.actors[actor].layers.take();
        let layers =
            layers.unwrap_or_else(|| Layers::new(self.blend_clips(actor, now).clone(), now).into());
        self.layered.insert(actor);
        self.actors[actor].layers.insert(layers)
    }

    /// Works through the frames before `now`, and drops the layers once they have nothing to do.
    #[cold]
    pub(super) fn step_layers(&mut self, actor: ActorId, now: f64) {
        let Some(mut layers) = self.actors[actor].layers.take() else { return };
        let first = (layers.stepped * FRAMES_PER_SECOND + 1e-3).floor() as i64 + 1;
        let end = (now * FRAMES_PER_SECOND - 1e-3).ceil() as i64;
        let early = first..end.min(first + FRAMES_AT_EACH_END);
        let late = early.end.max(first).max(end - FRAMES_AT_EACH_END)..end;
        for frame in early.chain(late) {
            let moment = frame as f64 / FRAMES_PER_SECOND;
            self.retire_ended(actor, moment);
            if layers.is_idle() && self.constraints_of(actor).next().is_none() {
                self.layered.remove(&actor);
                return;
            }
            if self.actors[actor].skips_layers() {
                layers.stepped = moment;
            } else {
                self.step(actor, &mut layers, moment);
            }
        }
        self.actors[actor].layers = Some(layers);
    }

    /// The pose of an actor that has caught up with `now`.
    #[cold]
    pub(super) fn layered_pose(&mut self, actor: ActorId, now: f64) -> &Pose {
        match &self.actors[actor].layers {
            Some(layers) if !self.actors[actor].skips_layers() => {
                let mut copy = Layers::clone(layers);
                self.step(actor, &mut copy, now);
                self.layered_pose = copy.pose;
                &self.layered_pose
            }
            _ => self.blend_clips(actor, now),
        }
    }

    fn constraints_of(&self, actor: ActorId) -> impl Iterator<Item = &Constraint> {
        self.actors[actor].instances.iter().flat_map(|&id| &self.instances[id].clip.constraints)
    }

    /// Makes one frame: samples each clip, constrains it, blends them with the gaze, and aims.
    fn step(&mut self, id: ActorId, layers: &mut Layers, now: f64) {
        let mut pose = self.actors[id].resting_pose().clone();
        let Actor { instances, priorities, speed, active, is_avatar, .. } = &self.actors[id];
        let playing: Vec<_> = instances.iter().map(|&id| &self.instances[id]).collect();
        let elapsed = (now - layers.stepped).clamp(0.0, 1.0 / FRAMES_PER_SECOND);
        let Layers { pose: last, surroundings, gaze, aim, holds, .. } = layers;
        let step =
            Step { elapsed: elapsed as f32, played: (elapsed * speed) as f32, last, surroundings };

        let samples = &mut self.layered_samples;
        samples.resize_with(samples.len().max(playing.len()), Default::default);
        let held = std::mem::take(holds);
        for (place, (instance, samples)) in playing.iter().zip(&mut *samples).enumerate() {
            let Instance { key, started, ref clip, .. } = **instance;
            let seconds = instance.clip_time(now) as f32;
            samples.restart(clip, seconds);
            for (index, constraint) in clip.constraints.iter().enumerate() {
                if !constraint.is_in_force(seconds) {
                    continue;
                }
                let name = HoldId { key, started, constraint: index };
                let mut hold = held.iter().find(|(it, _)| *it == name).map(|(_, it)| it.clone());
                let newer = &playing[place + 1..];
                if !constraint.chain.iter().any(|&bone| hides(newer, bone, clip.priority, now)) {
                    let keyed = samples.complete(clip, seconds);
                    hold = Hold::step(hold, constraint, (clip, seconds), &step, keyed);
                }
                holds.extend(hold.map(|hold| (name, hold)));
            }
        }

        let mut turns = gaze.as_mut().map(|gaze| gaze.step(&step));
        self.blender.begin();
        // A last round with no clips gives the gaze and the pelvis their turn if none is below them.
        for &priority in priorities.iter().chain(&[i32::MIN]) {
            if priority < Gaze::PRIORITY {
                let turns = turns.take().into_iter().flatten();
                for (bone, rotation, weight) in turns.filter(|&(bone, ..)| active.contains(bone)) {
                    self.blender.add_rotation(bone, rotation, weight, &mut pose);
                }
            }
            if priority < PELVIS_PRIORITY && *is_avatar {
                self.blender.return_pelvis(&mut pose);
            }
            for (instance, samples) in playing.iter().zip(&mut *samples).rev() {
                let (clip, weight) = (&*instance.clip, instance.weight(now));
                let mut layer = Layer { clip, weight, active: *active, samples };
                self.blender.add(&mut layer, priority, &mut pose);
            }
        }

        let aims =
            |instance: &&Instance| Aim::is_started_by(instance.key) && !instance.is_stopped();
        aim.step(&step, gaze.is_some() && playing.iter().any(aims));
        if !hides(&playing, Aim::bone(), Aim::PRIORITY + 1, now) {
            aim.add_to(&mut pose);
        }
        (layers.pose, layers.stepped) = (pose, now);
    }
}

impl Actor {
    pub(super) fn skips_layers(&self) -> bool {
        self.lod <= Lod::BODY
    }
}

/// Whether one of the instances is at full weight, and turns the bone at this priority or higher.
fn hides(instances: &[&Instance], bone: Bone, priority: i32, now: f64) -> bool {
    instances.iter().any(|instance| {
        instance.clip.rotations.priority_of(bone) >= Some(priority) && instance.weight(now) == 1.0
    })
}
