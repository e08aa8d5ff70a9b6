//! Reading `PRIM_*` rules back.

use super::sit_flags;
use crate::library::prelude::*;
use crate::model::parameters::table::{self, Rule};
use crate::model::physique::AVATAR_SIZE;

/// Rules that cannot be read back.
const WRITE_ONLY: [i32; 2] = [PRIM_PROJECTOR, PRIM_CAST_SHADOWS];

fn readable(code: i32) -> Option<&'static Rule> {
    table::rule(code).filter(|_| !WRITE_ONLY.contains(&code))
}

/// Whether [`read_one_rule`] knows the rule of this name.
pub(crate) fn is_readable_by_name(name: &str) -> bool {
    table::all().any(|rule| {
        rule.name == name && rule.code != PRIM_LINK_TARGET && readable(rule.code).is_some()
    })
}

/// The values of one rule, which are none if it cannot be read.
pub(crate) fn read_one_rule(region: &RegionState, thing: Thing, code: i32, face: i32) -> List {
    readable(code).map_or(Vec::new(), |rule| read_rule(region, thing, rule, face))
}

/// Reads a list of rules. A group of links, like a link that is not there, gives nothing.
pub(super) fn read_rules(call: &Call<'_>, link: i32, rules: &[ItemRef<'_>]) -> Attempt<List> {
    let (region, from) = (&*call.region, call.prim);
    let (mut target, mut results) = (region.thing_at(from, link), call.results());
    let mut rules = rules.iter().map(i32::from_value).enumerate();
    while let Some((index, code)) = rules.next() {
        // A code that is no integer spoils the whole list, silently.
        let Some(code) = code else { return Ok(Vec::new()) };
        let unknown =
            || format!("llGetPrimitiveParams error: Param {index} error, unknown parameter");
        let rule = readable(code).ok_or_else(|| Complaint::for_owner(unknown()))?;
        let takes_number = rule.per_face || rule.code == PRIM_LINK_TARGET;
        let number =
            if takes_number { rules.next().and_then(|(_, number)| number) } else { Some(0) };
        match (number, target) {
            (Some(link), _) if rule.code == PRIM_LINK_TARGET => {
                target = region.thing_at(from, link)
            }
            (Some(face), Some(thing)) if !results.is_full() => {
                results.extend(read_rule(region, thing, rule, face))
            }
            _ => {}
        }
    }
    Ok(results.finish())
}

/// Reads one rule of a prim or a sitter.
fn read_rule(region: &RegionState, thing: Thing, rule: &Rule, face: i32) -> List {
    let (local, size) = match thing {
        Thing::Prim(prim) => (region[prim].local(), region[prim].size),
        Thing::Avatar(avatar) => (region[avatar].local(), AVATAR_SIZE),
    };
    match (rule.code, thing) {
        (PRIM_NAME, _) => values![region.name_of(thing)],
        (PRIM_POSITION, _) => values![region.position_of(thing)],
        (PRIM_ROTATION, _) => values![region.placement_of(thing).rotation],
        (PRIM_POS_LOCAL, _) => values![local.position],
        (PRIM_ROT_LOCAL, _) => values![local.rotation],
        (PRIM_SIZE, _) => values![size],
        (_, Thing::Prim(prim)) => read_prim(region, prim, rule, face),
        (_, Thing::Avatar(_)) if rule.per_face => Vec::new(),
        (_, Thing::Avatar(_)) => rule.fields.iter().map(|field| field.initial()).collect(),
    }
}

fn read_prim(region: &RegionState, id: PrimId, rule: &Rule, face: i32) -> List {
    let (prim, object) = (&region[id], region.object_of(id));
    match rule.code {
        PRIM_DESC => values![prim.description.as_str()],
        PRIM_PHYSICS => values![object.has_status(STATUS_PHYSICS)],
        PRIM_PHANTOM => values![object.has_status(STATUS_PHANTOM)],
        PRIM_TEMP_ON_REZ => values![object.temporary],
        PRIM_SIT_TARGET => {
            let Placement { position, rotation } = prim.sit_target.unwrap_or_default();
            values![prim.sit_target.is_some(), position, rotation]
        }
        PRIM_SIT_FLAGS => values![sit_flags::read(prim)],
        PRIM_COLOR => {
            let tints =
                prim.parameters.faces(face).map(|face| prim.parameters.get(PRIM_COLOR, face));
            let clamped = |tint: &[Value]| {
                [item::<Vec3>(tint, 0).clamp(Vec3::ZERO, Vec3::ONE).into_value(), tint[1].clone()]
            };
            tints.flat_map(|tint| clamped(&tint)).collect()
        }
        code if rule.per_face => prim
            .parameters
            .faces(face)
            .flat_map(|face| prim.parameters.get(code, face).into_owned())
            .collect(),
        code => prim.parameters.get(code, 0).into_owned(),
    }
}
