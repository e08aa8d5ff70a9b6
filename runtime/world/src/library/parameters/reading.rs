//! Reading rules back.

use super::table::{self, Rule};
use crate::avatar::AVATAR_SIZE;
use crate::library::prelude::*;

/// Rules that cannot be read back.
const WRITE_ONLY: [i32; 2] = [PRIM_PROJECTOR, PRIM_CAST_SHADOWS];

fn readable(code: i32) -> Option<&'static Rule> {
    table::rule(code).filter(|_| !WRITE_ONLY.contains(&code))
}

impl Region {
    /// Whether [`Region::prim_parameter`] knows the rule of this name.
    pub fn can_read_rule(name: &str) -> bool {
        table::all()
            .any(|it| it.name == name && it.code != PRIM_LINK_TARGET && readable(it.code).is_some())
    }

    /// What `llGetPrimitiveParams` would give for one rule.
    pub fn prim_parameter(&self, prim: PrimId, code: i32, face: i32) -> List {
        readable(code).map_or(Vec::new(), |rule| self.read(Thing::Prim(prim), rule, face))
    }

    /// A group of links, like a link that is not there, gives nothing.
    pub(super) fn read_rules(&self, from: PrimId, link: i32, rules: &[Value]) -> Attempt<List> {
        let (mut target, mut results) = (self.thing_at(from, link), Vec::new());
        let mut rules = rules.iter().map(i32::from_value).enumerate();
        while let Some((index, code)) = rules.next() {
            let unknown =
                || format!("llGetPrimitiveParams error: Param {index} error, unknown parameter");
            let rule = code.and_then(readable).ok_or_else(unknown)?;
            let takes_number = rule.per_face || rule.code == PRIM_LINK_TARGET;
            let number = if takes_number { rules.next().and_then(|(_, it)| it) } else { Some(0) };
            match (number, target) {
                (Some(link), _) if rule.code == PRIM_LINK_TARGET => {
                    target = self.thing_at(from, link)
                }
                (Some(face), Some(thing)) => results.extend(self.read(thing, rule, face)),
                _ => {}
            }
        }
        Ok(results)
    }

    fn read(&self, thing: Thing, rule: &Rule, face: i32) -> List {
        let (local, size) = match thing {
            Thing::Prim(prim) => (self[prim].local, self[prim].size),
            Thing::Avatar(avatar) => (self[avatar].local, AVATAR_SIZE),
        };
        match (rule.code, thing) {
            (PRIM_NAME, _) => values![self.name_of(thing)],
            (PRIM_POSITION, _) => values![self.position_of(thing)],
            (PRIM_ROTATION, _) => values![self.placement_of(thing).rotation],
            (PRIM_POS_LOCAL, _) => values![local.position],
            (PRIM_ROT_LOCAL, _) => values![local.rotation],
            (PRIM_SIZE, _) => values![size],
            (_, Thing::Prim(prim)) => self.read_prim(prim, rule, face),
            (_, Thing::Avatar(_)) if rule.per_face => Vec::new(),
            (_, Thing::Avatar(_)) => rule.fields.iter().map(|field| field.initial()).collect(),
        }
    }

    fn read_prim(&self, id: PrimId, rule: &Rule, face: i32) -> List {
        let (prim, object) = (&self[id], self.object_of(id));
        match rule.code {
            PRIM_DESC => values![prim.description.as_str()],
            PRIM_PHYSICS => values![object.has_status(STATUS_PHYSICS)],
            PRIM_PHANTOM => values![object.has_status(STATUS_PHANTOM)],
            PRIM_TEMP_ON_REZ => values![object.temporary],
            PRIM_SIT_TARGET => {
                let Placement { position, rotation } = prim.sit_target.unwrap_or_default();
                values![prim.sit_target.is_some(), position, rotation]
            }
            code if rule.per_face => {
                prim.faces(face).flat_map(|face| prim.parameter(code, face).into_owned()).collect()
            }
            code => prim.parameter(code, 0).into_owned(),
        }
    }
}
