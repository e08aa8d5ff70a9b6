//! What a ray hits.

use glam::Vec3;
use lslvm_compiler::builtins::constants::*;
use lslvm_physics::Hit;

use crate::model::fuel::Work;
use crate::model::ids::{ObjectId, Thing};
use crate::model::physics::anatomy::ANATOMY;
use crate::model::region::RegionState;
use crate::model::space::is_in_region;

/// The fuel for trying one prim, in values.
const VALUES_PER_PRIM: usize = 4;

/// What a ray passes through.
#[derive(Clone, Copy, Default)]
pub(crate) struct Blindness {
    /// `RC_REJECT_*` bits.
    pub rejected: i32,
    pub sees_phantoms: bool,
}

pub(crate) struct RayHit {
    /// `None` for the ground.
    pub thing: Option<Thing>,
    pub position: Vec3,
    pub normal: Vec3,
}

/// Everything that a ray enters, nearest first, and among equals oldest first.
pub(crate) fn cast(
    region: &mut RegionState,
    from: Vec3,
    to: Vec3,
    blindness: Blindness,
) -> Vec<RayHit> {
    if from == to {
        return Vec::new();
    }
    let mut hits: Vec<(Option<Thing>, Hit)> = Vec::new();
    let mut objects = region.population.still_along(from, to);
    objects.extend(region.physics.awake.values());
    objects.sort_by_key(|&object| region[object].serial);
    for object in objects {
        if is_seen(region, object, blindness) {
            let (shape, pose) =
                (region.population.shape_of(object), region.root_placement(object).into());
            region.meter.charge(Work::Values(VALUES_PER_PRIM * shape.prims.len()));
            hits.extend(
                shape
                    .solid
                    .hits(pose, from, to)
                    .map(|hit| (Some(Thing::Prim(shape.prims[hit.part])), hit)),
            );
        }
    }
    if blindness.rejected & RC_REJECT_AGENTS == 0 {
        for avatar in region.present_avatars().collect::<Vec<_>>() {
            if let Some(doll) = region[avatar].doll() {
                region.meter.charge(Work::Values(VALUES_PER_PRIM * ANATOMY.len()));
                let limbs = doll.places(region[avatar].local().position).into_iter().zip(&*ANATOMY);
                let found = limbs.flat_map(|(place, it)| it.solid.hits(place.into(), from, to));
                let nearest = found.min_by(|first, second| first.share.total_cmp(&second.share));
                hits.extend(nearest.map(|hit| (Some(Thing::Avatar(avatar)), hit)));
                continue;
            }
            let (is_sitting, pose) =
                (region[avatar].is_sitting(), region.placement_of(Thing::Avatar(avatar)).into());
            region.meter.charge(Work::Values(VALUES_PER_PRIM));
            let figures = region.population.figures();
            let solid = if is_sitting { &figures.seated } else { &figures.standing };
            hits.extend(solid.hits(pose, from, to).map(|hit| (Some(Thing::Avatar(avatar)), hit)));
        }
    }
    let ground = region.land.ground;
    if blindness.rejected & RC_REJECT_LAND == 0 && from.z > ground && to.z <= ground {
        hits.push((
            None,
            Hit { part: 0, share: (from.z - ground) / (from.z - to.z), normal: Vec3::Z },
        ));
    }
    hits.sort_by(|(_, first), (_, second)| first.share.total_cmp(&second.share));
    let hits = hits.into_iter().map(|(thing, Hit { share, normal, .. })| {
        let position = from + (to - from) * share;
        RayHit {
            thing,
            normal,
            position: if thing.is_some() { position } else { position.with_z(ground) },
        }
    });
    hits.filter(|hit| hit.thing.is_some() || is_in_region(hit.position)).collect()
}

fn is_seen(
    region: &RegionState,
    id: ObjectId,
    Blindness { rejected, sees_phantoms }: Blindness,
) -> bool {
    let kind = if region[id].has_status(STATUS_PHYSICS) {
        RC_REJECT_PHYSICAL
    } else {
        RC_REJECT_NONPHYSICAL
    };
    if region[id].has_status(STATUS_PHANTOM) { sees_phantoms } else { rejected & kind == 0 }
}
