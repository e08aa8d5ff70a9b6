//! A scene: played, printed and judged as the command does, among a copy in memory of the objects
//! that `run` has put in `scratch/stage`. So it can reach no real file.
#![no_main]

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};
use std::time::Duration;
use std::{fs, io};

use lslvm::Backend;
use lslvm_cli::{Failure, Printer};
use lslvm_scene::files::{Disk, InMemory, files_under};
use lslvm_scene::{Dialect, Observer, Player, Project, Scene, World, WorldSettings};

const STAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/scratch/stage");
const TIME_LIMIT: Duration = Duration::from_secs(2);

static OBJECTS: LazyLock<Vec<(PathBuf, Arc<[u8]>)>> = LazyLock::new(|| {
    let paths = files_under(&Disk, &[STAGE.into()], "staged", |_| true).unwrap();
    let read =
        |path: PathBuf| (path.strip_prefix(STAGE).unwrap().into(), fs::read(&path).unwrap().into());
    paths.into_iter().map(read).collect()
});

libfuzzer_sys::fuzz_target!(|text: &[u8]| fuzz(text));

fn fuzz(text: &[u8]) {
    let path = Path::new("fuzzed.scene");
    let files = InMemory::new(OBJECTS.iter().cloned().chain([(path.into(), text.into())]));
    let project = Project::new(Arc::new(files), Dialect::default());
    let mut settings = WorldSettings { time_limit: Some(TIME_LIMIT), ..WorldSettings::default() };
    settings.build.backend = Some(Backend::Interpreter);
    let mut world = World::new(&project, settings);
    let mut sink = io::sink();
    let mut printer = Printer::new(&mut sink, false, false);
    let mut player = Player::new(&mut world, [&mut printer as &mut dyn Observer]);
    let played = Scene::at(&project, path).and_then(|scene| {
        player.play(&scene)?;
        player.run_on(TIME_LIMIT.into())
    });
    printer.close(&world.regions, "it is over").unwrap();
    for error in played.err().into_iter().chain(world.test_verdict().err()) {
        Failure::from(error).report();
    }
}
