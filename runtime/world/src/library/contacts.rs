//! Touches and collisions. Each is three events in three frames: its start, itself, and its end.

use glam::Vec2;

use super::attachments::HUD_POINTS;
use super::prelude::*;
use crate::event::{Detected, Touch};
use crate::prim::Prim;

type Stages = [Event; 3];

const TOUCHING: Stages = [Event::TOUCH_START, Event::TOUCH, Event::TOUCH_END];
const COLLIDING: Stages = [Event::COLLISION_START, Event::COLLISION, Event::COLLISION_END];
const LANDING: Stages =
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

/// Where on a prim an avatar clicks.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Click {
    pub face: i32,
    /// Across the face and up it, each from 0 to 1.
    pub point: Vec3,
}

impl Default for Click {
    fn default() -> Self {
        Self { face: 0, point: Vec3::new(0.5, 0.5, 0.0) }
    }
}

/// What an object can collide with.
#[derive(Clone, Copy)]
pub enum Obstacle {
    Avatar(AvatarId),
    Object(PrimId),
    Ground,
}

/// What is left of a touch or a collision.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Contact {
    pub prim: PrimId,
    /// The next stage's event.
    pub raised: Raised,
}

/// What is empty or null matches anything.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct CollisionFilter {
    name: String,
    key: Key,
    accepts: bool,
}

impl CollisionFilter {
    fn lets_through(&self, other: &Detected) -> bool {
        let matches = (self.name.is_empty() || self.name == *other.name)
            && (self.key.is_null() || self.key == other.key);
        matches == self.accepts
    }
}

impl Region {
    /// The prim with that number in `prim`'s object, or else `prim`. Here a lone prim is 1 too.
    pub fn linked_prim(&self, prim: PrimId, link: Option<i32>) -> Result<PrimId, Refusal> {
        let prims = &self[self.present_object(prim)?].prims;
        let Some(link) = link else { return Ok(prim) };
        let found = usize::try_from(link).ok().and_then(|link| prims.get(link.saturating_sub(1)));
        let last = prims.len();
        found
            .copied()
            .ok_or_else(|| Refusal(format!("there is no link {link}: the last is {last}")))
    }

    /// `prim` is one that [`Region::linked_prim`] has given.
    pub fn touch(&mut self, avatar: AvatarId, prim: PrimId, click: Click) -> Result<(), Refusal> {
        let object = self.object_of(prim);
        if HUD_POINTS.contains(&object.attachment_point()) && object.owner != avatar {
            return Err(Refusal("only its wearer can touch what is worn on the screen".into()));
        }
        let (link, touch) = (self.link_number(prim), Some(self.surface_at(prim, click)));
        let toucher = Detected { link, touch, ..self.detect(Thing::Avatar(avatar), prim) };
        self.begin_contact(prim, Raised::detection(TOUCHING[0], vec![toucher]));
        Ok(())
    }

    /// Both prims are ones that [`Region::linked_prim`] has given.
    pub fn collide(&mut self, prim: PrimId, obstacle: Obstacle) {
        match obstacle {
            Obstacle::Avatar(avatar) => self.hit(prim, Thing::Avatar(avatar)),
            Obstacle::Object(other) => {
                self.hit(prim, Thing::Prim(self.object_of(other).root()));
                self.hit(other, Thing::Prim(self.object_of(prim).root()));
            }
            Obstacle::Ground => {
                let place = self.position_of(Thing::Prim(prim)).with_z(self.land.ground);
                self.begin_contact(prim, Raised::new(LANDING[0], values![place]));
            }
        }
    }

    pub(crate) fn continue_contact(&mut self, mut contact: Contact) {
        let Ok(object) = self.present_object(contact.prim) else { return };
        let event = contact.raised.event;
        let Some(stages) =
            [TOUCHING, COLLIDING, LANDING].into_iter().find(|it| it.contains(&event))
        else {
            return;
        };
        // A volume detector notices only what enters and leaves.
        if !(self[object].detects_volume && event == Event::COLLISION) {
            for script in self.scripts_that_feel(&contact, stages) {
                self.raise(script, &contact.raised);
            }
        }
        if let Some(next) = stages.into_iter().skip_while(|&stage| stage != event).nth(1) {
            contact.raised.event = next;
            self.agenda.book(self.next_frame(), Task::Contact(contact.into()));
        }
    }

    fn begin_contact(&mut self, prim: PrimId, raised: Raised) {
        self.continue_contact(Contact { prim, raised });
    }

    fn hit(&mut self, prim: PrimId, by: Thing) {
        let object = self.object_of(prim);
        if object.detects_volume || !object.has_status(STATUS_PHANTOM) {
            let other = Detected { link: self.link_number(prim), ..self.detect(by, prim) };
            self.begin_contact(prim, Raised::detection(COLLIDING[0], vec![other]));
        }
    }

    /// Those of the prim, and those of the root if the prim passes the contact on.
    fn scripts_that_feel(&self, contact: &Contact, stages: Stages) -> Vec<ScriptId> {
        let (prim, root) = (&self[contact.prim], self.object_of(contact.prim).root());
        let is_touch = stages == TOUCHING;
        let handles = |&script: &ScriptId| stages.iter().any(|&at| self[script].handles(at));
        let passes = match if is_touch { prim.passes_touches } else { prim.passes_collisions } {
            PASS_IF_NOT_HANDLED => !prim.scripts.iter().any(handles),
            rule => rule != PASS_NEVER,
        };
        let of_root = if passes && root != contact.prim { &self[root].scripts[..] } else { &[] };
        let is_wanted = |&script: &ScriptId| match &self[script].life.collision_filter {
            Some(filter) if !is_touch => {
                contact.raised.detected.iter().all(|other| filter.lets_through(other))
            }
            _ => true,
        };
        prim.scripts.iter().chain(of_root).copied().filter(is_wanted).collect()
    }

    /// Every prim is taken for a box.
    fn surface_at(&self, prim: PrimId, click: Click) -> Touch {
        let face = click.face.max(0) as usize;
        let (normal, up) = BOX_FACES[face % BOX_FACES.len()];
        let from_centre = click.point.truncate() - 0.5;
        let local = normal * 0.5 + up.cross(normal) * from_centre.x + up * from_centre.y;
        let Placement { position, rotation } = self.placement_of(Thing::Prim(prim));
        Touch {
            click,
            texture_point: texture_point(&self[prim], face, from_centre),
            position: position + rotation * (local * self[prim].size),
            normal: rotation * normal,
            binormal: rotation * up,
        }
    }
}

fn texture_point(prim: &Prim, face: usize, from_centre: Vec2) -> Vec3 {
    let texture = prim.parameter(PRIM_TEXTURE, face);
    let [repeats, offset] = [1, 2].map(|field| item::<Vec3>(&texture, field).truncate());
    let turned = Vec2::from_angle(-item::<f32>(&texture, 3)).rotate(from_centre);
    (turned * repeats + offset + 0.5).extend(0.0)
}

fn collision_filter(call: &mut Call<'_>, name: &str, key: Key, accepts: bool) {
    call.life().collision_filter = Some(CollisionFilter { name: name.into(), key, accepts }.into());
}

bindings! { call;
    llPassTouches(rule) => call.prim().passes_touches = rule,
    llPassCollisions(rule) => call.prim().passes_collisions = rule,
    llCollisionFilter(name, key, accepts) => collision_filter(call, name, key, accepts),
}
