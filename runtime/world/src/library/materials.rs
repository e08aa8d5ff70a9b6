//! glTF materials and their overrides, as shorthands for `PRIM_RENDER_MATERIAL` and `PRIM_GLTF_*`.

use std::collections::BTreeMap;

use lslvm_compiler::Type;

use super::options;
use super::parameters::writing::{edit_faces, set_rules};
use super::prelude::*;

/// The indexes of two values of `PRIM_GLTF_BASE_COLOR`, which are overridden together or not at all.
const COLOUR: usize = 4;
const ALPHA: usize = 5;

/// The rule that keeps an `OVERRIDE_GLTF_*`, its index there, and its type.
fn place_of(code: i32) -> Option<(i32, usize, Type)> {
    Some(match code {
        OVERRIDE_GLTF_BASE_COLOR_FACTOR => (PRIM_GLTF_BASE_COLOR, COLOUR, Type::Vector),
        OVERRIDE_GLTF_BASE_ALPHA => (PRIM_GLTF_BASE_COLOR, ALPHA, Type::Float),
        OVERRIDE_GLTF_BASE_ALPHA_MODE => (PRIM_GLTF_BASE_COLOR, 6, Type::Integer),
        OVERRIDE_GLTF_BASE_ALPHA_MASK => (PRIM_GLTF_BASE_COLOR, 7, Type::Float),
        OVERRIDE_GLTF_BASE_DOUBLE_SIDED => (PRIM_GLTF_BASE_COLOR, 8, Type::Integer),
        OVERRIDE_GLTF_METALLIC_FACTOR => (PRIM_GLTF_METALLIC_ROUGHNESS, 4, Type::Float),
        OVERRIDE_GLTF_ROUGHNESS_FACTOR => (PRIM_GLTF_METALLIC_ROUGHNESS, 5, Type::Float),
        OVERRIDE_GLTF_EMISSIVE_FACTOR => (PRIM_GLTF_EMISSIVE, 4, Type::Vector),
        _ => return None,
    })
}

/// An empty string clears an override. A list with a mistake changes nothing.
fn set_overrides(call: &mut Call<'_>, link: i32, face: i32, list: &[ItemRef<'_>]) -> Attempt {
    let mut changes = BTreeMap::<i32, BTreeMap<usize, Value>>::new();
    for (number, pair) in (1..).zip(list.chunks(2)) {
        let error = |text| format!("llSetLinkGLTFOverrides error running rule #{number}: {text}.");
        let (rule, index, ty) = place_of(item(pair, 0)).ok_or_else(|| error("unknown rule"))?;
        let value = pair.get(1).and_then(|given| match given {
            ItemRef::String("") => Some(given.to_value()),
            _ => options::convert(given, ty),
        });
        changes.entry(rule).or_default().insert(index, value.ok_or_else(|| error("bad value"))?);
    }
    call.each_prim(link, |call, prim| {
        for (&rule, changed) in &changes {
            edit_faces(call, prim, rule, face, |values| {
                changed.iter().for_each(|(&index, value)| values[index] = value.clone());
                if rule == PRIM_GLTF_BASE_COLOR {
                    couple(values);
                }
            });
        }
    });
    Ok(())
}

fn couple(base_colour: &mut [Value]) {
    match [COLOUR, ALPHA].map(|index| base_colour[index].ty().is_text()) {
        [true, false] => base_colour[COLOUR] = Vec3::ONE.into_value(),
        [false, true] => base_colour[ALPHA] = Value::Float(1.0),
        _ => {}
    }
}

/// No item is a material, so only a key names one. The null key, or nothing, takes it off.
fn set_material(call: &mut Call<'_>, link: i32, name: &str, face: i32) -> Attempt {
    let key = Key::parse(name).to_string();
    if !name.is_empty() && !name.eq_ignore_ascii_case(&key) {
        return Err(Complaint::missing("material", name));
    }
    set_rules(call, link, &borrowed(&values![PRIM_RENDER_MATERIAL, face, key]))
}

/// The material of each face that `face` names.
fn materials(call: &Call<'_>, prim: PrimId, face: i32) -> impl Iterator<Item = String> {
    let parameters = &call.region[prim].parameters;
    let read = |face| item::<&str>(&parameters.get(PRIM_RENDER_MATERIAL, face), 0).to_owned();
    parameters.faces(face).map(read)
}

fn has_material(call: &Call<'_>, link: i32, face: i32) -> Option<bool> {
    let (prim, none) = (call.region.prim_at(call.prim, link)?, Key::NULL.to_string());
    Some(materials(call, prim, face).any(|name| !name.is_empty() && name != none))
}

bindings! { call;
    llSetRenderMaterial(name, face) => set_material(call, LINK_THIS, name, face),
    llSetLinkRenderMaterial(link, name, face) => set_material(call, link, name, face),
    llGetRenderMaterial(face) => materials(call, call.prim, face).next(),
    llIsLinkGLTFMaterial(link, face) => has_material(call, link, face),
    llSetLinkGLTFOverrides(link, face, list: ListRef) => set_overrides(call, link, face, &list),
}
