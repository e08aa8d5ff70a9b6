//! `lslvm.toml`.

use super::*;
use crate::workdir::{command, finish};

fn project(settings: &str) -> Workdir {
    let script = format!(
        "#include \"level.lslh\"\n{}",
        saying("(string)LEVEL + \" \" + NAME + \" \" + (string)llGetMemoryLimit()")
    );
    let workdir = Workdir::with("").and("p/lslvm.toml", settings).and("p/src/deep/a.lsl", script);
    workdir.and("p/lib/level.lslh", "#define LEVEL 1").and("other/level.lslh", "#define LEVEL 2")
}

const SETTINGS: &str = "include = [\"lib\"]\ndefine = ['NAME=\"toml\"']\nmemory-limit = 9000";

#[test]
fn the_nearest_file_above_gives_options_and_the_command_line_wins() {
    let workdir = project(SETTINGS).and("lslvm.toml", "nonsense = 1");
    assert_eq!(said(&workdir, "run p/src/deep/a.lsl"), ["1 toml 9000"]);
    assert_eq!(
        said(&workdir, "run p/src/deep -I other -DNAME=\"typed\" --memory-limit 8000"),
        ["2 typed 8000"]
    );
    finish(command(&workdir.path("p/src/deep"), "run a.lsl"), "").prints(0, "1 toml 9000");
    for line in [
        "check p",
        "check p/src/deep/a.lsl",
        "memory p/src/deep",
        "dump source p/src/deep/a.lsl",
        "build p/src/deep/a.lsl",
        "profile p/src/deep",
        #[cfg(feature = "jit")]
        "bench p/src/deep --runs 1",
    ] {
        let run = workdir.lslvm(line);
        assert_eq!(run.status, 0, "{line}: {}", run.errors);
    }
    workdir.lslvm("run p/src/deep/a.lsl --no-project").says(1, "cannot include");
}

#[test]
fn a_key_may_be_written_as_people_would() {
    let settings = "\u{FEFF}include = 'lib\\'\r\nmemory_limit = \"9000\"\r\nstrict = false\r\n[define]\r\nNAME = '\"table\"'\r\n";
    assert_eq!(said(&project(settings), "run p/src/deep"), ["1 table 9000"]);
}

#[test]
fn each_scene_is_tested_with_its_own_projects_options() {
    let scene = |limit| format!("object o a.lsl\nexpect owner_say \"{limit}\"");
    let script = saying("llGetMemoryLimit()");
    let workdir = Workdir::with(&script).and("a.scene", scene(65_536));
    let workdir = workdir
        .and("p/a.lsl", &script)
        .and("p/a.scene", scene(16_384))
        .and("p/lslvm.toml", "backend = \"interp\"");
    workdir.lslvm("test").prints(0, "2 passed");
    workdir.lslvm("test --backend auto").prints(1, "1 passed; 1 failed");
}

#[test]
fn checks_budget_can_be_the_projects() {
    let workdir = project(&format!("{SETTINGS}\nmin-free = 8000"));
    workdir.lslvm("check p").says(1, "asks for 8,000");
    assert_eq!(workdir.lslvm("check p --min-free 100").status, 0);
}

#[test]
fn a_mistake_gets_its_place_and_a_way_out() {
    for (line, place, words) in [
        ("inclde = []", "2:1", "did you mean `include`?"),
        ("backend = \"jti\"", "2:11", "did you mean `jit`?"),
        ("include = [\"gone\"]", "2:11", "there is no such folder"),
        ("for = \"soon\"", "2:7", "write it like 500ms"),
        ("strict = \"yes\"", "2:10", "`true` or `false`"),
        ("jobs = [1, 2]", "2:8", "not this array"),
        ("allow = [\"unused-varaible\"]", "2:9", "did you mean `unused-variable`?"),
        ("json = true", "2:1", "unknown key `json`"),
        ("min-free = 1\nmin_free = 2", "3:1", "twice"),
        ("memory = lso", "2:10", "error"),
    ] {
        let run = project(&format!("seed = 1\n{line}")).lslvm("run p/src/deep");
        run.says(2, words);
        run.says(2, &format!("p/lslvm.toml:{place}"));
    }
}

#[test]
fn a_script_may_include_from_anywhere_in_its_project() {
    let script = format!("#include \"../lib/level.lslh\"\n{}", saying("LEVEL"));
    let workdir = project("")
        .and("p/src/b.lsl", &script)
        .and("p/src/c.lsl", script.replace("../lib", "../../other"));
    assert_eq!(said(&workdir, "run p/src/b.lsl"), ["1"]);
    workdir.lslvm("run p/src/c.lsl").says(1, "cannot include");
}
