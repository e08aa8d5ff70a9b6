//! Puts whatever a reader has accepted to work. The fuzz targets share this.

use std::time::Duration;

use lslvm::{Backend, Budget, Engine, Error, Instance, Reply, Script, Status, Value};

pub const PUBLIC_BACKENDS: &[Backend] = &[
    Backend::Interpreter,
    #[cfg(feature = "jit")]
    Backend::Jit,
    Backend::Auto,
];

/// A stored file's magic number, version and length.
pub const HEADER_BYTES: usize = 16;

/// A stored file that starts as `model` does, with the right length and checksum for `contents`.
pub fn sealed(model: &[u8], contents: &[u8]) -> Vec<u8> {
    let file = [&model[..8], &(contents.len() as u64).to_le_bytes(), contents].concat();
    [&file[..], &crc32fast::hash(&file).to_le_bytes()].concat()
}

/// Panics unless the back ends agree.
pub fn run_everywhere(script: &Script) -> Result<(), Error> {
    compare(
        || script.to_ir(),
        |backend| {
            let mut instance = script.instantiate(backend, Budget::MONO)?;
            instance.post("link_message", &[0.into(), 1.into(), "1, 2".into(), "".into()])?;
            Ok(instance)
        },
    )
}

/// Panics unless the back ends agree.
pub fn resume_everywhere(engine: &Engine, saved: &[u8]) -> Result<(), Error> {
    compare(String::new, |backend| engine.restore_instance(saved, backend))
}

/// The names are those of `tests/formats/1/world.scene`.
pub fn exercise_world(engine: &Engine, saved: &[u8], backend: Backend) -> Result<(), Error> {
    let mut regions = engine.restore_regions(saved, backend)?;
    let mut elsewhere = engine.new_region("Elsewhere", 0, backend);
    for region in &mut regions {
        for avatar in ["ann", "bob", "cat"].map(|name| region.avatar(name)).into_iter().flatten() {
            _ = region.press(avatar, "A");
            _ = region.answer(avatar, true);
            _ = region.say(avatar, 7, "rez");
            _ = region.pose(avatar);
        }
        region.advance(Duration::from_secs(3));
        let cart = region.object("busy").map(|it| region.send_object(it));
        let walkers =
            ["bob", "cat"].map(|name| region.avatar(name).map(|it| region.send_avatar(it)));
        for parcel in walkers.into_iter().chain([cart]).flatten().flatten() {
            _ = elsewhere.receive(&parcel, [1.0; 3]);
        }
        region.advance(Duration::from_secs(1));
    }
    elsewhere.advance(Duration::from_secs(1));
    Ok(())
}

/// `describe` is for the message of a failure.
fn compare(
    describe: impl Fn() -> String,
    start: impl Fn(Backend) -> Result<Instance, Error>,
) -> Result<(), Error> {
    let run = |&backend| start(backend).map(transcript);
    let transcripts = PUBLIC_BACKENDS.iter().map(run).collect::<Result<Vec<_>, _>>()?;
    assert!(transcripts.iter().all(|it| *it == transcripts[0]), "{transcripts:#?}\n{}", describe());
    Ok(())
}

/// What a script says and how it stops, in so many slices.
fn transcript(mut instance: Instance) -> Vec<String> {
    let mut lines = Vec::new();
    for _ in 0..20 {
        let mut host = |function: &str, arguments: &[Value]| {
            lines.push(format!("{function}{arguments:?}"));
            Reply::Nothing
        };
        let status = instance.run(&mut host, 100);
        lines.push(format!("{status:?} {:?}", instance.memory()));
        if status == Status::Idle {
            break;
        }
    }
    lines
}
