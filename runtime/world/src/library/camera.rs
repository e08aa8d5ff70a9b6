//! Steering an avatar's camera, and finding out where it is.

use super::effects::{kept, set_effect};
use super::prelude::*;
use crate::model::space::turn_towards;

/// The viewer's usual camera, relative to the avatar.
const USUAL_EYE: Vec3 = Vec3::new(-3.0, 0.0, 0.75);
const USUAL_FOCUS: Vec3 = Vec3::new(1.0, 0.0, 0.75);
/// The screen's width, in its heights.
const ASPECT: f32 = 16.0 / 9.0;
/// The angle from the bottom of the screen to its top, and how high the view is a metre away.
const FIELD_OF_VIEW: f32 = std::f32::consts::FRAC_PI_3;
const VIEW_HEIGHT: f32 = 1.154_700_5;
/// The names of the effects in which a prim keeps its camera.
const FOLLOW: &str = "camera";
const EYE_OFFSET: &str = "camera_eye_offset";
const AT_OFFSET: &str = "camera_at_offset";

/// The last value that a list of `CAMERA_*` rules gives one of them.
fn rule<'a, T: FromValue<'a>>(rules: &'a [Value], code: i32) -> Option<T> {
    T::from_value(&rules.chunks_exact(2).rfind(|pair| pair[0] == Value::Integer(code))?[1])
}

/// Each rule keeps its value until it is given another; `None` clears them all.
fn set_params(call: &mut Call<'_>, rules: Option<&[ItemRef<'_>]>) -> Attempt {
    call.granter(PERMISSION_CONTROL_CAMERA).ok_or(
        "Script trying to set camera parameters but PERMISSION_CONTROL_CAMERA permission not set!",
    )?;
    let old = call.prim().effect(FOLLOW).to_vec();
    let all = rules.map_or(Vec::new(), |rules| [&borrowed(&old), rules].concat());
    let latest = (CAMERA_PITCH..=CAMERA_FOCUS_LOCKED)
        .filter_map(|code| all.chunks_exact(2).rfind(|pair| pair[0] == ItemRef::Integer(code)));
    set_effect(call, LINK_THIS, FOLLOW, kept(latest.flatten()));
    Ok(())
}

fn set_link_camera(call: &mut Call<'_>, link: i32, eye: Vec3, at: Vec3) {
    set_effect(call, link, EYE_OFFSET, values![eye]);
    set_effect(call, link, AT_OFFSET, values![at]);
}

/// The camera's eye and focus. This script's rules decide them, else the seat's offsets, else the
/// viewer.
fn view(call: &mut Call<'_>) -> Option<[Vec3; 2]> {
    let avatar =
        call.granter(PERMISSION_TRACK_CAMERA).filter(|&avatar| call.region[avatar].present)?;
    let region = &*call.region;
    let relative_to = |thing, offsets: [Vec3; 2]| {
        offsets.map(|offset| region.placement_of(thing).compose(Placement::at(offset)).position)
    };
    let of_seat = region[avatar].seat_prim().and_then(|seat| {
        let offsets = [EYE_OFFSET, AT_OFFSET].map(|name| item(region[seat].effect(name), 0));
        (offsets != [Vec3::ZERO; 2]).then(|| relative_to(Thing::Prim(seat), offsets))
    });
    let [eye, focus] =
        of_seat.unwrap_or_else(|| relative_to(Thing::Avatar(avatar), [USUAL_EYE, USUAL_FOCUS]));
    let rules = region[call.prim].effect(FOLLOW);
    let follows = call.granter(PERMISSION_CONTROL_CAMERA).and(rule(rules, CAMERA_ACTIVE));
    let chosen = |code| rule(rules, code).filter(|_| follows == Some(true));
    Some([chosen(CAMERA_POSITION).unwrap_or(eye), chosen(CAMERA_FOCUS).unwrap_or(focus)])
}

/// Where a HUD must be to cover a place in the region. The screen is one unit high, with y to the
/// left and z upwards, and x is -1 for a place behind the camera.
fn on_screen(call: &mut Call<'_>, place: Vec3) -> Option<Vec3> {
    let [eye, focus] = view(call)?;
    let (across, up) = match call.object().attachment_point() {
        ATTACH_HUD_CENTER_1 | ATTACH_HUD_CENTER_2 => (0.0, 0.0),
        ATTACH_HUD_TOP_LEFT => (0.5, 0.5),
        ATTACH_HUD_TOP_CENTER => (0.0, 0.5),
        ATTACH_HUD_TOP_RIGHT => (-0.5, 0.5),
        ATTACH_HUD_BOTTOM_LEFT => (0.5, -0.5),
        ATTACH_HUD_BOTTOM => (0.0, -0.5),
        ATTACH_HUD_BOTTOM_RIGHT => (-0.5, -0.5),
        _ => return None,
    };
    let forward = (focus - eye).normalize_or(Vec3::X);
    let left = Vec3::Z.cross(forward).normalize_or(Vec3::Y);
    let [depth, y, z] = [forward, left, forward.cross(left)].map(|axis| axis.dot(place - eye));
    // A place that is level with the camera is far off the screen, but not infinitely.
    let height = depth.abs().max(0.001) * VIEW_HEIGHT;
    Some(Vec3::new(depth.signum(), y / height - across * ASPECT, z / height - up))
}

bindings! { call;
    llSetCameraParams(rules: ListRef) => set_params(call, Some(&rules)),
    llClearCameraParams() => set_params(call, None),
    llSetCameraEyeOffset(offset: Vec3) => set_effect(call, LINK_THIS, EYE_OFFSET, values![offset]),
    llSetCameraAtOffset(offset: Vec3) => set_effect(call, LINK_THIS, AT_OFFSET, values![offset]),
    llSetLinkCamera(link, eye, at) => set_link_camera(call, link, eye, at),
    llGetCameraAspect() => call.granter(PERMISSION_TRACK_CAMERA).map(|_| ASPECT),
    llGetCameraFOV() => call.granter(PERMISSION_TRACK_CAMERA).map(|_| FIELD_OF_VIEW),
    llWorldPosToHUD(place) => on_screen(call, place),
    llGetCameraPos() => view(call).map(|[eye, _]| eye),
    llGetCameraRot() => view(call).and_then(|[eye, focus]| turn_towards(Vec3::X, focus - eye)),
}
