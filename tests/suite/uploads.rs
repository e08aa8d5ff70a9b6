//! What `lslvm anim convert` makes of a file and says of it, and the same options in `prim.toml`.

use std::fs;

use serde_json::{Value, json};

use crate::workdir::Workdir;

const HIERARCHY: &str = "HIERARCHY
ROOT hip
{
 OFFSET 0 0 0
 CHANNELS 6 Xposition Yposition Zposition Xrotation Zrotation Yrotation
 JOINT lShldr
 {
  OFFSET 0 3 0
  CHANNELS 3 Xrotation Zrotation Yrotation
  End Site
  {
   OFFSET 0 3 0
  }
 }
}
MOTION
";

/// The rows follow a reference frame of zeros.
fn bvh(frame_time: f64, rows: &[String]) -> String {
    let (frames, rows) = (rows.len() + 1, rows.join("\n"));
    format!("{HIERARCHY}Frames: {frames}\nFrame Time: {frame_time}\n0 0 0 0 0 0 0 0 0\n{rows}\n")
}

/// The left arm rises by each of these angles.
fn arm(frame_time: f64, degrees: impl IntoIterator<Item = i32>) -> String {
    bvh(frame_time, &Vec::from_iter(degrees.into_iter().map(|up| format!("0 0 0 0 0 0 0 {up} 0"))))
}

/// A foreign rig with metres for its unit. It faces the avatar's right and walks a metre that way,
/// with its hips 0.2 m and then 0.3 m higher than the avatar's, which stand at 1.067 m.
const CAPTURE: &str = "HIERARCHY ROOT Hips { OFFSET 0 0 0
    CHANNELS 6 Xposition Yposition Zposition Yrotation Xrotation Zrotation }
    MOTION Frames: 2 Frame Time: 1
    0 1.267 0 -90 0 0
    -1 1.367 0 -90 0 0";

fn folder_with(text: &str) -> Workdir {
    Workdir::with("").and("a.bvh", text)
}

fn report(workdir: &Workdir, arguments: &str) -> Value {
    let run = workdir.lslvm(&format!("anim convert {arguments} --json"));
    assert_eq!(run.status, 0, "{}", run.errors);
    run.json().remove(0)
}

/// What `info` says of the file that `convert` writes.
fn converted(workdir: &Workdir, arguments: &str) -> Value {
    report(workdir, &format!("{arguments} -o out.anim"));
    workdir.lslvm("anim info out.anim --json").json().remove(0)
}

fn joint(workdir: &Workdir, arguments: &str, name: &str) -> Value {
    workdir.lslvm(&format!("anim pose {arguments} --json")).json()[0]["joints"][name].clone()
}

fn fields<const N: usize>(object: &Value, names: [&str; N]) -> Value {
    Value::from_iter(names.map(|name| object[name].clone()))
}

#[track_caller]
fn assert_near<const N: usize>(array: Value, wanted: [f64; N], tolerance: f64) {
    let is_near = |index: usize| (array[index].as_f64().unwrap() - wanted[index]).abs() < tolerance;
    assert!((0..N).all(is_near), "{array} is not {wanted:?}");
}

#[test]
fn only_a_clip_that_plays_once_has_its_eases_shrunk() {
    let workdir = folder_with(&arm(0.1, [40]));
    for (option, wanted) in
        [("--loop", [0.8, 0.2]), ("--loop-in 0", [0.8, 0.2]), ("--loop=false", [0.08, 0.02])]
    {
        let info = converted(&workdir, &format!("a.bvh --ease-in 0.8 --ease-out 0.2 {option}"));
        assert_near(fields(&info, ["ease_in", "ease_out"]), wanted, 1e-6);
    }
}

