//! The sample project, and the guide that walks through it.

use super::*;
use crate::support::{path, read};

#[test]
fn the_guides_files_pass_beside_the_samples_scripts() {
    let guide = read(&path("docs/testing.md"));
    let blocks = |language: &str| {
        let opening = format!("```{language}\n");
        Vec::from_iter(guide.split(&opening).skip(1).map(|rest| rest.split("```").next().unwrap()))
    };
    let mut workdir = Workdir::with("");
    for name in ["src/jar.lsl", "src/ledger.lsl", "src/messages.lslh", "cards/settings.txt"] {
        workdir =
            workdir.and(&format!("p/{name}"), read(&path(&format!("samples/tip_jar/{name}"))));
    }
    workdir.lslvm("init p").prints(0, "first.scene");
    let (manifest, scenes) = (blocks("toml")[0], blocks("scene"));
    let workdir = workdir.and("p/jar/prim.toml", manifest).and("p/tests/start.scene", scenes[0]);
    let workdir = workdir.and("p/tests/evening.scene", scenes[1]);
    workdir.lslvm("test p --bless").prints(0, "4 passed");
    workdir.lslvm("test p --shuffle --seed 7").prints(0, "4 passed");
    assert_eq!(workdir.lslvm("check p/jar --min-free 4096").status, 0);
}
