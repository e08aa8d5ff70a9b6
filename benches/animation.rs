//! Times sampling, crowds and loading. Run it with `cargo bench --bench animation`.
//!
//! It plays the parade's clip, or the BVH file that is named after `--`.

mod support;

use std::hint::black_box;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use glam::Vec3;
use lslvm_animation::*;
use lslvm_vm::Interpreter;
use lslvm_world::{Region, ScriptCode, Settings, Visitor, WorldTime};

const AVATARS: usize = 1000;
const FRAMES: u32 = 500;
const LOADED_CLIPS: usize = 200;

/// What ACL counts for one bone at one frame, uncompressed.
const RAW_BYTES: usize = 40;

fn main() {
    let named = env::args().skip(1).find(|it| !it.starts_with('-'));
    let path = PathBuf::from(named.unwrap_or("samples/parade/march.bvh".into()));
    let bvh = Bvh::read(&fs::read(&path).unwrap(), &|_| {}).unwrap();
    let motion = SourceMotion::new(&bvh, Reading::default()).unwrap();
    let clip = |ease_in, constraints: &[Vec<u8>]| {
        let choices = Choices { loops: Some(true), ..Choices::default() };
        let mut file = Upload::new(&motion, Reducer::Viewer, choices, &|_| {}).unwrap().file;
        file.timing.ease_in = ease_in;
        (file.constraint_count, file.constraints) =
            (constraints.len() as i32, constraints.concat());
        Arc::new(Clip::new(&file))
    };
    // The second never finishes easing in, so that it hides nothing of the first.
    let (whole, partial) = (clip(0.0, &[]), clip(1000.0, &[]));
    let pinned = clip(0.0, &["L_FOOT", "R_FOOT"].map(kept_on_the_ground));

    println!("| {} | |\n|---|---|", path.display());
    println!("| Sampling a track | {:.1} ns |", sampling(&whole) * 1e9);
    let blended = frame_time(&[&whole, &partial], Merging::default());
    println!("| {AVATARS} avatars with two blended clips | {:.2} ms a frame |", blended * 1e3);
    let [apart, merged] = [0.0, 0.2].map(|max_start_time| {
        frame_time(&[&whole], Merging { max_start_time, ..Merging::default() })
    });
    println!(
        "| {AVATARS} who start one clip within 0.2 s | {:.0} µs a frame; merged, {:.0} µs ({:.1} times cheaper) |",
        apart * 1e6,
        merged * 1e6,
        apart / merged
    );
    let plain = frame_time(&[&whole], Merging::default());
    for (name, clip, looks) in [("a gaze", &whole, true), ("two constraints", &pinned, false)] {
        let [full, low] = [Lod::FULL, Lod::BODY].map(|lod| layered_time(clip, looks, lod) / plain);
        println!("| With {name} | {full:.1} times one clip's time; at level 1, {low:.1} times |");
    }
    let [idle, loading] = worst_ticks(path).map(|time| time.as_secs_f64() * 1e3);
    println!("| Worst tick | {idle:.2} ms; while {LOADED_CLIPS} clips load, {loading:.2} ms |");
    for millimetres in [0.1, 0.25, 1.0, 5.0] {
        let upload =
            Upload::new(&motion, Reducer::Bounded { millimetres }, Choices::default(), &|_| {});
        let outcome = upload.map_or_else(
            |refusal| refusal.cause,
            |upload| {
                let clip = Clip::new(&upload.file);
                let ratio =
                    (RAW_BYTES * motion.joints() * motion.frames()) as f64 / clip.bytes() as f64;
                format!(
                    "{ratio:.1}:1, worst error {:.2} mm",
                    motion.deviation_of(&clip).millimetres
                )
            },
        );
        println!("| `bounded` at {millimetres} mm | {outcome} |");
    }
}

/// The least seconds that a frame takes, which leaves out what else the machine is doing.
fn best_time(mut frame: impl FnMut(f64)) -> f64 {
    let timed = |number| {
        let start = Instant::now();
        frame(1.0 + f64::from(number) / 45.0);
        start.elapsed()
    };
    (0..FRAMES).map(timed).min().unwrap().as_secs_f64()
}

