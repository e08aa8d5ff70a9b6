//! The solids that stand for objects and avatars. Cuts and hollows are filled in.

use std::f32::consts::FRAC_PI_2;
use std::sync::Arc;

use glam::{Quat, Vec2, Vec3};
use lslvm_compiler::builtins::constants::*;
use lslvm_physics::{Form, Part, Pose, Solid, Surface};

use super::material::Material;
use super::walker::KNEE_HEIGHT;
use crate::model::ids::PrimId;
use crate::model::physique::{AVATAR_MASS, AVATAR_SIZE};
use crate::model::population::prim::Prim;
use crate::model::space::Placement;
use crate::model::values::item;

/// A larger object cannot be physical.
pub(crate) const MOST_SHAPES: usize = 32;

/// The height of a sitter, from a little under its middle.
const SEATED_HEIGHT: f32 = 1.1;

pub(crate) struct Shape {
    /// In the root's frame.
    pub solid: Arc<Solid>,
    /// The prim of each part. Sitters' parts come after these.
    pub prims: Vec<PrimId>,
    /// In lindograms.
    pub mass: f32,
    /// What `llTargetOmega` holds it at.
    pub held_spin: Option<Vec3>,
}

impl Shape {
    /// `prims` begins with the root. The sitters are placed relative to that.
    pub fn new<'a>(
        prims: impl Iterator<Item = (PrimId, &'a Prim)> + Clone,
        material: Material,
        sitters: &[Placement],
    ) -> Self {
        let mass = material.mass_of(prims.clone().map(|(_, prim)| prim));
        let omega =
            prims.clone().next().and_then(|(_, root)| root.parameters.get_if_set(PRIM_OMEGA, 0));
        let spin = omega
            .filter(|omega| item::<f32>(omega, 2) != 0.0)
            .map(|omega| item::<Vec3>(omega, 0) * item::<f32>(omega, 1));
        let shaped = prims.enumerate().filter(|(index, (_, prim))| *index == 0 || has_shape(prim));
        let (ids, mut parts): (Vec<_>, Vec<_>) = shaped
            .map(|(index, (id, prim))| {
                let place = if index == 0 { Placement::default() } else { prim.local() };
                (id, part_of(prim, place.into(), material.surface_of(prim)))
            })
            .unzip();
        parts.extend(
            sitters.iter().map(|&place| Part { has_weight: false, ..seated_part(place.into()) }),
        );
        Self {
            solid: Solid::new(parts, mass).into(),
            prims: ids,
            mass,
            held_spin: spin.filter(|&spin| spin != Vec3::ZERO),
        }
    }

    /// The spin that an angular impulse gives it, while it has this rotation.
    pub fn spin_from(&self, impulse: Vec3, rotation: Quat) -> Vec3 {
        rotation * (self.solid.inverse_gyration() * (rotation.conjugate() * impulse)) / self.mass
    }
}

pub(crate) fn has_shape(prim: &Prim) -> bool {
    let kind = prim.parameters.get_if_set(PRIM_PHYSICS_SHAPE_TYPE, 0);
    kind.is_none_or(|kind| item::<i32>(kind, 0) != PRIM_PHYSICS_SHAPE_NONE)
}

/// An avatar's solids, about its middle.
pub(crate) struct Figures {
    pub standing: Arc<Solid>,
    /// Its legs pass through steps, which the region lifts it over.
    pub walking: Arc<Solid>,
    pub seated: Arc<Solid>,
}

impl Default for Figures {
    fn default() -> Self {
        let part = |form, height: f32, middle: f32| Part {
            pose: Pose::at(Vec3::Z * middle),
            ..Part::new(form, Vec2::splat(AVATAR_SIZE.x).extend(height), Surface::default())
        };
        let trunk = part(Form::Capsule, AVATAR_SIZE.z - KNEE_HEIGHT, KNEE_HEIGHT / 2.0);
        let legs = Part {
            only_shoves: true,
            ..part(Form::CYLINDER, AVATAR_SIZE.z / 2.0, -AVATAR_SIZE.z / 4.0)
        };
        let solid = |parts| Solid::new(parts, AVATAR_MASS).into();
        Self {
            standing: solid(vec![part(Form::Capsule, AVATAR_SIZE.z, 0.0)]),
            walking: solid(vec![trunk, legs]),
            seated: solid(vec![seated_part(Pose::default())]),
        }
    }
}

fn seated_part(pose: Pose) -> Part {
    let size = Vec2::splat(AVATAR_SIZE.x).extend(SEATED_HEIGHT);
    Part {
        pose: pose.compose(Pose::at(Vec3::Z * 0.3)),
        ..Part::new(Form::Capsule, size, Surface::default())
    }
}

fn part_of(prim: &Prim, pose: Pose, surface: Surface) -> Part {
    let plain = |form| Part { pose, ..Part::new(form, prim.size, surface) };
    let Some(values) = prim.parameters.get_if_set(PRIM_TYPE, 0) else { return plain(Form::BOX) };
    let column = |sides| {
        // A top that is larger than 1 is a bottom that is smaller.
        let (top, shift) = (item::<Vec3>(values, 5).truncate(), item::<Vec3>(values, 6).truncate());
        plain(Form::Column {
            sides,
            bottom: (2.0 - top).min(Vec2::ONE),
            top: top.min(Vec2::ONE),
            shift,
        })
    };
    match item(values, 0) {
        PRIM_TYPE_BOX => column(Some(4)),
        PRIM_TYPE_CYLINDER => column(None),
        PRIM_TYPE_PRISM => column(Some(3)),
        // These go round the X axis.
        PRIM_TYPE_TORUS | PRIM_TYPE_TUBE | PRIM_TYPE_RING => Part {
            size: Vec3::new(prim.size.z, prim.size.y, prim.size.x),
            pose: pose
                .compose(Pose { position: Vec3::ZERO, rotation: Quat::from_rotation_y(FRAC_PI_2) }),
            ..plain(Form::CYLINDER)
        },
        _ => plain(Form::Ellipsoid),
    }
}
