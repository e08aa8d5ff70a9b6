//! Playing clips on any number of skeletons.
//!
//! Starting and stopping only keep books. Nothing is sampled until a pose is asked for, and asking
//! changes no later pose. Times are seconds on the caller's clock, which must not go back.

mod instance;
mod layering;
mod merging;
mod saved;

use std::collections::BTreeSet;
use std::sync::Arc;

use instance::Instance;
use merging::Evaluator;
pub use merging::Merging;
pub(crate) use saved::SavedCrowd;
use serde::{Deserialize, Serialize};
use slotmap::{SlotMap, new_key_type};

use crate::blend::{Blender, Layer, PELVIS_PRIORITY, Samples};
use crate::layers::Layers;
use crate::skeleton::BoneSet;
use crate::{Clip, Lod, Pose};

/// The most clips that one actor plays, counting those that are easing out. Past this many, its
/// oldest ends at once.
const MAX_INSTANCES: usize = 64;

new_key_type! {
    /// One skeleton.
    pub struct ActorId;
    struct InstanceId;
    struct EvaluatorId;
}

#[derive(Default)]
pub struct Crowd {
    actors: SlotMap<ActorId, Actor>,
    instances: SlotMap<InstanceId, Instance>,
    evaluators: SlotMap<EvaluatorId, Evaluator>,
    steered: Vec<EvaluatorId>,
    evaluators_made: u64,
    ticks: u64,
    blender: Blender,
    /// Scratch space for an instance that shares its samples with no other.
    private_samples: Samples,
    /// The actors that have layers.
    layered: BTreeSet<ActorId>,
    /// Scratch space for such an actor: the samples of each of its instances, and its pose.
    layered_samples: Vec<Samples>,
    layered_pose: Pose,
}

#[derive(Clone, Serialize, Deserialize)]
struct Actor {
    /// Oldest first.
    #[serde(skip)]
    instances: Vec<InstanceId>,
    /// Every priority that occurs in the instances' clips, highest first.
    #[serde(skip)]
    priorities: Vec<i32>,
    /// The clips that have ended since the last pose, and where: a bone that nothing drives stays
    /// as it was left.
    #[serde(skip)]
    ended: Vec<(Arc<Clip>, f32)>,
    /// Made when it is first asked for.
    #[serde(skip)]
    pose: Option<Box<Pose>>,
    speed: f64,
    lod: Lod,
    /// The bones that `lod` moves.
    #[serde(skip)]
    active: BoneSet,
    merging: Merging,
    /// The caller sets it again after a restore.
    #[serde(skip)]
    is_avatar: bool,
    /// Only while it has a gaze, or plays a clip with constraints.
    #[serde(default)]
    layers: Option<Box<Layers>>,
}

impl Actor {
    /// The pose that the playing clips are blended into.
    #[inline]
    fn resting_pose(&mut self) -> &mut Pose {
        let pose = self.pose.get_or_insert_default();
        for (clip, seconds) in self.ended.drain(..) {
            clip.sample_bones(seconds, Some(self.active), pose);
        }
        pose
    }
}

impl Crowd {
    pub fn add_actor(&mut self) -> ActorId {
        self.actors.insert(Actor {
            instances: Vec::new(),
            priorities: Vec::new(),
            ended: Vec::new(),
            pose: None,
            speed: 1.0,
            lod: Lod::FULL,
            active: Lod::FULL.bones(),
            merging: Merging::default(),
            is_avatar: false,
            layers: None,
        })
    }

    /// An avatar's pelvis returns to its standing place when no clip moves it. An object's stays.
    pub fn mark_as_avatar(&mut self, actor: ActorId) {
        self.actors[actor].is_avatar = true;
    }

    pub fn has_actor(&self, actor: ActorId) -> bool {
        self.actors.contains_key(actor)
    }

    pub fn remove_actor(&mut self, actor: ActorId) {
        self.layered.remove(&actor);
        for id in self.actors.remove(actor).map_or(Vec::new(), |actor| actor.instances) {
            self.leave(id);
            self.instances.remove(id);
        }
    }

