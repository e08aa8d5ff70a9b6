//! Rapier's bodies, colliders and joints, made from ours.

use rapier3d::prelude::*;

use super::convert::{pose, vector};
use crate::{Body, Bounds, Joint, Presence, Role, STEP, Surface};

const EARTH: Surface = Surface { friction: 0.3, restitution: 0.0 };

/// A family is held together by joints, whose limits give way under load without this much more work.
const JOINTED_SUBSTEPS: usize = 12;
const JOINTED_PASSES: usize = 3;

/// A thin limb that turns too easily chatters against its limits. So none turns more easily than if its
/// mass were this many metres from its middle.
const JOINTED_GYRATION: f32 = 0.2;
/// A limb that is stopped after the step, as other bodies are, is torn from its joint, which then flings
/// the whole family. So its contacts are found up to this many metres ahead.
const JOINTED_FORESIGHT: f32 = 5.0;
/// A motor that holds a joint still this firmly, up to its greatest torque, acts as dry friction.
const FRICTION_GRIP: f32 = 1000.0;

const GROUND: Group = Group::GROUP_1;
const FIXED: Group = Group::GROUP_2;
const FREE: Group = Group::GROUP_3;
const PHANTOM: Group = Group::GROUP_4;
const DETECTOR: Group = Group::GROUP_5;

/// What a collider remembers of the body that it is from.
pub(super) struct Owner {
    pub part: usize,
    family: u32,
}

pub(super) fn owner_of(collider: &Collider) -> Owner {
    Owner { part: collider.user_data as u32 as usize, family: (collider.user_data >> 32) as u32 }
}

/// Lets the bodies of one family pass through each other.
pub(super) struct Families;

impl PhysicsHooks for Families {
    fn filter_contact_pair(&self, context: &PairFilterContext) -> Option<SolverFlags> {
        let [first, second] = [context.collider1, context.collider2]
            .map(|handle| owner_of(&context.colliders[handle]).family);
        (first == 0 || first != second).then(SolverFlags::default)
    }
}

/// Gravity is left to each body's acceleration.
pub(super) fn world_over(ground: Bounds) -> PhysicsWorld {
    let mut world = PhysicsWorld { gravity: Vector::ZERO, ..PhysicsWorld::default() };
    world.integration_parameters.dt = STEP;
    let half = (ground.max - ground.min) / 2.0;
    let slab = with_surface(ColliderBuilder::cuboid(half.x, half.y, half.z), EARTH)
        .translation(vector(ground.min + half))
        .collision_groups(groups(GROUND, Group::ALL));
    world.colliders.insert(slab);
    world
}

pub(super) fn rigid_body(body: &Body) -> RigidBodyBuilder {
    let jointed = usize::from(body.nature.family.is_some());
    let builder = match body.nature.role {
        Role::Free => RigidBodyBuilder::dynamic()
            .additional_mass_properties(inertia_of(body))
            .angular_damping(body.nature.spin_damping)
            .additional_solver_iterations(jointed * JOINTED_SUBSTEPS)
            .additional_pgs_iterations(jointed * JOINTED_PASSES)
            .soft_ccd_prediction(jointed as f32 * JOINTED_FORESIGHT)
            .gyroscopic_forces_enabled(false),
        Role::Fixed => RigidBodyBuilder::fixed(),
        Role::Carried => RigidBodyBuilder::kinematic_velocity_based(),
    };
    builder.pose(pose(body.motion.pose)).can_sleep(false)
}

fn inertia_of(body: &Body) -> MassProperties {
    let own = body.solid.inertia_with(body.nature.locks);
    if body.nature.family.is_none() {
        return own;
    }
    let moments = own.principal_inertia().max(Vector::splat(own.mass() * JOINTED_GYRATION.powi(2)));
    let axes = own.principal_inertia_local_frame;
    MassProperties::with_principal_inertia_frame(own.local_com, own.mass(), moments, axes)
}

pub(super) fn collider(body: &Body, part: usize) -> ColliderBuilder {
    let (piece, nature) = (&body.solid.pieces[part], &body.nature);
    let ((shape, local), mut surface) = (piece.shape(), piece.part.surface);
    if nature.is_frictionless {
        surface.friction = 0.0;
    }
    let own = if body.is_free() { FREE } else { FIXED };
    let groups = match nature.presence {
        Presence::Solid if piece.part.only_shoves => groups(own, FREE | DETECTOR),
        Presence::Solid => groups(own, GROUND | FIXED | FREE | DETECTOR),
        Presence::Phantom => groups(PHANTOM, GROUND),
        Presence::Detector => groups(DETECTOR, FIXED | FREE),
    };
    let family = nature.family.map_or(0, u32::from);
    // Without a hook rapier reuses old points of contact, on which a turning platform's load creeps outwards.
    let is_hooked = family != 0 || nature.role == Role::Carried;
    let hooks = if is_hooked { ActiveHooks::FILTER_CONTACT_PAIRS } else { ActiveHooks::empty() };
    with_surface(ColliderBuilder::new(shape.clone()), surface)
        .position(pose(*local))
        .density(0.0)
        .sensor(nature.presence == Presence::Detector)
        .collision_groups(groups)
        .active_hooks(hooks)
        .user_data(u128::from(family) << 32 | part as u128)
}

pub(super) fn joint(joint: &Joint) -> GenericJoint {
    let [(_, first), (_, second)] = joint.ends;
    let mut locked = JointAxesMask::LOCKED_SPHERICAL_AXES;
    let mut builder =
        GenericJointBuilder::new(locked).local_frame1(pose(first)).local_frame2(pose(second));
    for (axis, limits) in
        [JointAxis::AngX, JointAxis::AngY, JointAxis::AngZ].into_iter().zip(joint.limits)
    {
        if limits == [0.0; 2] {
            locked |= axis.into()
        } else {
            builder = builder
                .limits(axis, limits)
                .motor_velocity(axis, 0.0, FRICTION_GRIP)
                .motor_max_force(axis, joint.friction)
        }
    }
    builder.locked_axes(locked).build()
}

/// Rapier has no geometric mean, but the product of two roots is one.
fn with_surface(builder: ColliderBuilder, surface: Surface) -> ColliderBuilder {
    builder
        .friction(surface.friction.sqrt())
        .friction_combine_rule(CoefficientCombineRule::Multiply)
        .restitution(surface.restitution)
        .restitution_combine_rule(CoefficientCombineRule::Multiply)
}

fn groups(own: Group, others: Group) -> InteractionGroups {
    InteractionGroups::new(own, others, InteractionTestMode::And)
}
