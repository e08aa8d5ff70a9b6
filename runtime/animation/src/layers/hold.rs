//! A constraint while it is in force. Each frame it bends its chain, and so replaces the samples
//! of its own clip before they are blended.

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::constraint::{Constraint, LONGEST_CHAIN};
use super::relaxation::relax;
use super::turning::mix;
use super::{Plane, Step};
use crate::{Bone, Clip, Frame, Pose};

/// The ground is looked for this many metres above and below the source.
const PROBE: f32 = 1.0;

const LETTING_GO_HALF_LIFE: f32 = 0.1;
const TAKING_HOLD_HALF_LIFE: f32 = 0.3;

/// A target is out of reach once this share of its distance squared is past the reach squared.
const SLACK: f32 = 0.95;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Hold {
    /// From 0 to 1. It falls while the target is out of reach.
    grip: f32,
    /// Where the chain's middle joints were last, relative to the pelvis.
    middle: [Vec3; LONGEST_CHAIN - 1],
    /// How fast those joints have been moving. The faster, the sooner they go back to their keys.
    unrest: f32,
    /// The place on the ground that the source is held to, in the world's coordinates.
    pin: Option<Plane>,
}

impl Hold {
    /// Works one frame, at so many seconds into the clip, on from the frame before if the constraint
    /// was in force then. Gives `None` if there is nothing to hold, such as no ground.
    pub fn step(
        before: Option<Self>,
        constraint: &Constraint,
        (clip, seconds): (&Clip, f32),
        step: &Step<'_>,
        samples: &mut Pose,
    ) -> Option<Self> {
        let mut hold = match before {
            Some(hold) if !constraint.is_easing_in(seconds) => hold,
            _ => Self::take(constraint, step, before.map_or(0.0, |hold| hold.unrest)),
        };
        let mut pose = step.last.clone();
        for bone in constraint.chain.iter().filter(|&&bone| clip.rotations.has(bone)) {
            pose.rotations[bone.index()] = samples.rotations[bone.index()];
        }
        let source = constraint.source_point(&pose);
        let target = hold.target(constraint, step, &pose, source)?;
        let (tip, ease) = (constraint.chain[0], constraint.ease(seconds));
        if constraint.chain.len() == 1 {
            let weight = hold.regrip(step, true) * ease;
            let shift = parent_rotation(&pose, tip).conjugate() * (target - source) * weight;
            pose.positions[tip.index()] += shift;
        } else {
            hold.bend(constraint, step, &mut pose, (source, target), ease);
        }
        // A file may hold offsets so great that the arithmetic overflows.
        constraint.source_point(&pose).length().is_finite().then_some(())?;
        if constraint.chain.len() == 1 {
            samples.positions[tip.index()] = pose.positions[tip.index()];
        }
        for bone in &constraint.chain {
            samples.rotations[bone.index()] = pose.rotations[bone.index()];
        }
        Some(hold)
    }

    /// Keeps the pin where it is relative to an actor that has been set down somewhere else.
    pub(super) fn carry_pin(&mut self, old: Frame, new: Frame) {
        self.pin = self.pin.map(|Plane { point, normal }| Plane {
            point: new.place(old.localise(point)),
            normal: new.rotation * (old.rotation.conjugate() * normal),
        });
    }

    fn take(constraint: &Constraint, step: &Step<'_>, unrest: f32) -> Self {
        let mut hold = Self { grip: 1.0, unrest, ..Self::default() };
        let pelvis = step.last.local(Bone::PELVIS);
        for (place, &bone) in hold.middle.iter_mut().zip(constraint.middle()) {
            *place = pelvis.localise(step.last.frame_of(bone).position);
        }
        if let (true, Some(ground)) = (constraint.is_to_ground(), step.surroundings.ground) {
            let source = step.surroundings.root.place(constraint.source_point(step.last));
            let rise = (ground.point - source).dot(ground.normal) / ground.normal.z;
            let point = source + Vec3::Z * rise + constraint.target_offset;
            hold.pin = (rise.abs() <= PROBE).then_some(Plane { point, ..ground });
        }
        hold
    }

