//! `lslvm anim`, recordings, and what a run says of its clips.

use std::fs;

use serde_json::{Value, json};

use crate::support::{on_entry, path, read};
use crate::workdir::Workdir;

/// `raise.bvh` turns the left shoulder to -75, -15, 30 and 60 degrees, a second apart.
fn workdir() -> Workdir {
    let raise = read(&path("samples/arm_raise/raise.bvh"));
    let script = read(&path("samples/arm_raise/arm_raise.lsl"));
    let workdir = Workdir::with("").and("band/raise.bvh", raise).and("band/band.lsl", script);
    workdir.and("a.scene", "object band band worn by owner")
}

fn numbers(array: &Value) -> Vec<f64> {
    array.as_array().unwrap().iter().map(|it| it.as_f64().unwrap()).collect()
}

#[track_caller]
fn assert_near(actual: &[f64], wanted: &[f64]) {
    let is_near = actual.iter().zip(wanted).all(|(a, b)| (a - b).abs() < 1e-3);
    assert!(is_near && actual.len() == wanted.len(), "{actual:?} is not {wanted:?}");
}

#[test]
fn convert_writes_what_it_reports_and_info_reads_it() {
    let workdir = workdir();
    let report = &workdir
        .lslvm("anim convert band/raise.bvh -o a.anim --priority 4 --loop --json")
        .json()[0];
    let size = 45 + "mShoulderLeft".len() + 13 + 8 * 4;
    assert_eq!(fs::read(workdir.path("a.anim")).unwrap().len(), size);
    assert_eq!(json!([report["joints"], report["keys"], report["bytes"]]), json!([1, 4, size]));
    assert_eq!(report["still_joints"], json!(["mPelvis", "mTorso", "mChest", "mCollarLeft"]));

    let [bvh, anim] = &workdir.lslvm("anim info band/raise.bvh a.anim --json").json()[..] else {
        panic!()
    };
    assert_eq!(json!([bvh["joints"], bvh["frames"], bvh["frame_time"]]), json!([5, 5, 1.0]));
    let fields = ["joints", "duration", "priority", "loop", "rotation_keys", "position_keys"];
    assert_eq!(Value::from_iter(fields.map(|it| anim[it].clone())), json!([1, 3.0, 4, true, 4, 0]));
}

#[test]
fn convert_tries_lower_rates_and_spares_a_bvh_file() {
    let workdir = workdir().and("groove.bvh", read(&path("samples/dance_ball/groove.bvh")));
    workdir.lslvm("anim convert groove.bvh").prints(0, "fps  frames  joints");
    let rates = workdir.lslvm("anim convert groove.bvh --json").json()[0]["rates"].clone();
    assert_eq!(json!([rates[0]["fps"], rates[1]["fps"]]), json!([5.0, 10.0]));
    workdir.lslvm("anim convert groove.bvh -o groove.bvh").says(2, "`convert` writes .anim");
}

#[test]
fn pose_gives_the_files_own_positions_or_the_avatars() {
    let workdir = workdir();
    let joints = &workdir.lslvm("anim pose band/raise.bvh --frame 2 --json").json()[0]["joints"];
    assert_near(&numbers(&joints["lShldr"]), &[3.3 + 3.1, 42.0 + 3.3 + 8.1 + 6.5, -0.6 - 0.8]);
    workdir.lslvm("anim pose band/raise.bvh --frame 5").says(2, "the last is 4");

    let joints = &workdir.lslvm("anim pose band/raise.bvh --time 2s --json").json()[0]["joints"];
    let [shoulder, elbow] = ["mShoulderLeft", "mElbowLeft"].map(|it| numbers(&joints[it]));
    // The upper arm is 0.248 m long.
    assert_near(&[elbow[2] - shoulder[2]], &[0.248 * 0.5]);
}

#[test]
fn list_has_the_largest_first_and_a_total() {
    let workdir = workdir().and("groove.bvh", read(&path("samples/dance_ball/groove.bvh")));
    let lines = workdir.lslvm("anim list . --json").json();
    let bytes = |line: usize| lines[line]["bytes"].as_u64().unwrap();
    assert_eq!(json!([lines[0]["name"], lines[1]["name"]]), json!(["groove", "raise"]));
    assert_eq!(lines[2]["total_bytes"], bytes(0) + bytes(1));
    let total = (bytes(0) + bytes(1)).div_ceil(1024);
    workdir
        .lslvm("anim list")
        .prints(0, &format!("1 kB - raise\nTotal Memory for animation - {total} kB\n"));
}