#[test]
fn a_loop_point_turns_looping_on_unless_that_is_refused() {
    let workdir = folder_with(&arm(1.0, [10, 50, 0]));
    report(&workdir, "a.bvh -o once.anim");
    for (arguments, wanted) in [
        ("a.bvh", json!([false, 0.0, 2.0])),
        ("a.bvh --loop-in 25", json!([true, 0.5, 2.0])),
        ("a.bvh --loop-out 75", json!([true, 0.0, 1.5])),
        ("a.bvh --loop-in 25 --loop=false", json!([false, 0.5, 2.0])),
        ("once.anim --loop-in 25", json!([true, 0.5, 2.0])),
    ] {
        let info = converted(&workdir, arguments);
        assert_eq!(fields(&info, ["loop", "loop_in", "loop_out"]), wanted, "{arguments}");
    }
}

#[test]
fn convert_warns_of_each_layout_that_the_viewer_refuses() {
    let good = arm(1.0, [40]);
    for (from, to, cause) in [
        ("lShldr\n {", "lShldr {", "line 6: `{` must have a line of its own"),
        ("End Site", "End site", "line 10: `End Site` must be written in just that letter case"),
        ("HIERARCHY", "Hierarchy", "line 1: `HIERARCHY` must come here"),
        ("JOINT", "Joint", "line 6: `JOINT`, `End Site`, `}` or `MOTION` must come here"),
        ("0\n  CHANNELS", "0 CHANNELS", "line 9: `CHANNELS` must come here"),
        ("3 Xrotation", "3 xrotation", "line 9: a joint must have `Xrotation`"),
        ("MOTION\n", "MOTION\n \n", "line 17: a blank line must hold no spaces"),
        ("Frames", " Frames", "line 17: `Frames:` must not be indented"),
        ("Frame Time", "\tFrame Time", "line 18: `Frame Time:` must not be indented"),
        ("40 0", "40 0 end", "line 20: a row must hold nothing but numbers"),
        ("hip", "Hips", "line 2: the root is `Hips`"),
    ] {
        for line_end in ["\n", "\r\n"] {
            let text = good.replace(from, to).replace('\n', line_end);
            let run = folder_with(&text).lslvm("anim convert a.bvh --json --turn 9");
            run.says(
                0,
                &format!("warning: `a.bvh`: the viewer would refuse the BVH file: {cause}"),
            );
            assert_eq!(run.json()[0]["warnings"].as_array().unwrap().len(), 1, "{}", run.errors);
        }
    }
    let both = good.replace("\n{", " {").replace("\n {", " {").replace("End Site", "END SITE");
    assert_eq!(report(&folder_with(&both), "a.bvh")["warnings"].as_array().unwrap().len(), 2);
    let wide: Vec<_> =
        format!("\u{feff}{good}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    Workdir::with("").and("a.bvh", wide).lslvm("anim convert a.bvh").says(0, "not UTF-16");
}

#[test]
fn convert_is_silent_about_what_the_viewer_takes() {
    let good = arm(1.0, [40]);
    for text in [
        good.replace('\n', "\r\n"),
        good.replace('\n', "\n\n"),
        good.replace('\n', " \n"),
        good.replace("40 0", "4e1\t0 7"),
        format!("\u{feff}{good} \nstray words"),
    ] {
        let run = folder_with(&text).lslvm("anim convert a.bvh --priority 4");
        assert_eq!((run.status, run.errors.as_str()), (0, ""), "{text}");
    }
}

#[test]
fn a_hair_over_a_minute_and_a_priority_of_5_need_the_anim() {
    let minute = |frame_time| folder_with(&arm(frame_time, [10, 50, 0]));
    assert_eq!(report(&minute(30.0), "a.bvh")["warnings"], json!([]));
    let workdir = minute(30.001);
    workdir.lslvm("anim convert a.bvh").says(0, "it lasts 60.002 s");
    workdir.lslvm("anim convert a.bvh --priority 5").says(0, "the upload dialog stops at 4");
    let info = converted(&workdir, "a.bvh --priority 5");
    assert_eq!(fields(&info, ["duration", "priority"]), json!([60.0, 5]));
    assert_eq!(report(&workdir, "out.anim --priority 6")["warnings"], json!([]));
}

#[test]
fn a_hand_pose_is_set_by_name_or_number_and_named() {
    let workdir = folder_with(&arm(1.0, [40]));
    for (option, number, name) in [
        ("", 1, "relaxed"),
        (" --hand-pose spread", 0, "spread"),
        (" --hand-pose 6", 6, "fist-left"),
        (" --hand-pose Salute_Right", 10, "salute-right"),
        (" --hand-pose palm-right", 13, "palm-right"),
    ] {
        let info = converted(&workdir, &format!("a.bvh{option}"));
        assert_eq!(fields(&info, ["hand_pose", "hand_pose_name"]), json!([number, name]));
        assert_eq!(fs::read(workdir.path("out.anim")).unwrap()[33], number);
    }
    workdir.lslvm("anim convert a.bvh --hand-pose 14").says(2, "from 0 to 13, or one of spread");
}

/// A file of 4 s that loops, at priority 3, with an emote and typing hands. Its joints turn about X
/// through these angles, evenly spaced.
fn anim(joints: &[(&str, i32, &[f64])]) -> Vec<u8> {
    let mut bytes = [[1, 0, 0, 0], 3_i32.to_le_bytes(), 4_f32.to_le_bytes()].concat();
    bytes.extend(b"express_smile\0");
    bytes.extend([0.0, 4.0].map(f32::to_le_bytes).concat());
    bytes.extend(1_i32.to_le_bytes());
    bytes.extend([0.7, 0.9].map(f32::to_le_bytes).concat());
    bytes.extend([11, joints.len() as i32].map(i32::to_le_bytes).concat());
    for &(name, priority, degrees) in joints {
        bytes.extend(name.bytes().chain([0]));
        bytes.extend([priority, degrees.len() as i32].map(i32::to_le_bytes).concat());
        for (index, angle) in degrees.iter().enumerate() {
            let time = (index * 65_535 / (degrees.len() - 1).max(1)) as u16;
            let x = (((angle / 2.0).to_radians().sin() + 1.0) * 32_767.5) as u16;
            bytes.extend([time, x, 32_767, 32_767].map(u16::to_le_bytes).concat());
        }
        bytes.extend([0; 4]);
    }
    bytes.extend([0; 4]);
    bytes
}

/// Up and down again at an even pace, so that three keys say it all.
const PEAK: &[f64] = &[0.0, 5.0, 10.0, 15.0, 20.0, 15.0, 10.0, 5.0, 0.0];

#[test]
fn info_lists_each_joint_with_its_priority_and_keys() {
    let workdir = folder_with(&arm(1.0, [40, 50]))
        .and("a.anim", anim(&[("mNeck", 5, PEAK), ("lShldr", -1, &[0.0])]));
    let lines = workdir.lslvm("anim info a.anim a.bvh --json").json();
    let of_anim = json!([
        { "name": "mNeck", "priority": 5, "rotation_keys": 9, "position_keys": 0 },
        { "name": "lShldr", "priority": 3, "rotation_keys": 1, "position_keys": 0 },
    ]);
    let of_bvh = json!([
        { "name": "hip", "rotation_keys": 3, "position_keys": 3 },
        { "name": "lShldr", "rotation_keys": 3, "position_keys": 0 },
    ]);
    assert_eq!([&lines[0]["joint_list"], &lines[1]["joint_list"]], [&of_anim, &of_bvh]);
    workdir.lslvm("anim info a.anim").prints(0, "hand pose      11 (typing)");
}

#[test]
fn an_anim_is_reduced_only_when_asked_and_loses_nothing_but_keys() {
    let joints =
        |neck, still| anim(&[("mNeck", 5, neck), ("lShldr", -1, still), ("BELLY", 2, PEAK)]);
    let original = joints(PEAK, &[0.0; 5]);
    let workdir = Workdir::with("").and("a.anim", &original);
    let written = |options: &str| {
        let report = report(&workdir, &format!("a.anim -o out.anim{options}"));
        (report, fs::read(workdir.path("out.anim")).unwrap())
    };
    assert_eq!(written("").1, original);
    assert_eq!(written(" --reducer none").1, original);

    // A joint at rest keeps a key, and a collision volume keeps all of its own.
    let (report, bytes) = written(" --tolerance 1");
    assert_eq!(fields(&report, ["fps", "source_keys", "keys"]), json!([2.0, 23, 3 + 1 + 9]));
    let wanted = joints(&[0.0, 20.0, 0.0], &[0.0]);
    let header = 41 + "express_smile".len();
    assert_eq!((bytes.len(), &bytes[..header]), (wanted.len(), &wanted[..header]));
    let list = workdir.lslvm("anim info out.anim --json").json()[0]["joint_list"].clone();
    let rows = [0, 1, 2].map(|row| fields(&list[row], ["name", "priority", "rotation_keys"]));
    assert_eq!(json!(rows), json!([["mNeck", 5, 3], ["lShldr", 3, 1], ["BELLY", 2, 9]]));
    let head = |file: &str| joint(&workdir, &format!("{file} --time 1500ms"), "mHead");
    let before = [0, 1, 2].map(|axis| head("a.anim")[axis].as_f64().unwrap());
    assert_near(head("out.anim"), before, 0.001);

    // At one frame a second the neck has five, and the rule of thumb keeps its steps of 10°.
    for (options, keys) in [("--rate 1", 5), ("--step 9", 5), ("--step 19", 3)] {
        let info = converted(&workdir, &format!("a.anim {options}"));
        assert_eq!(info["joint_list"][0]["rotation_keys"], keys, "{options}");
    }
    workdir.lslvm("anim convert a.anim --ground").says(0, "only a BVH file is");
}

#[test]
fn a_loops_seam_is_the_jump_from_its_end_to_its_start() {
    let workdir = folder_with(&arm(1.0, [10, 50, 20, 50, 70]));
    assert_eq!(report(&workdir, "a.bvh")["seam"], Value::Null);
    let seam = report(&workdir, "a.bvh --loop -o a.anim")["seam"].clone();
    assert_eq!(seam["joint"], "mShoulderLeft");
    assert_near(fields(&seam, ["degrees"]), [60.0], 0.02);
    assert_eq!(report(&workdir, "a.anim")["seam"], seam);
    let closed = &report(&workdir, "a.bvh --loop-in 25 --loop-out 75")["seam"];
    assert_near(fields(closed, ["degrees", "mm"]), [0.0, 0.0], 0.1);

    // Ten inches forward, and back at a stroke.
    let walk =
        folder_with(&bvh(1.0, &[0, 5, 10].map(|inches| format!("0 0 {inches} 0 0 0 0 9 0"))));
    assert_near(fields(&report(&walk, "a.bvh --loop")["seam"], ["mm"]), [254.0], 0.5);
    walk.lslvm("anim convert a.bvh --loop").prints(0, "loop seam    0.00°");
}

#[test]
fn motion_capture_is_turned_and_grounded() {
    let workdir = folder_with(CAPTURE);
    for (options, stance, end) in [
        ("", [-90.0, 200.0], [0.0, -1.0, 1.367]),
        (" --face-forward", [0.0, 200.0], [1.0, 0.0, 1.367]),
        (" --turn -45", [-135.0, 200.0], [-0.707, -0.707, 1.367]),
        (" --face-forward --turn 90 --ground", [90.0, 0.0], [0.0, 1.0, 1.167]),
    ] {
        let report = report(&workdir, &format!("a.bvh --scale 1 -o a.anim{options}"));
        assert_near(fields(&report, ["heading_degrees", "clearance_mm"]), stance, 0.01);
        assert_near(joint(&workdir, "a.anim --time 1s", "mPelvis"), end, 0.001);
    }
    // Facing left now. The left hip is 0.034 m ahead of the pelvis, 0.127 m beside and 0.041 m below.
    assert_near(joint(&workdir, "a.anim --time 0s", "mHipLeft"), [-0.127, 0.034, 1.026], 0.001);
    let words = "starts facing 90° to the right; at its lowest 200 mm above the floor";
    workdir.lslvm("anim convert a.bvh --scale 1").prints(0, words);
    workdir.lslvm("anim convert a.bvh --turn nan").says(2, "must be from -360 to 360");
}

#[test]
fn a_heel_counts_as_the_lowest_point() {
    // Leaning back by 10°. The heel is 0.004 m ahead of the pelvis and 1.061 m below it.
    let (sine, cosine) = 10_f64.to_radians().sin_cos();
    let wanted = 1061.0 - (1061.0 * cosine - 4.0 * sine);
    let workdir = folder_with(&bvh(1.0, &["0 0 0 -10 0 0 0 0 0".into()]));
    assert_near(fields(&report(&workdir, "a.bvh"), ["clearance_mm"]), [wanted], 0.1);
}

#[test]
fn several_files_go_to_a_folder_and_a_bad_one_stops_no_other() {
    let workdir = folder_with(&arm(1.0, [40]))
        .and("bad.bvh", "HIERARCHY")
        .and("more/b.v2.bvh", arm(1.0, [40, 50]))
        .and("more/a.bvh", arm(1.0, [50]));
    let run = workdir.lslvm("anim convert a.bvh bad.bvh more/b.v2.bvh -o made --json");
    run.says(2, "cannot use `bad.bvh`");
    assert_eq!(Value::from_iter(run.json().iter().map(|line| line["keys"].clone())), json!([1, 2]));
    let size = |name| fs::read(workdir.path(name)).ok().map(|bytes| bytes.len());
    let one_key = 45 + "mShoulderLeft".len() + 13 + 8;
    let sizes = ["made/a.anim", "made/bad.anim", "made/b.v2.anim"].map(size);
    assert_eq!(sizes, [Some(one_key), None, Some(one_key + 8)]);

    workdir.lslvm("anim convert a.bvh more/a.bvh -o both").says(2, "named for two outputs");
    assert_eq!(size("both/a.anim"), None);
    workdir.lslvm("anim convert a.bvh more/a.bvh -o x.anim").says(2, "`-o` takes a folder");
    workdir.lslvm("anim convert made/a.anim -o made").says(2, "this run reads it");
    assert_eq!(workdir.lslvm("anim convert a.bvh -o one/").status, 0);
    assert_eq!(size("one/a.anim"), Some(one_key));
}

#[test]
fn an_item_takes_the_same_options() {
    let script = r#"default {
        attach(key wearer) { llRequestPermissions(wearer, PERMISSION_TRIGGER_ANIMATION); }
        run_time_permissions(integer granted) { llStartAnimation("walk"); }
    }"#;
    let scene = r#"object band band worn by owner
        wait 5s
        expect owner playing "walk"
        expect owner joint mPelvis position is <0, 1, 1.167> +- 0.002"#;
    let keys =
        "scale = 1\npriority = 6\nloop_in = 100\nface_forward = true\nturn = 90\nground = true";
    let run = |hand_pose: &str| {
        Workdir::with("")
            .and("band/walk.bvh", CAPTURE)
            .and("band/band.lsl", script)
            .and("band/prim.toml", format!("[items.walk]\n{keys}\nhand_pose = {hand_pose}"))
            .and("a.scene", scene)
            .lslvm("run a.scene")
    };
    run("3").says(0, "");
    run("\"point-right\"").says(0, "");
    run("\"claw\"").says(2, "one of spread, relaxed");
}