    /// Starts a clip, unless the animation with this key is at full weight. Of those that start at one
    /// moment, the greatest key counts as the newest.
    pub fn start(&mut self, actor: ActorId, key: u128, clip: Arc<Clip>, now: f64) {
        self.catch_up(actor, now);
        if let Some(playing) = self.playing(actor, key) {
            if self.instances[playing].weight(now) == 1.0 || self.instances[playing].started == now
            {
                return;
            }
            self.stop_instance(playing, now);
        }
        if !clip.constraints.is_empty() {
            self.require_layers(actor, now);
        }
        if self.actors[actor].instances.len() == MAX_INSTANCES {
            let list = &self.actors[actor].instances;
            let oldest =
                list.iter().find(|&&it| self.instances[it].is_stopped()).unwrap_or(&list[0]);
            self.retire(*oldest, now);
        }
        let id =
            self.instances.insert(Instance::new(actor, key, clip, self.actors[actor].speed, now));
        let list = &mut self.actors[actor].instances;
        let place = list.partition_point(|&it| {
            self.instances[it].started < now || self.instances[it].key < key
        });
        list.insert(place, id);
        self.list_priorities(actor);
        self.join(id, now);
    }

    pub fn stop(&mut self, actor: ActorId, key: u128, now: f64) {
        self.catch_up(actor, now);
        if let Some(playing) = self.playing(actor, key) {
            self.stop_instance(playing, now);
        }
    }

    /// How fast the actor's clocks run, eases included. It must be above 0.
    pub fn set_speed(&mut self, actor: ActorId, speed: f64, now: f64) {
        self.catch_up(actor, now);
        self.actors[actor].speed = speed;
        for id in self.actors[actor].instances.clone() {
            self.instances[id].set_speed(speed, now);
            if let Some(evaluator) = self.instances[id].evaluator {
                self.steer_from_now(evaluator);
            }
        }
    }

    /// The bones that it leaves out freeze as they are now, and follow their parents.
    pub fn set_lod(&mut self, actor: ActorId, lod: Lod, now: f64) {
        if self.actors[actor].lod != lod {
            self.catch_up(actor, now);
            let pose = self.blend_clips(actor, now).clone();
            let actor = &mut self.actors[actor];
            if let (true, Some(layers)) = (actor.skips_layers(), &mut actor.layers) {
                layers.restart(pose, now);
            }
            (actor.lod, actor.active) = (lod, lod.bones());
        }
    }

    pub fn merging(&self, actor: ActorId) -> Merging {
        self.actors[actor].merging
    }

    pub fn set_merging(&mut self, actor: ActorId, merging: Merging, now: f64) {
        self.advance(now);
        self.actors[actor].merging = merging;
    }

    pub fn pose(&mut self, id: ActorId, now: f64) -> &Pose {
        self.catch_up(id, now);
        if self.has_layers(id) { self.layered_pose(id, now) } else { self.blend_clips(id, now) }
    }

    /// The pose without layers, of an actor that has caught up with `now`.
    #[inline]
    fn blend_clips(&mut self, id: ActorId, now: f64) -> &Pose {
        for index in 0..self.actors[id].instances.len() {
            self.prepare_samples(self.actors[id].instances[index], now);
        }
        let actor = &mut self.actors[id];
        if !actor.ended.is_empty() {
            actor.resting_pose();
        }
        let Actor { instances, priorities, pose, active, is_avatar, .. } = actor;
        let pose = pose.get_or_insert_default();
        self.blender.begin();
        for &priority in priorities.iter() {
            if priority < PELVIS_PRIORITY && *is_avatar {
                self.blender.return_pelvis(pose);
            }
            for instance in instances.iter().rev().map(|&instance| &self.instances[instance]) {
                let evaluator = instance.evaluator.map(|evaluator| &mut self.evaluators[evaluator]);
                let samples = match evaluator {
                    Some(Evaluator { sampled: Some((_, true)), samples: Some(shared), .. }) => {
                        &mut **shared
                    }
                    _ => {
                        self.private_samples
                            .restart(&instance.clip, instance.clip_time(now) as f32);
                        &mut self.private_samples
                    }
                };
                let mut layer = Layer {
                    clip: &instance.clip,
                    weight: instance.weight(now),
                    active: *active,
                    samples,
                };
                self.blender.add(&mut layer, priority, pose);
            }
        }
        if *is_avatar {
            self.blender.return_pelvis(pose);
        }
        pose
    }

