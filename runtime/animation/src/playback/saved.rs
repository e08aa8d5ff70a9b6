//! Saving a crowd, and taking an actor over from another.

use std::collections::HashMap;

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};
use slotmap::SlotMap;

use super::{Actor, ActorId, Crowd, Instance, MAX_INSTANCES, Merging};
use crate::saved::{Clips, require};
use crate::{Error, Library, Place, Pose};

/// Seconds, far past any clock and far from overflowing.
const LONGEST: f64 = 1e15;
const SPEEDS: std::ops::RangeInclusive<f64> = 1e-3..=1e3;

#[derive(Serialize, Deserialize)]
pub(crate) struct SavedCrowd {
    actors: SlotMap<ActorId, Actor>,
    poses: Vec<(ActorId, Vec<Quat>, Vec<Vec3>)>,
    ended: Vec<(ActorId, usize, f32)>,
    /// Each actor's are in its own order.
    plays: Vec<Play>,
    /// The evaluators, oldest first: their members' places in `plays`, and whether they are steered.
    groups: Vec<(Vec<usize>, bool)>,
}

#[derive(Serialize, Deserialize)]
struct Play {
    actor: ActorId,
    key: u128,
    clip: usize,
    started: f64,
    anchor: (f64, f64),
    lead: f64,
    stop: Option<f64>,
}

impl Crowd {
    /// Makes `actor` play what `original` does in another crowd, whose clock is `behind` this one's.
    pub fn take_over(
        &mut self,
        actor: ActorId,
        (from, original): (&Crowd, ActorId),
        behind: f64,
        library: &Library,
    ) {
        for id in std::mem::take(&mut self.actors[actor].instances) {
            self.leave(id);
            self.instances.remove(id);
        }
        let is_avatar = self.actors[actor].is_avatar;
        self.actors[actor] =
            Actor { instances: Vec::new(), is_avatar, ..from.actors[original].clone() };
        self.layered.remove(&actor);
        if let Some(layers) = &mut self.actors[actor].layers {
            layers.cross(behind);
            self.layered.insert(actor);
        }
        for played in from.actors[original].instances.iter().map(|&id| &from.instances[id]) {
            let id = self.instances.insert(Instance {
                actor,
                clip: library.own_copy(&played.clip).clone(),
                started: played.started + behind,
                anchor: (played.anchor.0 + behind, played.anchor.1),
                evaluator: None,
                ..*played
            });
            self.actors[actor].instances.push(id);
            if !played.is_stopped() {
                self.set_apart(id);
            }
        }
    }

    pub(crate) fn save(&self, clips: &mut Clips, now: f64) -> SavedCrowd {
        // Doing the ticks that are due now spares a restored crowd from trusting a count of them.
        let mut crowd = Crowd {
            actors: self.actors.clone(),
            instances: self.instances.clone(),
            evaluators: self.evaluators.clone(),
            steered: self.steered.clone(),
            evaluators_made: self.evaluators_made,
            ticks: self.ticks,
            ..Crowd::default()
        };
        crowd.advance(now);
        let (mut poses, mut ended, mut plays, mut places) =
            (Vec::new(), Vec::new(), Vec::new(), HashMap::new());
        for (actor, Actor { pose, ended: own_ended, instances, .. }) in &crowd.actors {
            poses.extend(
                pose.iter().map(|pose| (actor, pose.rotations.into(), pose.positions.into())),
            );
            ended.extend(
                own_ended.iter().map(|(clip, seconds)| (actor, clips.number(clip), *seconds)),
            );
            for &id in instances {
                let Instance { key, ref clip, started, anchor, lead, stop, .. } =
                    crowd.instances[id];
                places.insert(id, plays.len());
                plays.push(Play {
                    actor,
                    key,
                    clip: clips.number(clip),
                    started,
                    anchor,
                    lead,
                    stop,
                });
            }
        }
        let mut evaluators: Vec<_> = crowd.evaluators.values().collect();
        evaluators.sort_by_key(|evaluator| evaluator.serial);
        let groups = evaluators
            .iter()
            .map(|it| (it.members.iter().map(|id| places[id]).collect(), it.is_steered))
            .collect();
        SavedCrowd { actors: crowd.actors, poses, ended, plays, groups }
    }
}

impl SavedCrowd {
    pub fn restore(self, clips: &Clips, now: f64) -> Result<Crowd, Error> {
        let mut crowd = Crowd { actors: self.actors, ..Crowd::default() };
        crowd.advance(now);
        for (id, actor) in &mut crowd.actors {
            let Merging { max_start_time, max_drift, clock_fidelity } = actor.merging;
            let merges =
                max_start_time >= 0.0 && max_drift >= 0.0 && (0.0..=1.0).contains(&clock_fidelity);
            require(
                merges && SPEEDS.contains(&actor.speed),
                "an actor's settings are out of range",
            )?;
            actor.active = actor.lod.bones();
            if let Some(layers) = &actor.layers {
                require(layers.stepped.abs() < LONGEST, "an actor's last frame is out of range")?;
                crowd.layered.insert(id);
            }
        }
        for (actor, rotations, positions) in self.poses {
            let pose = rotations.try_into().ok().zip(positions.try_into().ok());
            let (rotations, positions) =
                pose.ok_or_else(|| Place::Whole.error("a pose is not of the skeleton"))?;
            crowd.saved_actor(actor)?.pose = Some(Box::new(Pose { rotations, positions }));
        }
        for (actor, clip, seconds) in self.ended {
            crowd.saved_actor(actor)?.ended.push((clips.get(clip)?, seconds));
        }
        let mut ungrouped = Vec::new();
        for Play { actor, key, clip, started, anchor, lead, stop } in self.plays {
            let times = [started, anchor.0, anchor.1, lead, stop.unwrap_or(0.0)];
            let Actor { speed, ref instances, .. } = *crowd.saved_actor(actor)?;
            require(
                times.iter().all(|it| it.abs() < LONGEST) && instances.len() < MAX_INSTANCES,
                "a clip's playing is out of range",
            )?;
            let id = crowd.instances.insert(Instance {
                actor,
                key,
                clip: clips.get(clip)?,
                started,
                evaluator: None,
                speed,
                anchor,
                lead,
                stop,
            });
            crowd.actors[actor].instances.push(id);
            crowd.list_priorities(actor);
            ungrouped.push(Some(id));
        }
        for (places, is_steered) in self.groups {
            let members: Option<Vec<_>> =
                places.iter().map(|&place| ungrouped.get_mut(place)?.take()).collect();
            let members = members
                .filter(|it| !it.is_empty())
                .ok_or_else(|| Place::Whole.error("a group of players is broken"))?;
            let evaluator = crowd.gather(members);
            if is_steered {
                crowd.steer_from_now(evaluator);
            }
        }
        Ok(crowd)
    }
}

impl Crowd {
    fn saved_actor(&mut self, actor: ActorId) -> Result<&mut Actor, Error> {
        self.actors.get_mut(actor).ok_or_else(|| Place::Whole.error("an actor is missing"))
    }
}
