//! `ScenePlayer`, as an embedder uses it.

use std::fs;
use std::time::Duration;

use lslvm::{Backend, Budget, Engine, Error, ErrorKind, Happening, ScenePlayer};
use tempfile::TempDir;

use crate::support::path;

const GREETER: &str = r#"default {
    touch_start(integer count) { llSay(0, "Hello, " + llDetectedName(0)); }
}"#;

fn player() -> ScenePlayer {
    ScenePlayer::new(&Engine::new(), 0, Backend::default(), Budget::MONO)
}

fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    folder
}

fn texts(happenings: &[Happening]) -> Vec<String> {
    happenings.iter().map(|happening| happening.text().into()).collect()
}

fn places(error: &Error) -> Vec<(u32, u32)> {
    error.diagnostics().iter().map(|diagnostic| (diagnostic.line, diagnostic.column)).collect()
}

#[test]
fn a_sample_scene_passes() {
    let mut player = player();
    player.play_file(path("samples/vendor.scene")).unwrap();
    player.verdict().unwrap();
    assert!(player.take_happenings().iter().any(|happening| happening.kind() == "give"));
}

#[test]
fn a_loaded_folder_is_visited_by_lines_and_then_as_a_region() {
    let greeter = folder(&[("greeter.lsl", GREETER), ("stray.xyz", "")]);
    let mut player = player();
    player.play(r#"avatar ann "Ann Tester""#).unwrap();
    player.load_object("sign", greeter.path()).unwrap();
    player.play("ann touches sign\nexpect chat \"Hello*\" from sign.greeter").unwrap();
    assert_eq!(texts(&player.take_happenings()), ["Hello, Ann Tester"]);
    assert_eq!(player.take_happenings(), []);
    let [warning] = player.warnings() else { panic!("{:?}", player.warnings()) };
    assert!(warning.ends_with("stray.xyz` is no kind of item, and is left out"), "{warning}");

    let mut region = std::thread::spawn(|| player.into_regions().remove(0)).join().unwrap();
    let bob = region.add_avatar("Bob Visitor");
    region.touch(bob, region.object("sign").unwrap()).unwrap();
    assert_eq!(texts(&region.advance(Duration::from_secs(1))), ["Hello, Bob Visitor"]);
}

#[test]
fn scripts_know_the_engine_and_keep_its_functions_over_a_border() {
    let mut engine = Engine::new();
    engine.define_function("twice", |number: i32| 2 * number).unwrap();
    engine.define_constant("BASE", 20).unwrap();
    engine.define_macro("EXTRA=1").unwrap();
    let script = r#"default { changed(integer what) {
        llSay(0, (string)twice(BASE + EXTRA) + " of " + (string)llGetMemoryLimit());
    } }"#;
    let cart = folder(&[("cart.lsl", script)]);
    let mut player =
        ScenePlayer::new(&engine, 0, Backend::Interpreter, Budget::MONO.with_limit(30_000));
    player.load_object("cart", cart.path()).unwrap();
    player.play("cart crosses to \"East\"\nwait 1s").unwrap();
    assert_eq!(texts(&player.take_happenings()), ["42 of 30000"]);
    assert_eq!(player.into_regions().len(), 2);
}

#[test]
fn errors_have_their_kinds_and_places() {
    let objects = folder(&[("good.lsl", GREETER), ("bad.lsl", "default {\n  timer() { x; }\n}")]);
    let at = |name| objects.path().join(name);
    let mut player = player();

    let error = player.load_object("bad", at("bad.lsl")).unwrap_err();
    assert_eq!((error.kind(), places(&error)), (ErrorKind::Compile, vec![(2, 13)]));
    let error = player.load_object("none", at("none.lsl")).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Unreadable);
    player.load_object("sign", at("good.lsl")).unwrap();
    let error = player.load_object("sign", at("good.lsl")).unwrap_err();
    assert_eq!((error.kind(), &*error.to_string()), (ErrorKind::Refused, "`sign` is taken"));

    let error = player.play("owner touches sign\nowner dances\nwait soon").unwrap_err();
    assert_eq!((error.kind(), places(&error)), (ErrorKind::Compile, vec![(2, 7), (3, 6)]));
    assert_eq!(player.take_happenings(), []);

    let error = player.play("owner touches sign\n  expect chat \"Bye\" within 1s").unwrap_err();
    assert_eq!((error.kind(), places(&error)), (ErrorKind::Unmet, vec![(2, 3)]));
    assert!(error.to_string().starts_with("input:2:3: expected chat \"Bye\" within 1s"), "{error}");
    assert_eq!(player.take_happenings().len(), 1);

    let mut small =
        ScenePlayer::new(&Engine::new(), 0, Backend::Interpreter, Budget::LSO.with_limit(10));
    assert_eq!(
        small.load_object("sign", at("good.lsl")).unwrap_err().kind(),
        ErrorKind::DoesNotFit
    );
}

#[test]
fn only_a_fault_that_no_line_expects_fails_the_verdict() {
    let faulty = folder(&[("a.lsl", "default { touch_start(integer n) { n = 1 / (n - 1); } }")]);
    let verdict = |last_line: &str| {
        let mut player = player();
        player.load_object("box", faulty.path()).unwrap();
        player.play(&format!("owner touches box\n{last_line}")).unwrap();
        player.verdict().map_err(|error| error.kind())
    };
    assert_eq!(verdict("wait 1s"), Err(ErrorKind::Unmet));
    assert_eq!(verdict("expect fault \"Math Error\""), Ok(()));
}
