//! Damaged files whose checksums have been put right: each is refused, or runs like any other.

use std::cell::Cell;
use std::time::Duration;

use lslvm::{Engine, ErrorKind};
use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::decompress_to_vec;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::TestRunner;

use crate::exercise::{PUBLIC_BACKENDS, exercise_world, resume_everywhere, run_everywhere, sealed};
use crate::formats::{contents, fixture};
use crate::support::{path, property_config, read};

/// Several times what the JIT takes for the largest of the files.
const MOST_BYTES: u64 = 32 << 20;

#[derive(Clone, Debug)]
enum Damage {
    Flip(u8),
    Add(u8),
    Set(u8),
    /// The next so many bytes become those at another place.
    Copy(Index, usize),
    Cut(usize),
}

fn damages() -> impl Strategy<Value = Vec<(Index, Damage)>> {
    let damage = prop_oneof![
        2 => (0..8_u8).prop_map(Damage::Flip),
        4 => prop::sample::select(&[1, 2, 255][..]).prop_map(Damage::Add),
        2 => prop::sample::select(&[0, 1, 0x7F, 0xC0, 0xFF][..]).prop_map(Damage::Set),
        1 => (any::<Index>(), 1..9_usize).prop_map(|(from, length)| Damage::Copy(from, length)),
        1 => (1..40_usize).prop_map(Damage::Cut),
    ];
    prop::collection::vec((any::<Index>(), damage), 1..3)
}

/// Most damage goes to bytes that are no letters, since a field's name is simply unknown after it.
fn damaged(contents: &[u8], damages: &[(Index, Damage)]) -> Vec<u8> {
    let mut contents = contents.to_vec();
    for (place, damage) in damages {
        let mut at = place.index(contents.len());
        let is_name = |byte: &&u8| {
            byte.is_ascii_lowercase() || **byte == b'_' || (0xA0..0xC0).contains(*byte)
        };
        at = (at + contents[at..].iter().take_while(is_name).count()).min(contents.len() - 1);
        let room = contents.len() - at;
        match *damage {
            Damage::Flip(bit) => contents[at] ^= 1 << bit,
            Damage::Add(amount) => contents[at] = contents[at].wrapping_add(amount),
            Damage::Set(byte) => contents[at] = byte,
            Damage::Copy(from, length) => {
                let from = from.index(contents.len() - length);
                contents.copy_within(from..from + length.min(room), at);
            }
            Damage::Cut(length) => drop(contents.drain(at..at + length.min(room))),
        }
    }
    contents
}

/// `run` opens a damaged file and runs it. Both refusing and running must be common, or the test
/// proves little.
fn damage_each_way(
    name: &str,
    cases: u32,
    least_run: f32,
    run: impl Fn(&[u8]) -> Result<(), lslvm::Error>,
) {
    let file = fixture(name);
    run(&file).unwrap();
    let share = share_run(contents(&file), cases, |contents| run(&sealed(&file, contents)));
    assert!((least_run..0.9).contains(&share), "{share} of the damaged {name} were run");
}

/// The share of the damaged copies of `original` that `run` accepts.
fn share_run(original: &[u8], cases: u32, run: impl Fn(&[u8]) -> Result<(), lslvm::Error>) -> f32 {
    let (accepted, config) = (Cell::new(0), property_config(cases));
    let cases = config.cases as f32;
    let outcome = TestRunner::new(config).run(&damages(), |damages| {
        let bytes = damaged(original, &damages);
        let allocated = allocation_counter::measure(|| match run(&bytes) {
            Ok(()) => accepted.update(|count| count + 1),
            Err(error) => assert_ne!(error.kind(), ErrorKind::Backend, "{error}"),
        });
        prop_assert!(allocated.bytes_max < MOST_BYTES, "it took {} bytes", allocated.bytes_max);
        Ok(())
    });
    outcome.unwrap_or_else(|error| panic!("{error}"));
    accepted.get() as f32 / cases
}

fn run_script(file: &[u8]) -> Result<(), lslvm::Error> {
    run_everywhere(&Engine::new().load(file)?)
}

#[test]
fn a_damaged_script() {
    damage_each_way("counter.lslc", 2000, 0.003, run_script);
}

/// Damage seldom gets through a compiled script's compression, so this does it before compressing.
#[test]
fn a_script_that_was_damaged_before_it_was_packed() {
    let file = fixture("counter.lslc");
    let text = decompress_to_vec(contents(&file)).unwrap();
    let share =
        share_run(&text, 1000, |text| run_script(&sealed(&file, &compress_to_vec(text, 1))));
    assert!((0.02..0.9).contains(&share), "{share} were run");
}

/// Swapping a word for one of the same shape gets past the parser, and so tests the verifier.
#[test]
fn damaged_code() {
    let engine = Engine::new();
    let sources = ["samples/orbit.lsl", "samples/primes.lsl", "tests/formats/1/counter.lsl"];
    let texts =
        sources.map(|file| engine.compile("a", &read(&path(file))).unwrap().stripped().to_ir());
    let texts = [&texts[..], &[read(&path("samples/abacus/sums.lslir"))]].concat();
    let (accepted, swaps) = (Cell::new(0), prop::collection::vec(any::<[Index; 2]>(), 1..4));
    let outcome =
        TestRunner::new(property_config(600)).run(&(any::<Index>(), swaps), |(text, swaps)| {
            let mut words: Vec<_> =
                text.get(&texts).split_inclusive([' ', '\n']).filter(|it| *it != " ").collect();
            for [place, other] in swaps {
                let shape = |word: &str| word.replace(|it: char| it.is_ascii_digit(), "");
                let at = place.index(words.len());
                let alike: Vec<_> =
                    words.iter().copied().filter(|it| shape(it) == shape(words[at])).collect();
                words[at] = alike[other.index(alike.len())];
            }
            if engine
                .compile_ir("a", &words.concat())
                .and_then(|script| run_everywhere(&script))
                .is_ok()
            {
                accepted.update(|count| count + 1);
            }
            Ok(())
        });
    outcome.unwrap_or_else(|error| panic!("{error}"));
    assert!(accepted.get() > 100, "only {} were accepted", accepted.get());
}

#[test]
fn a_damaged_instance() {
    let engine = Engine::new();
    for (name, cases) in [("counter.lsli", 4000), ("values_asleep.lsli", 2000)] {
        // While these live, their code is not compiled again.
        let _originals: Vec<_> =
            PUBLIC_BACKENDS.iter().map(|&it| engine.restore_instance(&fixture(name), it)).collect();
        damage_each_way(name, cases, 0.02, |bytes| resume_everywhere(&engine, bytes));
    }
}

#[test]
fn a_damaged_world() {
    let (engine, backend) = (Engine::new(), lslvm::Backend::default());
    for (name, cases) in [("world.lslw", 1500), ("pending.lslw", 500), ("shared.lslw", 500)] {
        let _original = engine.restore_regions(&fixture(name), backend);
        damage_each_way(name, cases, 0.1, |bytes| exercise_world(&engine, bytes, backend));
    }
}

#[test]
fn a_damaged_object() {
    let engine = Engine::new();
    for (name, cases) in [("counter.lslo", 1000), ("ann.lslo", 500), ("shared.lslo", 500)] {
        damage_each_way(name, cases, 0.05, |bytes| {
            let mut region = engine.new_region("Here", 0, lslvm::Backend::Interpreter);
            region.receive(bytes, [1.0; 3]).map(|()| drop(region.advance(Duration::from_secs(3))))
        });
    }
}
