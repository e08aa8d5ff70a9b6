//! Setting `PRIM_*` rules. A bad one is an error: those before it stand, and those after it are
//! skipped. Only the owner is told of it.

use super::sit_flags;
use crate::library::prelude::*;
use crate::model::parameters::field::{self, Field, Misfit};
use crate::model::parameters::table::{self, Rule};
use crate::model::parameters::{rounding, shape};
use crate::model::values::text_length;
use crate::systems::{bodies, events, objects, placement, sitting};

const HOVER_TEXT_BYTES: usize = 254;
const FACE: Field = field::integer("face number", 0);

/// Applies a list of rules to the prims, or the sitter, that a link number names.
pub(in crate::library) fn set_rules(
    call: &mut Call<'_>,
    link: i32,
    mut rules: &[ItemRef<'_>],
) -> Attempt {
    let mut targets = targets_of(call, link);
    for number in 1.. {
        let [code, rest @ ..] = rules else { break };
        let error = |text: String| {
            Complaint::for_owner(format!(
                "llSetPrimitiveParams error running rule #{number}{text}."
            ))
        };
        let code = i32::from_value(code).ok_or_else(|| error(": non-integer rule".into()))?;
        let unknown = || error(": unknown rule".to_owned());
        let rule = table::rule(code).ok_or_else(unknown)?;
        let fields = match code {
            PRIM_TYPE => table::shape_fields(item(rest, 0)).ok_or_else(unknown)?,
            _ => rule.fields,
        };
        // A rule that is cut short does nothing.
        let width = usize::from(rule.per_face) + fields.len();
        let Some((given, rest)) = rest.split_at_checked(width) else { break };
        let fields = rule.per_face.then_some(&FACE).into_iter().chain(fields);
        let name = if code == PRIM_TYPE { table::shape_name(item(given, 0)) } else { rule.name };
        let mut accepted =
            accept(fields, given).map_err(|fault| error(format!(" ({name}): {fault}")))?;
        rounding::round(code, &mut accepted[usize::from(rule.per_face)..]);
        if code == PRIM_TYPE && shape::replace_unknown_hole(&mut accepted) {
            call.complain(Complaint::for_owner(format!(
                "llSetPrimitiveParams warning running rule #{number} ({name}): Invalid hole type."
            )));
        }
        if code == PRIM_LINK_TARGET {
            targets = targets_of(call, item(&accepted, 0));
        } else {
            targets.iter().try_for_each(|&target| set_rule(call, target, rule, &accepted))?;
        }
        rules = rest;
    }
    Ok(())
}

/// Changes one value of a face's rule, as the older functions do.
pub(in crate::library) fn set_field(
    call: &mut Call<'_>,
    link: i32,
    code: i32,
    face: i32,
    field: usize,
    value: impl IntoValue,
) {
    let value = value.into_value();
    let rule_and_item = table::rule(code).zip(ItemRef::of(&value));
    let accepted = rule_and_item.map(|(rule, item)| rule.fields[field].accept(&item));
    let Some(Ok(value)) = accepted else { return };
    call.each_prim(link, |call, prim| {
        edit_faces(call, prim, code, face, |values| values[field] = value.clone());
    });
}

/// The prims, or the one sitter, that a link number names.
fn targets_of(call: &Call<'_>, link: i32) -> Vec<Thing> {
    match call.region.thing_at(call.prim, link) {
        Some(thing) => vec![thing],
        None => call.region.walk(call.region.prims_at(call.prim, link)).map(Thing::Prim).collect(),
    }
}

fn set_rule(call: &mut Call<'_>, target: Thing, rule: &Rule, values: &[Value]) -> Attempt {
    call.charge(Work::Recipient);
    match (rule.code, target) {
        (PRIM_POSITION | PRIM_POS_LOCAL, _) => {
            placement::set_position(call.region, call.object, target, item(values, 0))
                .map_err(Complaint::for_owner)?
        }
        (PRIM_ROTATION, _) => {
            placement::set_rotation(call.region, call.object, target, item(values, 0))
                .map_err(Complaint::for_owner)?
        }
        (PRIM_ROT_LOCAL, _) => {
            placement::set_local_rotation(call.region, call.object, target, item(values, 0))
                .map_err(Complaint::for_owner)?
        }
        (PRIM_PHYSICS, Thing::Prim(_)) => {
            objects::set_status(call.region, call.object, STATUS_PHYSICS, item(values, 0))?
        }
        (PRIM_PHANTOM, Thing::Prim(_)) => {
            objects::set_status(call.region, call.object, STATUS_PHANTOM, item(values, 0))?
        }
        (code, Thing::Prim(prim)) if rule.per_face => set_face_rule(call, prim, code, values),
        (code, Thing::Prim(prim)) => set_prim_rule(call, prim, code, values.to_vec()),
        (_, Thing::Avatar(_)) => {}
    }
    Ok(())
}

fn set_face_rule(call: &mut Call<'_>, prim: PrimId, code: i32, face_and_values: &[Value]) {
    let (face, values) = (item(face_and_values, 0), &face_and_values[1..]);
    // A texture that cannot be found leaves the old one, silently.
    let name = item(values, 0);
    let keeps_texture = code == PRIM_TEXTURE
        && !call.has_asset(INVENTORY_TEXTURE, name)
        && name != Key::NULL.to_string();
    let from = usize::from(keeps_texture);
    edit_faces(call, prim, code, face, |kept| kept[from..].clone_from_slice(&values[from..]));
    if code == PRIM_RENDER_MATERIAL {
        clear_overrides(call, prim, face);
    }
}

/// A new material clears a face's overrides, but for their repeats, offsets and rotation.
fn clear_overrides(call: &mut Call<'_>, prim: PrimId, face: i32) {
    const RULES: [i32; 4] =
        [PRIM_GLTF_BASE_COLOR, PRIM_GLTF_NORMAL, PRIM_GLTF_METALLIC_ROUGHNESS, PRIM_GLTF_EMISSIVE];
    for face in call.region[prim].parameters.faces(face) {
        call.charge(Work::Visits(RULES.len()));
        for code in RULES {
            if call.region[prim].parameters.get_if_set(code, face).is_some() {
                edit_faces(call, prim, code, face as i32, |values| {
                    values[0] = "".into_value();
                    values[4..].fill("".into_value());
                });
            }
        }
    }
}

/// Edits a rule's values on each face that `face` names.
pub(in crate::library) fn edit_faces(
    call: &mut Call<'_>,
    id: PrimId,
    code: i32,
    face: i32,
    edit: impl Fn(&mut [Value]),
) {
    let faces = call.region[id].parameters.faces(face);
    for face in faces.clone() {
        let values = call.region[id].parameters.get_mut(code, face);
        edit(values);
        let (count, text) = (values.len(), values.iter().map(text_length).sum());
        call.charge(Work::Values(count));
        call.charge(Work::Text(text));
    }
    match code {
        _ if faces.is_empty() => {}
        PRIM_COLOR => events::prim_changed(call.region, id, CHANGED_COLOR),
        PRIM_RENDER_MATERIAL => events::prim_changed(call.region, id, CHANGED_RENDER_MATERIAL),
        _ => {}
    }
}

fn set_prim_rule(call: &mut Call<'_>, id: PrimId, code: i32, mut values: List) {
    let is_root = call.object().root() == id;
    let prim = &mut call.region[id];
    match code {
        PRIM_NAME => return prim.rename(item(&values, 0)),
        PRIM_DESC => return prim.describe(item(&values, 0)),
        PRIM_SIZE => return placement::resize(call.region, id, item(&values, 0)),
        PRIM_TEMP_ON_REZ => return make_temporary(call, item(&values, 0)),
        PRIM_SIT_TARGET => {
            let target = sitting::bounded_target(item(&values, 1), item(&values, 2));
            return prim.sit_target = item::<bool>(&values, 0).then_some(target);
        }
        PRIM_SIT_FLAGS => return sit_flags::write(prim, item(&values, 0)),
        PRIM_PHYSICS_SHAPE_TYPE
            if is_root && item::<i32>(&values, 0) == PRIM_PHYSICS_SHAPE_NONE =>
        {
            return;
        }
        PRIM_POINT_LIGHT | PRIM_FLEXIBLE if !item::<bool>(&values, 0) => {
            prim.parameters.clear(code, 0);
            return;
        }
        PRIM_CLICK_ACTION if !(0..=CLICK_ACTION_IGNORE).contains(&item(&values, 0)) => return,
        // A new material brings its own friction and restitution.
        PRIM_MATERIAL => {
            for body in call.object().body.iter_mut() {
                (body.material.friction, body.material.restitution) = (None, None);
            }
        }
        PRIM_SLICE => shape::order_cut(&mut values[0]),
        PRIM_TYPE => {
            let is_sculpt = item::<i32>(&values, 0) == PRIM_TYPE_SCULPT;
            if is_sculpt && !call.has_asset(INVENTORY_TEXTURE, item(&values, 1)) {
                values = shape::bare_sculpt();
            }
            shape::reconcile(&mut values);
            // A new shape is rigid and whole.
            call.region[id].parameters.clear(PRIM_FLEXIBLE, 0);
            call.region[id].parameters.clear(PRIM_SLICE, 0);
            events::prim_changed(call.region, id, CHANGED_SHAPE);
        }
        PRIM_TEXT => {
            let text = cut(item(&values, 0), HOVER_TEXT_BYTES).to_owned();
            values[0] = text.as_str().into_value();
            call.report(HappeningKind::HoverText { text });
        }
        _ => {}
    }
    let set = |region: &mut RegionState| region[id].parameters.set(code, 0, values);
    match code {
        PRIM_TYPE | PRIM_MATERIAL | PRIM_PHYSICS_SHAPE_TYPE | PRIM_OMEGA => {
            bodies::reshape(call.region, id, set)
        }
        _ => set(call.region),
    }
}

/// Applies `PRIM_TEMP_ON_REZ`, unless the object is worn or is already on its way out of the
/// region.
fn make_temporary(call: &mut Call<'_>, temporary: bool) {
    let object = call.object();
    let is_staying = object.temporary || object.departure.is_none();
    if object.temporary != temporary && is_staying && object.wearer().is_none() {
        objects::set_temporary(call.region, call.object, temporary);
    }
}

/// The values that a prim keeps for those that a script has given, or what is wrong with them.
fn accept<'a>(
    fields: impl Iterator<Item = &'a Field>,
    given: &[ItemRef<'_>],
) -> Result<List, String> {
    let accept_one = |(number, (field, value)): (usize, (&Field, &ItemRef<'_>))| {
        field.accept(value).map_err(|misfit| match misfit {
            Misfit::Bounds { text } => format!("bounds error; {text}"),
            Misfit::Type { expected } => {
                let name = if field.name.is_empty() {
                    String::new()
                } else {
                    format!(" ({})", field.name)
                };
                format!("arg #{number}{name} {expected} expected but {} given", value.ty())
            }
        })
    };
    (1..).zip(fields.zip(given)).map(accept_one).collect()
}
