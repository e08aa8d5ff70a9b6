//! Rapier's world, which changes only by [`Edit`]s and steps.

use std::collections::BTreeMap;

use glam::Vec3;
use rapier3d::prelude::*;

use super::building::{self, Families, owner_of};
use super::convert::{our_pose, our_vector, pose, vector};
use super::journal::Edit;
use crate::{Body, Bounds, Joint, Motion, Role, Side, Touch};

/// A new world remembers no impulses, so its first step needs more passes to hold a stack up.
const FIRST_PASSES: usize = 12;

/// Parts this near each other touch, even if neither presses on the other.
const TOUCHING: f32 = 0.005;
/// A body that is faster than this is swept against other free bodies too.
const BULLET_SPEED: f32 = 10.0;

pub(super) struct LiveWorld {
    world: PhysicsWorld,
    /// By id.
    members: BTreeMap<u64, Member>,
    joints: Vec<Joint>,
}

struct Member {
    /// As rapier has it now.
    body: Body,
    handle: RigidBodyHandle,
    /// Whether the step whose edits are being found has it too.
    is_wanted: bool,
}

impl LiveWorld {
    pub fn over(ground: Bounds) -> Self {
        let mut world = building::world_over(ground);
        world.integration_parameters.num_internal_pgs_iterations = FIRST_PASSES;
        Self { world, members: BTreeMap::new(), joints: Vec::new() }
    }

    pub fn bodies(&self) -> Vec<Body> {
        self.members.values().map(|member| member.body.clone()).collect()
    }

    /// The edits after which it holds just those of `bodies` that `chosen` lists.
    pub fn edits_towards(
        &mut self,
        bodies: &[Body],
        chosen: &[usize],
        joints: &[Joint],
    ) -> Vec<Edit> {
        let (mut edits, mut has_newcomer) = (Vec::new(), false);
        self.members.values_mut().for_each(|member| member.is_wanted = false);
        for &index in chosen {
            let Body { id, solid, nature, motion } = &bodies[index];
            let known = self.members.get_mut(id).map(|member| {
                member.is_wanted = true;
                &member.body
            });
            match known.filter(|known| known.nature == *nature && *known.solid == **solid) {
                Some(known) if known.motion == *motion => {}
                Some(_) => edits.push(Edit::Move(*id, *motion)),
                None => {
                    has_newcomer = true;
                    edits.push(Edit::Put(*id, solid.clone(), *nature, *motion));
                }
            }
        }
        let absent = self.members.iter().filter(|(_, member)| !member.is_wanted);
        edits.extend(absent.map(|(&id, _)| Edit::Remove(id)));
        // A body that is replaced loses its joints.
        if self.joints != joints || has_newcomer && !joints.is_empty() {
            edits.push(Edit::Join(joints.to_vec()));
        }
        edits
    }

    pub fn apply(&mut self, edits: &[Edit]) {
        for edit in edits {
            match edit {
                Edit::Put(id, solid, nature, motion) => {
                    self.remove(*id);
                    self.add(Body {
                        id: *id,
                        solid: solid.clone(),
                        nature: *nature,
                        motion: *motion,
                    });
                }
                Edit::Move(id, motion) => self.set_motion(*id, motion),
                Edit::Remove(id) => self.remove(*id),
                Edit::Join(joints) => self.set_joints(joints),
            }
        }
    }

    pub fn step(&mut self) {
        self.world.step_with_events(&Families, &());
        self.world.integration_parameters.num_internal_pgs_iterations = 1;
        for Member { body, handle, .. } in
            self.members.values_mut().filter(|it| it.body.nature.role != Role::Fixed)
        {
            let moved = &self.world.bodies[*handle];
            body.motion.pose = our_pose(moved.position());
            (body.motion.velocity, body.motion.spin) =
                (our_vector(moved.linvel()), our_vector(moved.angvel()));
            let is_bullet = body.is_free() && body.motion.velocity.length() > BULLET_SPEED;
            if is_bullet != moved.is_ccd_enabled() {
                self.world.bodies[*handle].enable_ccd(is_bullet);
            }
        }
    }

