//! Web pages on a prim's faces. They are kept and read back, and never loaded.

use std::collections::BTreeMap;
use std::ops::Range;

use super::prelude::*;
use crate::model::values::text_length;
use crate::systems::events;

/// A rule's value until it is set, which also gives its type; `None` for an unknown rule.
fn initial(code: i32) -> Option<Value> {
    const EVERYONE: i32 = PRIM_MEDIA_PERM_OWNER | PRIM_MEDIA_PERM_GROUP | PRIM_MEDIA_PERM_ANYONE;
    Some(match code {
        PRIM_MEDIA_CURRENT_URL | PRIM_MEDIA_HOME_URL | PRIM_MEDIA_WHITELIST => "".into_value(),
        PRIM_MEDIA_PERMS_INTERACT | PRIM_MEDIA_PERMS_CONTROL => EVERYONE.into_value(),
        0..=PRIM_MEDIA_PARAM_MAX => Value::Integer(0),
        _ => return None,
    })
}

/// Checks one rule and its value. An error is a `STATUS_*` code.
fn accept(pair: &[ItemRef<'_>]) -> Result<(i32, Value), i32> {
    let [ItemRef::Integer(code), given] = pair else { return Err(STATUS_MALFORMED_PARAMS) };
    let ty = initial(*code).ok_or(STATUS_MALFORMED_PARAMS)?.ty();
    match (*code, given.to_value().convert(ty).ok_or(STATUS_TYPE_MISMATCH)?) {
        (_, Value::String(text)) if text.len() > PRIM_MEDIA_MAX_URL_LENGTH as usize => {
            Err(STATUS_BOUNDS_ERROR)
        }
        (PRIM_MEDIA_WIDTH_PIXELS | PRIM_MEDIA_HEIGHT_PIXELS, Value::Integer(pixels))
            if !(0..=PRIM_MEDIA_MAX_WIDTH_PIXELS).contains(&pixels) =>
        {
            Err(STATUS_BOUNDS_ERROR)
        }
        accepted => Ok(accepted),
    }
}

/// Complains of the rule at `index` in a list, which has been refused with a `STATUS_*` code.
fn complain_of_rule(call: &mut Call<'_>, index: usize, code: i32, status: i32) {
    let fault = match status {
        STATUS_BOUNDS_ERROR => "Bounds error",
        STATUS_TYPE_MISMATCH => "Type mismatch",
        _ => "Malformed parameters",
    };
    call.complain(format!(
        "llSetPrimMediaParams error: {fault} near parameter #{index}, param={code}.  No values \
         have been set."
    ));
}

/// The faces of a prim that a number names. It complains if there are none.
fn faces_of(call: &mut Call<'_>, prim: PrimId, face: i32) -> Range<usize> {
    let (faces, key) = (call.region[prim].parameters.faces(face), call.region[prim].key);
    if faces.is_empty() {
        call.complain(format!("PRIM_MEDIA error: face {face} on object {key} not found"));
    }
    faces
}

/// Sets all of the rules or none, or with `None` clears the face. Gives a `STATUS_*` code.
fn set(call: &mut Call<'_>, link: i32, face: i32, rules: Option<&[ItemRef<'_>]>) -> i32 {
    // Only the last value of each rule counts.
    let mut accepted = BTreeMap::new();
    for (index, pair) in rules.unwrap_or_default().chunks(2).enumerate() {
        match accept(pair) {
            Ok((code, value)) => _ = accepted.insert(code, value),
            Err(status) => {
                complain_of_rule(call, index, item(pair, 0), status);
                return status;
            }
        }
    }
    let text = accepted.values().map(text_length).sum();
    let mut status = STATUS_NOT_FOUND;
    call.each_prim(link, |call, prim| {
        for face in faces_of(call, prim, face) {
            call.charge(Work::Values(2 * (1 + accepted.len())));
            call.charge(Work::Text(text));
            let media = &mut call.region[prim].media;
            if rules.is_none() {
                media.extract_if((face, i32::MIN)..=(face, i32::MAX), |_, _| true).for_each(drop);
            }
            media.extend(accepted.iter().map(|(code, value)| ((face, *code), value.clone())));
            events::prim_changed(call.region, prim, CHANGED_MEDIA);
            status = STATUS_OK;
        }
    });
    status
}

/// A face that has no media gives nothing.
fn get(call: &mut Call<'_>, link: i32, face: i32, codes: &[ItemRef<'_>]) -> Option<List> {
    let prim = call.region.prim_at(call.prim, link)?;
    faces_of(call, prim, face).next()?;
    let media = &call.region[prim].media;
    let face = usize::try_from(face).ok().filter(|&face| media.keys().any(|at| at.0 == face))?;
    let read = |code| media.get(&(face, code)).cloned().or_else(|| initial(code));
    let mut results = call.results();
    for code in codes {
        results.extend([read(i32::from_value(code)?)?]);
    }
    Some(results.finish())
}

bindings! { call;
    llSetPrimMediaParams(face, rules: ListRef) => set(call, LINK_THIS, face, Some(&rules)),
    llSetLinkMedia(link, face, rules: ListRef) => set(call, link, face, Some(&rules)),
    llClearPrimMedia(face) => set(call, LINK_THIS, face, None),
    llClearLinkMedia(link, face) => set(call, link, face, None),
    llGetPrimMediaParams(face, codes: ListRef) => get(call, LINK_THIS, face, &codes),
    llGetLinkMedia(link, face, codes: ListRef) => get(call, link, face, &codes),
}
