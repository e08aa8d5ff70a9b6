//! Packages, and loading in the background.

use std::collections::HashSet;
use std::io::{self, Cursor, Read};
use std::sync::{Arc, Barrier, Mutex};
use std::thread;
use std::time::Duration;

use lslvm_animation::*;

use crate::support::*;

fn wave(frames: u16) -> String {
    bvh_text(&Vec::from_iter((0..frames).map(|frame| 40.0 * f32::from(frame).sin())), 1000.0, 0)
}

/// It calls `opening` as it is opened.
fn source(
    name: &str,
    format: Format,
    bytes: Vec<u8>,
    opening: impl Fn() + Send + Sync + 'static,
) -> Source {
    Source::new(name, format, move || {
        opening();
        io::Result::Ok((Box::new(Cursor::new(bytes.clone())) as Box<dyn Read>, bytes.len() as u64))
    })
}

fn register(library: &mut Library, name: &str, text: String) -> ClipId {
    library.register(name, source(name, Format::Bvh, text.into(), || {}), Recipe::default())
}

fn finish(library: &mut Library) -> Vec<Notice> {
    let mut notices = Vec::new();
    while library.pending() > 0 {
        library.wait(Duration::from_secs(1));
        notices.extend(library.publish(1));
    }
    notices
}

fn ready(library: &Library, clip: ClipId) -> Arc<Clip> {
    let Status::Ready(clip) = library.status(clip) else { panic!("it is not ready") };
    clip.clone()
}

#[test]
fn loading_returns_while_the_source_is_blocked_and_publishes_in_order() {
    let anim = upload(&motion(&wave(9)), Reducer::Viewer).unwrap().to_bytes();
    for (format, bytes) in [(Format::Bvh, wave(9).into()), (Format::Anim, anim)] {
        let (mut library, gate) = (Library::with_pool(Pool::new(2)), Arc::new(Barrier::new(2)));
        let held = gate.clone();
        let slow = library.register(
            "slow",
            source("slow", format, bytes, move || _ = held.wait()),
            Recipe::default(),
        );
        let quick = register(&mut library, "quick", wave(9));
        library.load("both", &[slow, quick]);
        library.wait(Duration::from_millis(20));
        assert!(library.publish(9).is_empty() && matches!(library.status(quick), Status::Loading));
        assert!(library.progress("both") < 0.5);
        gate.wait();
        assert_eq!(finish(&mut library), [Notice::Loaded(slow), Notice::Loaded(quick)]);
        assert!(library.progress("both") == 1.0 && ready(&library, slow) == ready(&library, quick));
    }
}

#[test]
fn progress_has_many_steps_and_never_falls() {
    let steps = Mutex::new(Vec::new());
    decode(&source("", Format::Bvh, wave(20_000).into(), || {}), &Recipe::default(), &|it| {
        steps.lock().unwrap().push(it)
    })
    .unwrap();
    let steps = steps.into_inner().unwrap();
    assert!(
        steps.len() > 100 && steps.is_sorted() && steps[0] < 0.1 && steps[steps.len() - 1] < 1.0
    );
}

#[test]
fn the_pool_has_only_its_own_threads_and_each_request_one_notice() {
    let (mut library, threads) =
        (Library::with_pool(Pool::new(2)), Arc::new(Mutex::new(HashSet::new())));
    let clips: Vec<_> = (0..60)
        .map(|index| {
            let (threads, text) =
                (threads.clone(), if index == 7 { "nonsense".into() } else { wave(9) });
            let note_thread = move || _ = threads.lock().unwrap().insert(thread::current().id());
            library.register(
                "",
                source(&(index % 50).to_string(), Format::Bvh, text.into(), note_thread),
                Recipe::default(),
            )
        })
        .collect();
    library.load("one", &clips[..40]);
    library.load("two", &clips[30..]);
    let notices = finish(&mut library);
    assert_eq!(
        (notices.len(), notices.iter().position(|it| matches!(it, Notice::Failed(..)))),
        (50, Some(7))
    );
    let threads = threads.lock().unwrap();
    assert!(threads.len() <= 2 && !threads.contains(&thread::current().id()));
}

#[test]
fn a_load_that_panics_fails_and_the_next_goes_on() {
    let mut library = Library::with_pool(Pool::new(1));
    let panicking = source("bad", Format::Bvh, wave(9).into(), || panic!("on purpose"));
    let bad = library.register("bad", panicking, Recipe::default());
    let good = register(&mut library, "good", wave(9));
    library.load("both", &[bad, good]);
    let notices = finish(&mut library);
    assert!(matches!(notices[0], Notice::Failed(clip, _) if clip == bad), "{notices:?}");
    assert_eq!(notices[1..], [Notice::Loaded(good)]);
}

#[test]
fn unloading_cancels_what_has_not_arrived() {
    let mut library = Library::default();
    let clip = register(&mut library, "wave", wave(9));
    library.load("one", &[clip]);
    library.unload("one");
    library.load("one", &[clip]);
    assert_eq!(finish(&mut library), [Notice::Cancelled(clip), Notice::Loaded(clip)]);
}

#[test]
fn a_package_goes_whole_but_for_what_is_shared_or_playing() {
    let mut library = Library::default();
    let [a, b, big] = [("a", 9), ("b", 9), ("big", 99)]
        .map(|(name, frames)| register(&mut library, name, wave(frames)));
    let names = |library: &Library| {
        library.listing().iter().map(|&(name, _)| name).collect::<Vec<_>>().join(" ")
    };
    library.load("main", &[b, a]);
    library.load("rare", &[b, big]);
    finish(&mut library);
    assert_eq!(names(&library), "big a b");

    let mut crowd = Crowd::default();
    let actor = crowd.add_actor();
    crowd.start(actor, 1, ready(&library, big), 0.0);
    library.unload("rare");
    assert_eq!(names(&library), "a b");
    assert_near(angle(&mut crowd, actor, "lShldr", 0.05), 40.0 * 50_f32.sin(), 0.5);
}

#[test]
fn a_clips_bytes_are_what_the_allocator_gives_it() {
    let (file, mut kept) = (upload(&motion(&wave(500)), Reducer::Viewer).unwrap(), None);
    let allocated = allocation_counter::measure(|| kept = Some(Box::new(Clip::new(&file))));
    assert_eq!(kept.unwrap().bytes() as i64, allocated.bytes_current);
}

#[test]
fn a_file_and_its_bytes_give_the_same_clip() {
    let path =
        std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../samples/parade/march.bvh");
    let in_memory = source("", Format::Bvh, std::fs::read(&path).unwrap(), || {});
    let [a, b] = [Source::file(path, Format::Bvh), in_memory]
        .map(|it| decode(&it, &Recipe::default(), &|_| {}).unwrap());
    assert_eq!(a, b);
}