#[test]
fn a_bad_file_gets_its_place_and_stays_a_name_in_an_object() {
    let text = read(&path("samples/arm_raise/raise.bvh")).replace("-15", "x");
    let workdir = workdir().and("band/raise.bvh", text).and("cut.anim", [1, 0, 0, 0, 2]);
    workdir.lslvm("anim info band/raise.bvh").says(2, "raise.bvh`: line 36");
    workdir.lslvm("anim info cut.anim").says(2, "byte 4");
    let run = workdir.lslvm("run a.scene");
    run.says(0, "raise.bvh` will move nothing");
    run.prints(0, "with no motion to show: raise");
    assert_eq!(workdir.lslvm("run a.scene --strict").status, 2);
}

#[test]
fn a_gif_has_a_different_frame_for_each_moment() {
    let workdir = workdir();
    for (line, count) in
        [("anim render band/raise.bvh -o", 31), ("run a.scene --for 2s --record", 20)]
    {
        assert_eq!(workdir.lslvm(&format!("{line} a.gif --fps 10")).status, 0);
        let decoder =
            gif::DecodeOptions::new().read_info(fs::File::open(workdir.path("a.gif")).unwrap());
        let frames: Vec<_> = decoder.unwrap().into_iter().map(Result::unwrap).collect();
        assert_eq!(frames.len(), count);
        assert!(frames.windows(2).all(|it| it[0].delay == 10 && it[0].buffer != it[1].buffer));
    }
    workdir.lslvm("anim render band/raise.bvh -o a.jpg").says(2, "none of .gif, .png and .glb");
}

#[test]
fn a_contact_sheet_has_a_figure_in_each_cell() {
    let workdir = workdir();
    assert_eq!(workdir.lslvm("anim render band/raise.bvh -o a.png").status, 0);
    let sheet = tiny_skia::Pixmap::load_png(workdir.path("a.png")).unwrap();
    let (width, height) = (sheet.width() / 3, sheet.height() / 4);
    for cell in 0..12 {
        let place =
            |index: u32| (cell % 3 * width + index % width, cell / 3 * height + index / width);
        let pixels = (0..width * height).map(place).filter_map(|(x, y)| sheet.pixel(x, y));
        // The first figure is blue.
        assert!(
            pixels.filter(|it| it.blue() > it.red().saturating_add(100)).count() > 500,
            "{cell}"
        );
    }
}

#[test]
fn a_gltf_reader_finds_the_skeleton_and_its_motion() {
    let workdir = workdir();
    assert_eq!(workdir.lslvm("anim render band/raise.bvh -o a.glb --fps 2").status, 0);
    let file = gltf::Gltf::open(workdir.path("a.glb")).unwrap();
    assert_eq!(file.skins().next().unwrap().joints().count(), 133);
    let mut channels = file.animations().next().unwrap().channels();
    let shoulder = channels.find(|it| it.target().node().name() == Some("mShoulderLeft")).unwrap();
    let outputs = shoulder.reader(|_| file.blob.as_deref()).read_outputs();
    let Some(gltf::animation::util::ReadOutputs::Rotations(rotations)) = outputs else { panic!() };
    let turns: Vec<_> = rotations.into_f32().map(|it| f64::from(it[3])).collect();
    let wanted =
        [75.0, 45.0, 15.0, 7.5, 30.0, 45.0, 60.0].map(|it: f64| (it / 2.0).to_radians().cos());
    assert_near(&turns, &wanted);
}

#[test]
fn a_built_in_with_no_motion_says_so_and_the_31st_drops_the_oldest() {
    let workdir =
        (0..30).fold(workdir(), |workdir, index| workdir.and(&format!("band/{index}.anim"), ""));
    let starts = r#"llStartAnimation("backflip"); llStopAnimation("backflip"); integer n;
        while (n < 30) llStartAnimation((string)n++);"#;
    let script = read(&path("samples/arm_raise/arm_raise.lsl"))
        .replace(r#"llStartAnimation("raise");"#, starts);
    let run = workdir.and("band/band.lsl", script).lslvm("run a.scene");
    run.prints(0, "with no motion to show: backflip");
    run.prints(0, "30 animations play at most, so `stand` has been dropped");
}

#[test]
fn the_extensions_exist_only_behind_their_flag() {
    let workdir = Workdir::with(on_entry("lslvmSetSkeletonLOD(1);"));
    workdir.lslvm("check a.lsl").says(1, "--extensions");
    assert_eq!(workdir.lslvm("check a.lsl --extensions").status, 0);
    let own =
        Workdir::with(format!("lslvmSetSkeletonLOD() {{}} {}", on_entry("lslvmSetSkeletonLOD();")));
    assert_eq!(own.lslvm("check a.lsl").status, 0);
}
