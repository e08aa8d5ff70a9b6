//! A scene among files that are only in memory, which shows that the player reaches no others.

use std::io;
use std::path::Path;
use std::sync::Arc;

use lslvm_scene::files::InMemory;
use lslvm_scene::{
    Dialect, Error, Files, Observer, Player, Project, Scene, Scripts, World, WorldSettings,
};
use lslvm_world::{Happening, WorldTime};

#[derive(Default)]
struct Transcript(Vec<String>);

impl Observer for Transcript {
    fn happening(&mut self, happening: &Happening, _: Option<&str>, _: &Scripts) -> io::Result<()> {
        self.0.push(happening.kind.main_text().into());
        Ok(())
    }

    fn action(&mut self, _: WorldTime, line: u32, text: &str) -> io::Result<()> {
        self.0.push(format!("{line}: {text}"));
        Ok(())
    }
}

fn play(files: &[(&str, &str)]) -> (Arc<dyn Files>, Result<Vec<String>, Error>) {
    let files = InMemory::new(files.iter().map(|&(path, text)| (path, text.as_bytes().into())));
    let project = Project::new(Arc::new(files), Dialect::default());
    let mut world = World::new(&project, WorldSettings::default());
    let mut transcript = Transcript::default();
    let mut player = Player::new(&mut world, [&mut transcript as &mut dyn Observer]);
    let played =
        Scene::at(&project, Path::new("tests/visit.scene")).and_then(|it| player.play(&it));
    (project.files, played.map(|()| transcript.0))
}

#[test]
fn an_object_is_loaded_played_and_saved() {
    let script = r#"#include "Lib/say.lsl"
        default {
            touch_start(integer count) { SAY(llGetLinkName(2)); llGetNotecardLine("card", 0); }
            dataserver(key request, string line) { SAY(line); }
        }"#;
    let scene =
        "object box ../box\nowner touches box\nwait 1s\nsave box box.lslo\nobject copy box.lslo";
    let (files, transcript) = play(&[
        ("tests/visit.scene", scene),
        ("box/main.lsl", script),
        ("box/lib/say.lsl", "#define SAY(text) llOwnerSay(text)"),
        ("box/card.txt", "first line"),
        ("box/lid/prim.toml", "name = \"Lid\""),
    ]);
    assert_eq!(transcript.unwrap(), ["2: owner touches box", "Lid", "first line"]);
    assert!(files.is_file(Path::new("tests/box.lslo")));
}

#[test]
fn a_file_on_disk_is_not_there() {
    let on_disk = Path::new(env!("CARGO_MANIFEST_DIR")).join("Cargo.toml");
    let (_, played) = play(&[("tests/visit.scene", &format!("object box {on_disk:?}"))]);
    let Err(Error::Mistake(problem)) = played else { panic!("{played:?}") };
    assert!(problem.message.starts_with("cannot read"), "{problem:?}");
    assert_eq!(problem.place.unwrap().position().line, 1);
}