    /// Where the source should be, in model space.
    fn target(
        &self,
        constraint: &Constraint,
        step: &Step<'_>,
        pose: &Pose,
        source: Vec3,
    ) -> Option<Vec3> {
        let (point, normal) = match constraint.target {
            Some(volume) => {
                let point = volume.point(pose, constraint.target_offset);
                let inwards = || constraint.source.frame(pose).rotation * -constraint.source_offset;
                let outwards = point - volume.frame(pose).position;
                (point, if outwards == Vec3::ZERO { inwards() } else { outwards })
            }
            None => {
                let (root, pin) = (step.surroundings.root, self.pin?);
                (root.localise(pin.point), root.rotation.conjugate() * pin.normal)
            }
        };
        let normal = normal.normalize_or_zero();
        Some(if constraint.is_plane {
            source + normal * (point - source).dot(normal)
        } else {
            point
        })
    }

    fn regrip(&mut self, step: &Step<'_>, is_in_reach: bool) -> f32 {
        let (goal, half_life) =
            if is_in_reach { (1.0, TAKING_HOLD_HALF_LIFE) } else { (0.0, LETTING_GO_HALF_LIFE) };
        self.grip += (goal - self.grip) * step.closing(half_life);
        self.grip
    }

    /// Turns a chain of two bones or more, from its keyed `pose`.
    fn bend(
        &mut self,
        constraint: &Constraint,
        step: &Step<'_>,
        pose: &mut Pose,
        (source, target): (Vec3, Vec3),
        ease: f32,
    ) {
        let (chain, base) = (&constraint.chain, constraint.chain.len() - 1);
        let mut places = [source; LONGEST_CHAIN + 1];
        let mut lengths = [0.0; LONGEST_CHAIN];
        for joint in 1..=base {
            places[joint] = pose.frame_of(chain[joint]).position;
            lengths[joint - 1] = places[joint].distance(places[joint - 1]);
        }
        let total: f32 = lengths.iter().sum();
        let reach = total + pose.frame_of(chain[0]).position.distance(source);
        let is_in_reach = SLACK * target.distance_squared(places[base]) <= reach * reach;
        let weight = self.regrip(step, is_in_reach) * ease;

        let pelvis = pose.local(Bone::PELVIS);
        let haste = 0.2 + (8.0 - 0.2) * (self.unrest / 0.5).min(1.0);
        places[0] = source.lerp(target, weight);
        for joint in 1..base {
            let goal = places[joint] + (target - source) * lengths[joint] / total;
            let remembered = pelvis.place(self.middle[joint - 1]);
            places[joint] = remembered.lerp(goal, step.closing(1.0 / haste));
        }
        relax(&mut places[..=base], &lengths);
        swing(constraint, pose, &places, weight);

        let mut moved = 0.0;
        for (remembered, &place) in self.middle.iter_mut().zip(&places[1..base]) {
            let place = pelvis.localise(place);
            moved += place.distance_squared(std::mem::replace(remembered, place));
        }
        if base > 1 {
            self.unrest = (moved / step.elapsed.max(0.02) / (reach * (base - 1) as f32)).sqrt();
        }
    }
}

/// Points each bone of the chain at its child's solved place. The tip keeps its bearing.
fn swing(constraint: &Constraint, pose: &mut Pose, places: &[Vec3], weight: f32) {
    let turn_to = |pose: &mut Pose, bone: Bone, rotation: Quat| {
        let local = parent_rotation(pose, bone).conjugate() * rotation;
        pose.rotations[bone.index()] = mix(pose.rotations[bone.index()], local, weight);
    };
    let chain = &constraint.chain;
    let bearing = pose.frame_of(chain[0]).rotation;
    for joint in (1..chain.len()).rev() {
        let frame = pose.frame_of(chain[joint]);
        let child = match joint {
            1 => constraint.source_point(pose),
            _ => pose.frame_of(chain[joint - 1]).position,
        };
        let (from, to) = (child - frame.position, places[joint - 1] - places[joint]);
        if let (Some(from), Some(to)) = (from.try_normalize(), to.try_normalize()) {
            turn_to(pose, chain[joint], Quat::from_rotation_arc(from, to) * frame.rotation);
        }
    }
    turn_to(pose, chain[0], bearing);
}

fn parent_rotation(pose: &Pose, bone: Bone) -> Quat {
    bone.parent().map_or(Quat::IDENTITY, |parent| pose.frame_of(parent).rotation)
}
