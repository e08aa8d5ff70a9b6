//! What several fuzz targets do with what they have read.

#[path = "../../tests/suite/exercise.rs"]
pub mod exercise;

use std::time::Duration;

use lslvm::{AvatarId, Backend, Budget, Engine, ErrorKind, ObjectId, Region, Script};
use lslvm_animation::{AnimFile, Format, Recipe, Source};

/// The script, unless it is refused for a fault of its own.
pub fn accepted(result: Result<Script, lslvm::Error>) -> Option<Script> {
    let error = result.as_ref().err();
    assert!(
        error.is_none_or(|it| !it.to_string().contains("internal compiler error")),
        "{error:?}"
    );
    result.ok()
}

/// Its IR must read back as itself.
pub fn check_round_trip(script: &Script) {
    let text = script.to_ir();
    let again = Engine::new()
        .compile_ir("a.lslir", &text)
        .unwrap_or_else(|error| panic!("{error}\n{text}"));
    assert_eq!(again.to_ir(), text);
}

/// A back end may refuse a script only for its size.
pub fn check_back_ends_agree(script: &Script) {
    if let Err(error) = exercise::run_everywhere(script) {
        assert_ne!(error.kind(), ErrorKind::Backend, "{error}");
    }
}

/// One avatar, and its empty object.
pub fn stage() -> (Region, AvatarId, ObjectId) {
    let mut region = Engine::new().new_region("Here", 0, Backend::Interpreter);
    let ann = region.add_avatar("ann");
    let object = region.add_object("box", ann, [128.0, 128.0, 25.0]).unwrap();
    (region, ann, object)
}

/// A clip that is accepted must read back once written, and give poses that are all numbers.
pub fn check_clip(format: Format, bytes: &[u8], recipe: &Recipe) {
    const PLAYER: &str = r#"default {
        attach(key wearer) { llRequestPermissions(wearer, PERMISSION_TRIGGER_ANIMATION); }
        run_time_permissions(integer granted) { llStartAnimation("clip"); }
    }"#;
    let Ok(file) =
        lslvm_animation::decode(&Source::in_memory("clip", format, bytes.into()), recipe, &|_| {})
    else {
        return;
    };
    let bytes = file.to_bytes();
    AnimFile::read(&bytes).unwrap();

    let (mut region, ann, object) = stage();
    region.add_animation(object, "clip", &bytes).unwrap();
    region
        .add_script(
            object,
            "player",
            &Engine::new().compile("player", PLAYER).unwrap(),
            Budget::MONO,
        )
        .unwrap();
    region.wear(ann, object).unwrap();
    for milliseconds in [200, 100, 700, 5000] {
        region.advance(Duration::from_millis(milliseconds));
        for joint in region.pose(ann).unwrap() {
            assert!(
                joint.position.iter().chain(&joint.rotation).all(|it| it.is_finite()),
                "{joint:?}"
            );
        }
    }
}
