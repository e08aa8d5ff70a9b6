//! What a recording shows of a region, measured in its pixels.

use glam::Vec2;
use tiny_skia::{Pixmap, PremultipliedColorU8};

use crate::support::on_entry;
use crate::workdir::Workdir;

/// A red prim, 2 m by 4 m by 1 m, which also does what `statements` say. Two avatars stand beside it.
fn workdir(statements: &str) -> Workdir {
    let scene = "region ground 21\navatar ann at <128, 132, 21.95>\navatar bob at <128, 124, 21.95>\n\
        object box a.lsl at <128, 128, 21.5>";
    let script = format!("llSetScale(<2, 4, 1>); llSetColor(<1, 0, 0>, ALL_SIDES); {statements}");
    Workdir::with(on_entry(&script)).and("a.scene", scene)
}

/// Draws one frame, a second in.
fn still(workdir: &Workdir, options: &str) -> Pixmap {
    let line = format!("run a.scene --record a.png --from 1s --for 1500ms --fps 1 {options}");
    workdir.lslvm(&line).says(0, "");
    Pixmap::load_png(workdir.path("a.png")).unwrap()
}

type Paint = fn(&PremultipliedColorU8) -> bool;

const RED: Paint = |it| it.red() > 80 && it.green().max(it.blue()) < 20;
const BLUE: Paint = |it| it.blue() / 3 > it.red() && it.blue() > 80;
const ORANGE: Paint = |it| it.red() / 4 > it.blue() && it.green() > 50;

/// The size of the box round the pixels of one colour, the share of it that they fill, and its middle.
fn patch(picture: &Pixmap, paint: Paint) -> (Vec2, f32, Vec2) {
    let painted = (0..).zip(picture.pixels()).filter(|(_, pixel)| paint(pixel));
    let place =
        |index: u32| Vec2::new((index % picture.width()) as f32, (index / picture.width()) as f32);
    let places = Vec::from_iter(painted.map(|(index, _)| place(index)));
    let [least, most] =
        [Vec2::min, Vec2::max].map(|end| places.iter().copied().reduce(end).unwrap());
    let size = most - least + 1.0;
    (size, places.len() as f32 / size.element_product(), least.midpoint(most))
}

#[track_caller]
fn assert_near(actual: f32, wanted: f32) {
    assert!((actual / wanted - 1.0).abs() < 0.04, "{actual} is not {wanted}");
}

#[test]
fn each_flat_view_shows_two_of_a_prims_sides() {
    for (view, aspect) in [("front", 4.0), ("side", 2.0), ("top", 0.5)] {
        let (size, ..) = patch(&still(&workdir(""), &format!("--view {view} --focus box")), RED);
        assert_near(size.x / size.y, aspect);
    }
}

#[test]
fn a_shape_covers_its_share_of_its_box() {
    let quarter = std::f32::consts::FRAC_PI_4;
    for (kind, cut, hollow, share) in [
        ("BOX", 1.0, 0.0, 1.0),
        ("BOX", 1.0, 0.5, 0.75),
        ("BOX", 0.75, 0.0, 0.75),
        ("CYLINDER", 1.0, 0.0, quarter),
        ("PRISM", 1.0, 0.0, 0.5),
    ] {
        let shape = format!(
            "llSetPrimitiveParams([PRIM_TYPE, PRIM_TYPE_{kind}, 0, <0, {cut}, 0>, {hollow:.1}, ZERO_VECTOR, <1, 1, 0>, ZERO_VECTOR]);"
        );
        assert_near(patch(&still(&workdir(&shape), "--view top --focus box"), RED).1, share);
    }
}

#[test]
fn each_avatar_has_its_own_colour_and_place() {
    let picture = still(&workdir(""), "--view front");
    let [ann, prim, bob] = [BLUE, RED, ORANGE].map(|paint| patch(&picture, paint));
    // The prim is as wide as each of them is far from its middle.
    assert_near(ann.2.x - prim.2.x, prim.0.x);
    assert_near(prim.2.x - bob.2.x, prim.0.x);
}

#[test]
fn a_hand_can_fill_the_frame() {
    let picture = still(&workdir(""), "--view side --focus bob.mWristRight");
    let (size, share, _) = patch(&picture, ORANGE);
    assert!(size.y > 0.75 * picture.height() as f32 && share > 0.2, "{size} {share}");
    workdir("").lslvm("run a.scene --record a.png --focus bobb").says(2, "\"bob\"");
}

#[test]
fn an_attachment_is_on_its_bone() {
    let script = on_entry("llSetScale(<0.3, 0.3, 0.3>); llSetColor(<1, 0, 0>, ALL_SIDES);");
    let scene = "avatar ann\nobject hat a.lsl\nann wears hat on ATTACH_HEAD";
    let picture = still(&Workdir::with(script).and("a.scene", scene), "--view front");
    let ((height, _, body), (width, _, hat)) = (patch(&picture, BLUE), patch(&picture, RED));
    // The point is 0.15 m above `mHead`, which is 1.683 m above the soles.
    assert_near((body.y + height.y / 2.0 - hat.y) / width.x * 0.3, 1.833);
}

#[test]
fn only_what_is_awake_is_tinted() {
    for (drive, is_tinted) in
        [("", false), ("llSetStatus(STATUS_PHYSICS, TRUE); llTargetOmega(<0, 0, 1>, 1, 1);", true)]
    {
        let workdir = workdir(drive);
        assert_eq!(
            still(&workdir, "--view top") != still(&workdir, "--view top --tint-awake"),
            is_tinted
        );
    }
}

#[test]
fn gltf_has_each_prim_and_each_skeleton() {
    let workdir = workdir("");
    workdir.lslvm("run a.scene --record a.glb --from 100ms").says(0, "");
    let file = gltf::Gltf::open(workdir.path("a.glb")).unwrap();
    let colours = file.materials().map(|it| it.pbr_metallic_roughness().base_color_factor());
    assert!(Vec::from_iter(colours).contains(&[1.0, 0.0, 0.0, 1.0]));
    assert!(file.nodes().any(|node| node.transform().decomposed().2 == [2.0, 4.0, 1.0]));
    assert_eq!((file.skins().count(), file.cameras().count()), (2, 1));
}
