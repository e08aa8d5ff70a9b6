//! What scripts can do to physics, with no care for its numbers.

use proptest::prelude::*;

use crate::support::{on_entry, property_config};
use crate::workdir::Workdir;

#[test]
fn a_thick_crowd_loses_its_physics_and_is_told_so() {
    let scene = "repeat 300 as n\nobject box${n} a.lsl\nend\nexpect throttled \"physics is turned off, since it is in too thick*\"";
    Workdir::with(on_entry("llSetStatus(STATUS_PHYSICS, TRUE);"))
        .and("a.scene", scene)
        .lslvm("test a.scene")
        .prints(0, "1 passed");
}

#[test]
fn only_two_thousand_are_awake() {
    let script = on_entry(
        "integer n = (integer)llGetSubString(llGetObjectName(), 3, -1);
        llSetRegionPos(<n % 50 * 2 + 9, n / 50 * 2 + 9, 999>); llSetStatus(STATUS_PHYSICS, TRUE);",
    );
    let scene = "repeat 2001 as n\nobject box${n} a.lsl\nend\nexpect throttled \"*2000 objects*\" from box2001\nexpect box2000 not asleep";
    Workdir::with(script).and("a.scene", scene).lslvm("test a.scene").prints(0, "1 passed");
}

#[test]
fn only_prims_with_shapes_count_towards_thirty_two() {
    let script = on_entry(
        "llSetStatus(STATUS_PHYSICS, TRUE); llOwnerSay((string)llGetStatus(STATUS_PHYSICS));
        llSetLinkPrimitiveParamsFast(2, [PRIM_PHYSICS_SHAPE_TYPE, PRIM_PHYSICS_SHAPE_NONE]);
        llSetStatus(STATUS_PHYSICS, TRUE); llOwnerSay((string)llGetStatus(STATUS_PHYSICS));",
    );
    let scene = "object big big\nexpect script_error \"Cannot enable physics*\"\nexpect owner_say \"0\"\nexpect owner_say \"1\"";
    let folder = Workdir::with("").and("a.scene", scene).and("big/s.lsl", script);
    let folder =
        (0..32).fold(folder, |folder, child| folder.and(&format!("big/{child}/prim.toml"), ""));
    folder.lslvm("test a.scene").prints(0, "1 passed");
}

const CALLS: &[&str] = &[
    "llSetForce(V, B)",
    "llSetTorque(V, B)",
    "llApplyImpulse(V, B)",
    "llApplyRotationalImpulse(V, B)",
    "llSetVelocity(V, B)",
    "llSetAngularVelocity(V, B)",
    "llSetBuoyancy(F)",
    "llSetHoverHeight(F, B, F)",
    "llGroundRepel(F, B, F)",
    "llMoveToTarget(llGetPos() + V, F)",
    "llRotLookAt(llEuler2Rot(V), F, F)",
    "llTargetOmega(V, F, F)",
    "llPushObject(llGetOwner(), V, V, B)",
    "llPushObject(llGetKey(), V, V, B)",
    "llSetVehicleType(B + 2 * B + B)",
    "llSetVehicleVectorParam(16 + B + 2 * B, V)",
    "llSetVehicleFloatParam(24 + B + 2 * B, F)",
    "llSetVehicleFloatParam(30 + B + 2 * B + 4 * B, F)",
    "llSetVehicleVectorParam(20, V)",
    "llSetScale(V)",
    "llSetPhysicsMaterial(15, 29 * B - 1, B, 255 * B, 1 + 22586 * B)",
    "llSetStatus(2 + 2 * B + 8 * B + 16 * B, B)",
    "llVolumeDetect(B)",
    "llCastRay(V, V, [RC_MAX_HITS, 9])",
    "llSleep(0.3)",
    "llSleep(0.05)",
    "llSetLinkPrimitiveParamsFast(0, [PRIM_TYPE, B + B, 0, <0, 1, 0>, 0.0, V, V, V])",
];
const FLOATS: &[&str] = &[
    "0.0",
    "0.01",
    "1.0",
    "-1.0",
    "0.5",
    "7.0",
    "1e-30",
    "3e38",
    "-3e38",
    "(float)\"nan\"",
    "(float)\"inf\"",
];

fn call() -> impl Strategy<Value = String> {
    (prop::sample::select(CALLS), prop::collection::vec((prop::sample::select(FLOATS), 0..2), 24))
        .prop_map(|(call, values)| {
            let (call, mut values) =
                (call.replace("(V", "(<F, F, F>").replace(" V", " <F, F, F>"), values.into_iter());
            let words = call.split_inclusive(|letter: char| !letter.is_ascii_alphanumeric());
            let filled = words.map(|word| match (word.len(), word.split_at(1)) {
                (2, ("F", rest)) => format!("{}{rest}", values.next().unwrap().0),
                (2, ("B", rest)) => format!("{}{rest}", values.next().unwrap().1),
                _ => word.into(),
            });
            filled.collect::<String>()
                + "; llOwnerSay((string)[llGetPos(), llGetRot(), llGetVel(), llGetOmega()]);"
        })
}

proptest! {
    #![proptest_config(property_config(24))]

    #[test]
    fn any_numbers_give_finite_motion_that_a_reload_does_not_change(calls in prop::collection::vec(call(), 10..30)) {
        let script = on_entry(&format!("llSetStatus(STATUS_PHYSICS, TRUE); {}", calls.concat()));
        let scene = "avatar ann at <9, 10, 1>\nobject a a.lsl at <9, 9, 1>\nobject b a.lsl at <9, 9.2, 1.7>\nobject c a.lsl worn by ann\n\
            repeat 8\nwait 400ms\nend\nexpect transcript \"a.transcript\"";
        let folder = Workdir::with(script).and("a.scene", scene);
        folder.lslvm("test a.scene --bless").prints(0, "1 passed");
        folder.lslvm("test a.scene --reload").prints(0, "1 passed");
        let said = folder.lslvm("run a.scene").out;
        prop_assert!(said.contains("><") && !said.contains("NaN") && !said.contains("Infinity"), "{}", said);
    }
}