    /// Gives the caller's free bodies their new motion, and returns what touches.
    pub fn read_back(&self, bodies: &mut [Body], chosen: &[usize]) -> Vec<Touch> {
        let mut by_handle = Vec::new();
        for &index in chosen {
            let Member { body, handle, .. } = &self.members[&bodies[index].id];
            let slot = handle.into_raw_parts().0 as usize;
            by_handle.resize(by_handle.len().max(slot + 1), 0);
            by_handle[slot] = index;
            if body.is_free() && body.motion.is_sound() {
                bodies[index].motion = body.motion;
            }
        }
        self.touches(|collider| {
            let body = by_handle[collider.parent()?.into_raw_parts().0 as usize];
            Some(Side { body, part: owner_of(collider).part })
        })
    }

    fn touches(&self, side_of: impl Fn(&Collider) -> Option<Side>) -> Vec<Touch> {
        let PhysicsWorld { narrow_phase, colliders, .. } = &self.world;
        let contacts = narrow_phase
            .contact_pairs()
            .filter(|pair| pair.has_any_active_contact())
            .filter_map(|pair| {
                let (manifold, deepest) = pair.find_deepest_contact()?;
                if deepest.dist > TOUCHING && pair.total_impulse_magnitude() == 0.0 {
                    return None;
                }
                let (one, other) = (&colliders[pair.collider1], &colliders[pair.collider2]);
                let normal = our_vector(manifold.data.normal);
                let point = our_vector(one.position() * deepest.local_p1);
                Some(match (side_of(one), side_of(other)) {
                    (Some(first), second) => Touch { first, second, point, normal: -normal },
                    (None, first) => Touch { first: first?, second: None, point, normal },
                })
            });
        let overlaps = narrow_phase.intersection_pairs().filter_map(|(one, other, is_inside)| {
            let first = side_of(&colliders[one]).filter(|_| is_inside)?;
            let point = our_vector(colliders[one].translation());
            Some(Touch { first, second: side_of(&colliders[other]), point, normal: Vec3::ZERO })
        });
        contacts.chain(overlaps).collect()
    }

    fn add(&mut self, body: Body) {
        let handle = self.world.bodies.insert(building::rigid_body(&body));
        for part in 0..body.solid.pieces.len() {
            self.world.insert_collider(building::collider(&body, part), Some(handle));
        }
        let (id, motion) = (body.id, body.motion);
        self.members.insert(id, Member { body, handle, is_wanted: true });
        self.set_motion(id, &motion);
    }

    fn remove(&mut self, id: u64) {
        if let Some(member) = self.members.remove(&id) {
            self.world.remove_body(member.handle);
        }
    }

    fn set_motion(&mut self, id: u64, motion: &Motion) {
        let Some(Member { body, handle, .. }) = self.members.get_mut(&id) else { return };
        let target = &mut self.world.bodies[*handle];
        if body.motion.pose != motion.pose {
            target.set_position(pose(motion.pose), true);
        }
        target.set_linvel(vector(motion.velocity), true);
        target.set_angvel(vector(motion.spin), true);
        if body.is_free() {
            target.reset_forces(true);
            target.add_force(vector(motion.acceleration * body.solid.mass), true);
            target.enable_ccd(motion.velocity.length() > BULLET_SPEED);
        }
        body.motion = *motion;
    }

    fn set_joints(&mut self, joints: &[Joint]) {
        for handle in Vec::from_iter(self.world.impulse_joints().map(|(handle, _)| handle)) {
            self.world.remove_impulse_joint(handle);
        }
        for joint in joints {
            if let [Some(first), Some(second)] = joint.ends.map(|(id, _)| self.members.get(&id))
                && first.handle != second.handle
            {
                self.world.insert_impulse_joint(
                    first.handle,
                    second.handle,
                    building::joint(joint),
                );
            }
        }
        self.joints = joints.to_vec();
    }
}
