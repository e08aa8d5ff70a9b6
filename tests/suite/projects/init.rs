//! `lslvm init`.

use super::*;
use crate::support::read;

#[test]
fn a_folder_of_scripts_gets_a_scene_that_passes_and_can_fail() {
    let script = "default { state_entry() { llGetNotecardLine(\"gone\", 0); state open; } } state open { timer() {} }";
    let workdir = Workdir::with(script).and("my script.lsl", saying("1"));
    workdir.lslvm("init").prints(0, "first.scene");
    workdir.lslvm("test").prints(0, "it starts ... ok");
    let workdir = workdir.and("a.lsl", script.replace("state open; ", ""));
    workdir.lslvm("test").prints(1, "expected the state `open`");
}

#[test]
fn a_repository_gets_its_includes_and_a_test_for_each_object_that_starts() {
    let including = format!("#include \"lib/level.lsl\"\n{}", saying("LEVEL"));
    let workdir = Workdir::with("")
        .and("p/src/hud/hud.lsl", including)
        .and("p/shared/lib/level.lsl", "#define LEVEL 1");
    let workdir =
        workdir.and("p/src/base/good.lsl", saying("1")).and("p/src/base/bad.lsl", "default {");
    workdir.lslvm("init p").says(0, "`src/base/bad.lsl` is not tested");
    assert!(read(&workdir.path("p/lslvm.toml")).contains("include = [\"shared\"]"));
    workdir.lslvm("test p").prints(
        0,
        "src/base/good.lsl starts ... ok\ntest p/first.scene: src/hud starts ... ok\n\n",
    );
}

#[test]
fn nothing_is_overwritten() {
    for (name, other) in [("lslvm.toml", "first.scene"), ("first.scene", "lslvm.toml")] {
        let workdir = Workdir::with(saying("1")).and(name, "# mine");
        workdir.lslvm("init").says(2, "is there already");
        assert!(read(&workdir.path(name)) == "# mine" && !workdir.path(other).exists());
    }
    Workdir::with("").and("empty/a.txt", "").lslvm("init empty").says(2, "no `.lsl` file");
}
