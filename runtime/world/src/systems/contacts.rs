//! Touches, and the collisions that a scene stages. Each is three events in three frames: its start, itself, and its end.

use glam::{Vec2, Vec3};
use lslvm_compiler::builtins::Event;
use lslvm_compiler::builtins::constants::*;

use super::{detection, events};
use crate::model::agenda::Task;
use crate::model::contact::Contact;
use crate::model::event::{Click, Detected, RaisedEvent, Touch};
use crate::model::ids::{AvatarId, PrimId, ScriptId, Thing};
use crate::model::population::prim::Prim;
use crate::model::refusal::Refusal;
use crate::model::region::RegionState;
use crate::model::space::Placement;
use crate::model::values::{item, values};

pub(crate) type Stages = [Event; 3];

const TOUCHING: Stages = [Event::TOUCH_START, Event::TOUCH, Event::TOUCH_END];
pub(crate) const COLLIDING: Stages =
    [Event::COLLISION_START, Event::COLLISION, Event::COLLISION_END];
pub(crate) const LANDING: Stages =
    [Event::LAND_COLLISION_START, Event::LAND_COLLISION, Event::LAND_COLLISION_END];

/// The normal of each face of a box, and the direction in which its `t` grows.
const BOX_FACES: [(Vec3, Vec3); 6] = [
    (Vec3::Z, Vec3::Y),
    (Vec3::NEG_Y, Vec3::Z),
    (Vec3::X, Vec3::Z),
    (Vec3::Y, Vec3::Z),
    (Vec3::NEG_X, Vec3::Z),
    (Vec3::NEG_Z, Vec3::NEG_Y),
];

/// What an object can collide with.
#[derive(Clone, Copy)]
pub enum Obstacle {
    Avatar(AvatarId),
    Object(PrimId),
    Ground,
}

/// Has an avatar click on a prim, which must be in the region.
pub(crate) fn touch(
    region: &mut RegionState,
    avatar: AvatarId,
    prim: PrimId,
    click: Click,
) -> Result<(), Refusal> {
    let object = region.object_of(prim);
    if object.is_hud() && object.owner != avatar {
        return Err(Refusal("only its wearer can touch what is worn on the screen".into()));
    }
    let (link, touch) = (region.link_number(prim), Some(surface_at(region, prim, click)));
    let toucher =
        Detected { link, touch, ..detection::detect(region, Thing::Avatar(avatar), prim) };
    begin_contact(region, prim, RaisedEvent::detection(TOUCHING[0], vec![toucher]));
    Ok(())
}

/// Has a prim collide with an obstacle. Both must be in the region.
pub(crate) fn collide(region: &mut RegionState, prim: PrimId, obstacle: Obstacle) {
    match obstacle {
        Obstacle::Avatar(avatar) => hit(region, prim, Thing::Avatar(avatar)),
        Obstacle::Object(other) => {
            hit(region, prim, Thing::Prim(region.object_of(other).root()));
            hit(region, other, Thing::Prim(region.object_of(prim).root()));
        }
        Obstacle::Ground => {
            let place = region.position_of(Thing::Prim(prim)).with_z(region.land.ground);
            begin_contact(region, prim, RaisedEvent::new(LANDING[0], values![place]));
        }
    }
}

/// Raises one stage of a contact, and books the next.
pub(crate) fn continue_contact(region: &mut RegionState, mut contact: Contact) {
    let Ok(object) = region.present_object(contact.prim) else { return };
    let event = contact.raised.event;
    let Some(stages) =
        [TOUCHING, COLLIDING, LANDING].into_iter().find(|stages| stages.contains(&event))
    else {
        return;
    };
    // A volume detector notices only what enters and leaves.
    if !(region[object].detects_volume && event == Event::COLLISION) {
        for script in scripts_that_feel(region, contact.prim, stages) {
            let filter =
                region[script].run_state.collision_filter.as_ref().filter(|_| stages != TOUCHING);
            if filter.is_none_or(|filter| {
                contact.raised.detected.iter().all(|other| filter.lets_through(other))
            }) {
                events::raise(region, script, &contact.raised);
            }
        }
    }
    if let Some(next) = stages.into_iter().skip_while(|&stage| stage != event).nth(1) {
        contact.raised.event = next;
        region.agenda.book(region.next_frame(), Task::Contact(contact.into()));
    }
}

fn begin_contact(region: &mut RegionState, prim: PrimId, raised: RaisedEvent) {
    continue_contact(region, Contact { prim, raised });
}

/// Begins a collision on one prim, unless it is a phantom.
fn hit(region: &mut RegionState, prim: PrimId, by: Thing) {
    let object = region.object_of(prim);
    if object.detects_volume || !object.has_status(STATUS_PHANTOM) {
        let other =
            Detected { link: region.link_number(prim), ..detection::detect(region, by, prim) };
        begin_contact(region, prim, RaisedEvent::detection(COLLIDING[0], vec![other]));
    }
}

/// The scripts of the prim, and those of the root if the prim passes the contact on.
pub(crate) fn scripts_that_feel(region: &RegionState, id: PrimId, stages: Stages) -> Vec<ScriptId> {
    let (prim, root) = (&region[id], region.object_of(id).root());
    let is_touch = stages == TOUCHING;
    let handles = |&script: &ScriptId| stages.iter().any(|&stage| region[script].handles(stage));
    let passes = match if is_touch { prim.passes_touches } else { prim.passes_collisions } {
        PASS_IF_NOT_HANDLED => !prim.scripts.iter().any(handles),
        rule => rule != PASS_NEVER,
    };
    let of_root = if passes && root != id { &region[root].scripts[..] } else { &[] };
    prim.scripts.iter().chain(of_root).copied().collect()
}

/// The point that a click lands on. Every prim is taken for a box.
fn surface_at(region: &RegionState, prim: PrimId, click: Click) -> Touch {
    let face = click.face.max(0) as usize;
    let (normal, up) = BOX_FACES[face % BOX_FACES.len()];
    let from_centre = click.point.truncate() - 0.5;
    let local = normal * 0.5 + up.cross(normal) * from_centre.x + up * from_centre.y;
    let Placement { position, rotation } = region.placement_of(Thing::Prim(prim));
    Touch {
        click,
        texture_point: texture_point(&region[prim], face, from_centre),
        position: position + rotation * (local * region[prim].size),
        normal: rotation * normal,
        binormal: rotation * up,
    }
}

/// Maps a point on a face through the repeats, offsets and rotation of its texture.
fn texture_point(prim: &Prim, face: usize, from_centre: Vec2) -> Vec3 {
    let texture = prim.parameters.get(PRIM_TEXTURE, face);
    let [repeats, offset] = [1, 2].map(|field| item::<Vec3>(&texture, field).truncate());
    let turned = Vec2::from_angle(-item::<f32>(&texture, 3)).rotate(from_centre);
    (turned * repeats + offset + 0.5).extend(0.0)
}