/// The times are scattered, so that no key is found where the last one was.
fn sampling(clip: &Clip) -> f64 {
    let mut pose = Pose::default();
    let time = best_time(|now| {
        for index in 0..AVATARS {
            let share = (now + index as f64 * 0.618_034).fract() as f32;
            clip.sample(share * clip.timing.duration, black_box(&mut pose));
        }
    });
    time / (AVATARS * clip.track_count()) as f64
}

/// Each avatar starts at a moment of its own.
fn frame_time(clips: &[&Arc<Clip>], merging: Merging) -> f64 {
    let mut crowd = Crowd::default();
    let arrive = |index| {
        let (actor, now) = (crowd.add_actor(), 0.2 * index as f64 / AVATARS as f64);
        crowd.set_merging(actor, merging, now);
        (0..).zip(clips).for_each(|(key, &clip)| crowd.start(actor, key, clip.clone(), now));
        actor
    };
    let actors: Vec<_> = (0..AVATARS).map(arrive).collect();
    best_time(|now| actors.iter().for_each(|&actor| _ = black_box(crowd.pose(actor, now))))
}

/// A constraint as `.anim` stores it: a chain of two bones, to a plane, for as long as any clip lasts.
fn kept_on_the_ground(volume: &str) -> Vec<u8> {
    let times = [0.0_f32, 0.1, 60.0, 60.0].map(f32::to_le_bytes);
    [format!("\x02\x01{volume:\0<28}{:\0<40}", "GROUND").as_bytes(), times.as_flattened()].concat()
}

/// Each frame is a step of the layers, and another for the pose that is asked for.
fn layered_time(clip: &Arc<Clip>, looks: bool, lod: Lod) -> f64 {
    let mut crowd = Crowd::default();
    let ground = Some(Plane { point: Vec3::ZERO, normal: Vec3::Z });
    let surroundings = Surroundings { look_at: Some(Vec3::ONE), ground, ..Surroundings::default() };
    let arrive = |index| {
        let (actor, now) = (crowd.add_actor(), 0.2 * index as f64 / AVATARS as f64);
        crowd.set_lod(actor, lod, now);
        crowd.start(actor, 0, clip.clone(), now);
        if looks {
            crowd.start_gaze(actor, index as u64, now);
        }
        crowd.set_surroundings(actor, surroundings, now);
        actor
    };
    let actors: Vec<_> = (0..AVATARS).map(arrive).collect();
    best_time(|now| actors.iter().for_each(|&actor| _ = black_box(crowd.pose(actor, now))))
}

/// Of a region with a hundred busy timers: with nothing to load, and while clips load.
fn worst_ticks(path: PathBuf) -> [Duration; 2] {
    let text = "integer n; default { state_entry() { llSetTimerEvent(0.02); } timer() { ++n; } }";
    let backend = Arc::new(Interpreter::new(support::program(text)));
    let mut region = Region::new(Settings::default());
    let owner = region.add_avatar(Visitor::new("owner"));
    for _ in 0..100 {
        region.place_script("timer", ScriptCode::new(backend.clone(), 65_536, "").unwrap(), owner);
    }
    let tick = |region: &mut Region| {
        thread::sleep(Duration::from_millis(1));
        let start = Instant::now();
        assert_eq!(region.publish_clips(), []);
        support::pass(region, WorldTime::FRAME);
        start.elapsed()
    };
    let idle = (0..200).map(|_| tick(&mut region)).skip(10).max().unwrap();

    let clips: Vec<_> = (0..LOADED_CLIPS)
        .map(|index| {
            let mut source = Source::file(path.clone(), Format::Bvh);
            source.name = index.to_string();
            region.library().register("copy", source, Recipe::default())
        })
        .collect();
    let start = Instant::now();
    region.library().load("package", &clips);
    let mut loading = start.elapsed();
    while region.library().pending() > 0 {
        loading = loading.max(tick(&mut region));
    }
    [idle, loading]
}
