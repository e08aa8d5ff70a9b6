//! Well-formed files that hold what no run can lead to, and what the systems could not work with.

use std::fs;

use lslvm::{Backend, Engine};
use rmpv::Value;

use super::{at, edited, refusal};
use crate::support::on_entry;
use crate::workdir::Workdir;

const OBJECT: &str = "regions/0/region/objects/1/value";

/// The world that a scene leaves after a second, where `a.lsl` starts with `body`.
fn world(body: &str, scene: &str) -> Vec<u8> {
    let workdir = Workdir::with(on_entry(body)).and("a.scene", scene);
    workdir.lslvm("run a.scene --backend interp --for 1s --save a.lslw").says(0, "ended");
    let file = fs::read(workdir.path("a.lslw")).unwrap();
    Engine::new().restore_regions(&file, Backend::Interpreter).unwrap();
    file
}

/// Checks that each change, made by itself below `start`, has the file refused for `cause`.
#[track_caller]
fn assert_each_refused(file: &[u8], start: &str, changes: &[(&str, Value)], cause: &str) {
    for (path, value) in changes {
        let changed = edited(file, |tree| at(at(tree, start), path).clone_from(value));
        assert!(refusal(&changed).ends_with(cause), "{path} = {value}");
    }
}

fn floats<const N: usize>(numbers: [f32; N]) -> Value {
    numbers.into_iter().collect()
}

#[test]
fn keyframes_take_time_and_turn_by_rotations() {
    let body = "llSetKeyframedMotion([<1, 0, 0>, <0, 0, 1, 1>, 9.0, <0, 1, 0>, <3e-23, 0, 0, 0>, 0.1], []);";
    let changes = [
        ("frames/0/length", 0.into()),
        ("frames/1/length", 0.into()),
        ("elapsed", (9 * 45).into()),
        ("frames/1/change/rotation", floats([0.0; 4])),
        ("frames/1/change/rotation", floats([1e30; 4])),
    ];
    let start = format!("{OBJECT}/motion/keyframes");
    assert_each_refused(&world(body, "object a a.lsl"), &start, &changes, "motion is impossible");
}

#[test]
fn a_motion_has_a_goal_and_takes_time() {
    let body = "llSetStatus(STATUS_PHYSICS, TRUE); llMoveToTarget(<130, 130, 30>, 1e30);
        llRotLookAt(<0, 0, 1, 1>, 1, -1);";
    let changes = [
        ("destination/0/0", f32::NAN.into()),
        ("destination/0/2", f32::INFINITY.into()),
        ("destination/1", f32::NAN.into()),
        ("destination/1", (-1e-9_f32).into()),
        ("heading/0/3", f32::NAN.into()),
        ("heading/0", floats([0.0; 4])),
        ("heading/1", 0_f32.into()),
    ];
    let start = format!("{OBJECT}/motion");
    assert_each_refused(&world(body, "object a a.lsl"), &start, &changes, "motion is impossible");
}

#[test]
fn the_ground_has_a_height() {
    let changes = [("ground", f32::NAN.into()), ("ground", f32::INFINITY.into())];
    let file = world("", "object a a.lsl");
    assert_each_refused(&file, "regions/0/region/land", &changes, "the ground has no height");
}

#[test]
fn an_avatar_wears_38_objects_at_most() {
    let worn = (0..38).map(|number| format!("object worn{number} a.lsl worn by ann\n"));
    let file = world("", &format!("avatar ann\nobject a a.lsl\n{}", String::from_iter(worn)));
    let file = edited(&file, |tree| {
        let worn = at(tree, "regions/0/region/objects/2/value/whereabouts").clone();
        *at(at(tree, OBJECT), "whereabouts") = worn;
        let Value::Array(all) = at(tree, "regions/0/region/avatars/1/value/attachments") else {
            panic!("the attachments are no list")
        };
        all.push(Value::Map(vec![("idx".into(), 1.into()), ("version".into(), 1.into())]));
    });
    assert!(refusal(&file).ends_with("an avatar wears too many objects"));
}

#[test]
fn an_inventory_is_in_order_and_has_each_name_once() {
    let mut region = Engine::new().new_region("Here", 0, Backend::Interpreter);
    let owner = region.add_avatar("ann");
    let object = region.add_object("box", owner, [9.0; 3]).unwrap();
    for name in ["card 10", "Card 9", "card 9", "card 09", "é", "", "card 9"] {
        region.add_notecard(object, name, "").unwrap();
    }
    Engine::new().restore_regions(&region.save(), Backend::Interpreter).unwrap();
    let changes = [("0/name", "z".into()), ("1/name", "".into())];
    let start = "regions/0/region/prims/1/value/inventory";
    assert_each_refused(&region.save(), start, &changes, "an inventory is out of order");
}
