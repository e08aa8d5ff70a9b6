//! A ragdoll: where its limbs are, and the pose that they give.

use glam::{Quat, Vec3};
use lslvm_animation::{Bone, Pose};
use lslvm_physics::{Bounds, STEP};
use serde::{Deserialize, Serialize};

use super::anatomy::{ANATOMY, LIMB_COUNT};
use crate::model::border::portable;
use crate::model::space::{Placement, is_rotation};

const RISING_SECONDS: f32 = 0.3;

/// No clip moves a bone so far, in metres.
const LONGEST_REACH: f32 = 1000.0;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Doll {
    /// In the order of [`ANATOMY`].
    pub limbs: [Limb; LIMB_COUNT],
    /// The bones that were not at rest as it collapsed, by their indexes. Those without a limb stay so.
    held: Vec<(usize, Placement)>,
    /// How long it has been since it came down, or was last disturbed.
    pub landed_frames: u32,
}

portable!(Doll { limbs, held, landed_frames });

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Limb {
    /// In the region's axes, from the avatar's position. So whatever moves the avatar moves it.
    pub place: Placement,
    /// Where its bone would be, unturned, in the frame of the limb that it hangs from.
    pub socket: Placement,
    /// Its rotation in that frame, for as long as its joint is locked.
    pub locked_at: Quat,
    pub velocity: Vec3,
    pub spin: Vec3,
}

portable!(Limb { place, socket, locked_at, velocity, spin });

/// A doll that has got up, and whose pose is giving way to that of the clips.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Rising {
    pub doll: Doll,
    pub frames: u32,
}

portable!(Rising { doll, frames });

impl Doll {
    /// `ground` is what the pose is relative to, from the avatar's position.
    pub fn new(pose: &Pose, ground: Placement, velocity: Vec3) -> Self {
        let bones = pose.in_model_space().map(|bone| ground.compose(bone.into()));
        let limbs = ANATOMY.each_ref().map(|segment| {
            let mut place = bones[segment.bone.index()];
            place.rotation = place.rotation.normalize();
            let socket = segment.parent.zip(segment.bone.parent()).map(|(limb, above)| {
                let unturned = Placement { position: place.position, ..bones[above.index()] };
                bones[ANATOMY[limb].bone.index()].localise(unturned)
            });
            Limb {
                place,
                socket: socket.unwrap_or_default(),
                locked_at: Quat::IDENTITY,
                velocity,
                spin: Vec3::ZERO,
            }
        });
        let rest = Pose::default();
        let moved = Bone::all().skip(1).filter(|&bone| pose.local(bone) != rest.local(bone));
        let held = moved.map(|bone| (bone.index(), pose.local(bone).into())).collect();
        Self { limbs, held, landed_frames: 0 }
    }

    /// `ground` is as for [`Doll::new`].
    pub fn pose(&self, ground: Placement) -> Pose {
        let mut pose = Pose::default();
        for &(bone, Placement { position, rotation }) in &self.held {
            (pose.positions[bone], pose.rotations[bone]) = (position, rotation);
        }
        for (limb, segment) in self.limbs.iter().zip(&*ANATOMY) {
            let above = segment.parent.map(|it| self.limbs[it].place.compose(limb.socket));
            let local = above.unwrap_or(ground).localise(limb.place);
            pose.rotations[segment.bone.index()] = local.rotation.normalize();
            if above.is_none() {
                pose.positions[segment.bone.index()] = local.position - segment.bone.offset();
            }
        }
        pose
    }

    /// Notes how each joint is turned now.
    pub fn lock_joints(&mut self) {
        for (index, segment) in ANATOMY.iter().enumerate() {
            let above = self.limbs[segment.parent.unwrap_or(index)].place;
            self.limbs[index].locked_at =
                above.localise(self.limbs[index].place).rotation.normalize();
        }
    }

    /// Keeps the limbs where they are while the avatar's position changes by so much.
    pub fn stay_behind(&mut self, change: Vec3) {
        self.limbs.iter_mut().for_each(|limb| limb.place.position -= change);
    }

    /// Where each limb is in the region, for an avatar at `position`.
    pub fn places(&self, position: Vec3) -> [Placement; LIMB_COUNT] {
        let moved = |it: Placement| Placement { position: position + it.position, ..it };
        self.limbs.each_ref().map(|limb| moved(limb.place))
    }

    pub fn bounds(&self, position: Vec3) -> Bounds {
        let placed = self.places(position).into_iter().zip(&*ANATOMY);
        let each = placed.map(|(place, segment)| segment.solid.bounds().at(place.into()));
        each.reduce(Bounds::union).unwrap_or_default()
    }

    pub fn is_valid(&self) -> bool {
        let Self { limbs, held, landed_frames: _ } = self;
        let is_sound =
            |it: &Placement| it.position.length() < LONGEST_REACH && is_rotation(it.rotation);
        limbs.iter().all(|limb| {
            is_sound(&limb.place) && is_sound(&limb.socket) && is_rotation(limb.locked_at)
        }) && held.iter().all(|(bone, it)| *bone < lslvm_animation::BONE_COUNT && is_sound(it))
    }
}

impl Rising {
    pub fn is_over(&self) -> bool {
        self.frames as f32 * STEP >= RISING_SECONDS
    }

    /// The pose on its way from the doll's to the one that is `playing`.
    pub fn pose(&self, ground: Placement, playing: &Pose) -> Pose {
        let time = (self.frames as f32 * STEP / RISING_SECONDS).min(1.0);
        let (share, limp) = (time * time * (3.0 - 2.0 * time), self.doll.pose(ground));
        Pose {
            rotations: std::array::from_fn(|it| {
                limp.rotations[it].lerp(playing.rotations[it], share)
            }),
            positions: std::array::from_fn(|it| {
                limp.positions[it].lerp(playing.positions[it], share)
            }),
        }
    }
}
