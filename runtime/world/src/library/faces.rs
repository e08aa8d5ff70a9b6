//! The older functions that each set or read one part of a prim's looks.

use super::parameters::writing::{set_field, set_rules};
use super::prelude::*;

/// The indexes of values in `PRIM_COLOR` and `PRIM_TEXTURE`.
const COLOUR: usize = 0;
const ALPHA: usize = 1;
const IMAGE: usize = 0;
const REPEATS: usize = 1;
const OFFSETS: usize = 2;
const ANGLE: usize = 3;

fn set_texture(call: &mut Call<'_>, link: i32, name: &str, face: i32) -> Attempt {
    if !call.has_asset(INVENTORY_TEXTURE, name) {
        return Err(Complaint::missing("texture", name));
    }
    set_field(call, link, PRIM_TEXTURE, face, IMAGE, name);
    Ok(())
}

fn set_mapping(call: &mut Call<'_>, field: usize, u: f32, v: f32, face: i32) {
    set_field(call, LINK_THIS, PRIM_TEXTURE, face, field, Vec3::new(u, v, 0.0));
}

/// The mean of the faces' colours, and the sum of their alphas.
fn tint(call: &mut Call<'_>, face: i32) -> (Vec3, f32) {
    let prim = call.prim();
    let tints: Vec<_> =
        prim.parameters.faces(face).map(|face| prim.parameters.get(PRIM_COLOR, face)).collect();
    if tints.is_empty() {
        return (Vec3::ONE, 1.0);
    }
    let colours = tints.iter().map(|tint| item::<Vec3>(tint, COLOUR));
    let alphas = tints.iter().map(|tint| item::<f32>(tint, ALPHA));
    (colours.sum::<Vec3>() / tints.len() as f32, alphas.sum())
}

/// One value of `PRIM_TEXTURE`, on the first face that `face` names.
fn texture(call: &mut Call<'_>, face: i32, field: usize) -> Option<Value> {
    let prim = call.prim();
    Some(prim.parameters.get(PRIM_TEXTURE, prim.parameters.faces(face).next()?)[field].clone())
}

fn set_text(call: &mut Call<'_>, text: &str, colour: Vec3, alpha: f32) -> Attempt {
    set_rules(call, LINK_THIS, &borrowed(&values![PRIM_TEXT, text, colour, alpha.clamp(0.0, 1.0)]))
}

bindings! { call;
    llSetColor(colour: Vec3, face) => set_field(call, LINK_THIS, PRIM_COLOR, face, COLOUR, colour),
    llSetLinkColor(link, colour: Vec3, face) =>
        set_field(call, link, PRIM_COLOR, face, COLOUR, colour),
    llSetAlpha(alpha: f32, face) => set_field(call, LINK_THIS, PRIM_COLOR, face, ALPHA, alpha),
    llSetLinkAlpha(link, alpha: f32, face) => set_field(call, link, PRIM_COLOR, face, ALPHA, alpha),
    llGetColor(face) => tint(call, face).0,
    llGetAlpha(face) => tint(call, face).1,
    llSetTexture(name, face) => set_texture(call, LINK_THIS, name, face),
    llSetLinkTexture(link, name, face) => set_texture(call, link, name, face),
    llScaleTexture(u, v, face) => set_mapping(call, REPEATS, u, v, face),
    llOffsetTexture(u, v, face) => set_mapping(call, OFFSETS, u, v, face),
    llRotateTexture(angle: f32, face) =>
        set_field(call, LINK_THIS, PRIM_TEXTURE, face, ANGLE, angle),
    llGetTexture(face) => texture(call, face, IMAGE).unwrap_or(Key::NULL.into_value()),
    llGetTextureScale(face) => texture(call, face, REPEATS),
    llGetTextureOffset(face) => texture(call, face, OFFSETS),
    llGetTextureRot(face) => texture(call, face, ANGLE),
    llGetNumberOfSides() => call.prim().parameters.face_count(),
    llGetLinkNumberOfSides(link) =>
        call.region.prim_at(call.prim, link).map(|prim| call.region[prim].parameters.face_count()),
    llSetText(text, colour, alpha) => set_text(call, text, colour, alpha),
    llSetClickAction(action: i32) =>
        set_rules(call, LINK_THIS, &borrowed(&values![PRIM_CLICK_ACTION, action])),
    llTargetOmega(axis: Vec3, rate: f32, gain: f32) =>
        set_rules(call, LINK_THIS, &borrowed(&values![PRIM_OMEGA, axis, rate, gain])),
}
