//! What several fuzz targets do with what they have read.

#[path = "../../tests/suite/exercise.rs"]
pub mod exercise;

use std::sync::LazyLock;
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
    check_no_back_end_failed(exercise::run_everywhere(script));
}

pub fn check_no_back_end_failed(result: Result<(), lslvm::Error>) {
    if let Err(error) = result {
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
    const SOURCE: &str = r#"default {
        attach(key wearer) { llRequestPermissions(wearer, PERMISSION_TRIGGER_ANIMATION); }
        run_time_permissions(integer granted) { llStartAnimation("clip"); }
    }"#;
    static PLAYER: LazyLock<Script> =
        LazyLock::new(|| Engine::new().compile("player", SOURCE).unwrap());
    let Ok(file) =
        lslvm_animation::decode(&Source::in_memory("clip", format, bytes.into()), recipe, &|_| {})
    else {
        return;
    };
    let bytes = file.to_bytes();
    AnimFile::read(&bytes).unwrap();

    let (mut region, ann, object) = stage();
    region.add_animation(object, "clip", &bytes).unwrap();
    region.add_script(object, "player", &PLAYER, Budget::MONO).unwrap();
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