    /// Into how many groups merging has gathered those who play this clip.
    pub fn evaluators_of(&mut self, clip: &Arc<Clip>, now: f64) -> usize {
        self.advance(now);
        let is_live =
            |member: &Instance| Arc::ptr_eq(&member.clip, clip) && member.end(now).is_none();
        self.evaluators
            .values()
            .filter(|it| it.members.iter().any(|&it| is_live(&self.instances[it])))
            .count()
    }

    /// How many times a track has been sampled for a blend.
    pub fn sampled_tracks(&self) -> u64 {
        self.blender.sampled
    }

    /// Makes it sample even the tracks that cannot be seen, to show what skipping them saves.
    pub fn sample_hidden_tracks(&mut self) {
        self.blender.skips = false;
    }

    #[inline]
    fn prepare_samples(&mut self, instance: InstanceId, now: f64) {
        let Some(id) = self.instances[instance].evaluator else { return };
        let Evaluator { members, sampled, .. } = &self.evaluators[id];
        if members.len() > 1 && sampled.is_none_or(|(moment, _)| moment != now) {
            let ((clock, shares), clip) =
                (self.shared_clock(id, now), &self.instances[instance].clip);
            let evaluator = &mut self.evaluators[id];
            evaluator.samples.get_or_insert_default().restart(clip, clip.timing.wrap(clock) as f32);
            evaluator.sampled = Some((now, shares));
        }
    }

    /// The instance with this key that has not been stopped.
    fn playing(&self, actor: ActorId, key: u128) -> Option<InstanceId> {
        let is_it =
            |&id: &InstanceId| self.instances[id].key == key && !self.instances[id].is_stopped();
        self.actors[actor].instances.iter().copied().find(is_it)
    }

    fn stop_instance(&mut self, id: InstanceId, now: f64) {
        self.leave(id);
        self.instances[id].stop(now);
    }

    /// Does all that is due for the actor before anything can change at `now`.
    #[inline]
    fn catch_up(&mut self, actor: ActorId, now: f64) {
        self.advance(now);
        if self.has_layers(actor) {
            self.step_layers(actor, now);
        }
        self.retire_ended(actor, now);
    }

    /// Removes the actor's instances that have ended, in the order in which they did.
    #[inline]
    fn retire_ended(&mut self, actor: ActorId, now: f64) {
        while let Some((end, id)) = self.first_end(actor, now) {
            self.retire(id, end);
        }
    }

    #[inline]
    fn first_end(&self, actor: ActorId, now: f64) -> Option<(f64, InstanceId)> {
        let instances = self.actors[actor].instances.iter();
        let ends = instances.filter_map(|&id| Some((self.instances[id].end(now)?, id)));
        ends.min_by(|a, b| a.0.total_cmp(&b.0))
    }

    fn retire(&mut self, id: InstanceId, end: f64) {
        self.leave(id);
        let instance = self.instances.remove(id).expect("it is in its actor's list");
        let actor = &mut self.actors[instance.actor];
        actor.instances.retain(|&other| other != id);
        // One that never had any weight has left no mark.
        if end > instance.started && instance.weight(end.midpoint(instance.started)) > 0.0 {
            actor.ended.retain(|(clip, _)| !Arc::ptr_eq(clip, &instance.clip));
            actor.ended.push((instance.clip.clone(), instance.clip_time(end) as f32));
        }
        self.list_priorities(instance.actor);
    }

    fn list_priorities(&mut self, actor: ActorId) {
        let Actor { instances, priorities, .. } = &mut self.actors[actor];
        let clips = instances.iter().map(|&id| &self.instances[id].clip);
        let groups =
            clips.flat_map(|clip| clip.rotations.groups.iter().chain(&clip.positions.groups));
        *priorities = groups.map(|group| group.priority).collect();
        priorities.sort_unstable_by(|a, b| b.cmp(a));
        priorities.dedup();
    }
}
