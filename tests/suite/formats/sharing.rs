//! What is shared in memory is stored once, and is shared again when it has been read.

use std::time::Duration;

use lslvm::{Backend, Budget, Engine, Region};
use lslvm_world::{Asset, Blueprint, Item, Placement, PrimPlan, Settings, Visitor};
use rmpv::Value;

use super::{at, edited, fixture, interpreting_linker, refusal};
use crate::support::on_entry;
use crate::workdir::Workdir;

const MESSAGES: usize = 8;
const TEXT_BYTES: usize = 16_384;

/// Far more than a script with its waiting events takes, and less than one of their texts.
const BYTES_PER_HOLDER: usize = 8_000;

/// Checks that each further holder adds little to what `measure` gives for so many holders.
#[track_caller]
fn assert_holders_are_cheap(measure: impl Fn(usize) -> usize) {
    let (few, many) = (measure(4), measure(40));
    assert!(many.saturating_sub(few) < 36 * BYTES_PER_HOLDER, "{few} bytes, and then {many}");
}

/// A region with one object, `box`, whose sleeping scripts all wait to handle the same long texts.
fn region_with_sleepers(engine: &Engine, count: usize) -> Region {
    let sleeping = "default { state_entry() { llSleep(10); }
        link_message(integer link, integer number, string text, key id) {
            llOwnerSay((string)(number * llStringLength(text))); } }";
    let sending = on_entry(&format!(
        r#"string text = "a"; while (llStringLength(text) < {TEXT_BYTES}) text += text;
        integer number; while (number < {MESSAGES}) llMessageLinked(LINK_SET, ++number, text, "");"#
    ));
    let [sleeping, sending] = [sleeping, &sending].map(|text| engine.compile("a", text).unwrap());
    let mut region = engine.new_region("Here", 0, Backend::Interpreter);
    let owner = region.add_avatar("ann");
    let object = region.add_object("box", owner, [9.0; 3]).unwrap();
    for script in std::iter::repeat_n(&sleeping, count).chain([&sending]) {
        region.add_script(object, "script", script, Budget::MONO).unwrap();
    }
    region.advance(Duration::from_secs(2));
    region
}

fn restored(engine: &Engine, file: &[u8]) -> Region {
    engine.restore_regions(file, Backend::Interpreter).unwrap().remove(0)
}

fn most_bytes(work: impl FnOnce()) -> usize {
    allocation_counter::measure(work).bytes_max as usize
}

#[test]
fn an_event_is_stored_once_for_all_its_recipients() {
    let engine = Engine::new();
    assert!(region_with_sleepers(&engine, 1).save().len() > MESSAGES * TEXT_BYTES);
    assert_holders_are_cheap(|count| region_with_sleepers(&engine, count).save().len());
    assert_holders_are_cheap(|count| {
        let region = region_with_sleepers(&engine, count);
        most_bytes(|| drop(region.save()))
    });
}

#[test]
fn an_event_is_shared_again_after_restoring() {
    let engine = Engine::new();
    assert_holders_are_cheap(|count| {
        let file = region_with_sleepers(&engine, count).save();
        assert!(restored(&engine, &file).save() == file);
        most_bytes(|| drop(restored(&engine, &file)))
    });
}

#[test]
fn an_event_is_shared_again_after_a_crossing() {
    let engine = Engine::new();
    assert_holders_are_cheap(|count| {
        let mut here = region_with_sleepers(&engine, count);
        let mut there = engine.new_region("There", 1, Backend::Interpreter);
        let file = here.send_object(here.object("box").unwrap()).unwrap();
        there.receive(&file, [9.0; 3]).unwrap();
        file.len().max(there.save().len())
    });
}

#[test]
fn every_recipient_of_a_stored_event_handles_it() {
    let engine = Engine::new();
    let mut region = restored(&engine, &region_with_sleepers(&engine, 3).save());
    let happenings = region.advance(Duration::from_secs(20));
    let mut said: Vec<usize> = happenings.iter().map(|said| said.text().parse().unwrap()).collect();
    said.sort();
    assert_eq!(said, Vec::from_iter((1..=MESSAGES).flat_map(|number| [number * TEXT_BYTES; 3])));
}

#[test]
fn a_long_label_and_a_notecard_are_stored_once_for_all_their_prims() {
    let text = "line\n".repeat(TEXT_BYTES / 4);
    assert_holders_are_cheap(|count| {
        let mut region = lslvm_world::Region::new(Settings::default());
        let (owner, id) = (region.add_avatar(Visitor::new("ann")), region.reserve_blueprint());
        let items = vec![Item::new("card", Asset::notecard(&text))];
        let children = vec![PrimPlan { items, ..PrimPlan::default() }; count];
        region.define_blueprint(id, Blueprint { children, ..Blueprint::default() });
        region.place(id, &text, owner, Placement::default());
        let file = lslvm_world::Region::save_world(&[region]);
        let regions = lslvm_world::Region::restore_world(&file, &interpreting_linker()).unwrap();
        file.len().max(lslvm_world::Region::save_world(&regions).len())
    });
}

/// The length of the world that a scene leaves among these files.
fn saved_length(workdir: Workdir, scene: &str) -> usize {
    let workdir = workdir.and("a.scene", scene);
    workdir
        .lslvm("run a.scene --backend interp --memory mono --for 100s --save a.lslw")
        .says(0, "ended");
    workdir.path("a.lslw").metadata().unwrap().len() as usize
}

#[test]
fn a_program_is_stored_once_for_all_its_regions() {
    // Checksums make a text that does not compress.
    let noise = (0..3000_u32).map(|number| format!("{:x}", crc32fast::hash(&number.to_le_bytes())));
    let script = on_entry(&format!("llOwnerSay(\"{}\");", String::from_iter(noise)));
    assert_holders_are_cheap(|count| {
        let lines = (0..count).map(|number| format!("object o{number} a.lsl in \"R{number}\"\n"));
        let length = saved_length(Workdir::with(&script), &String::from_iter(lines));
        assert!(length > BYTES_PER_HOLDER);
        length
    });
}

/// The parts of `shared.lslw` that are references, each with a number that its kind does not have.
const REFERENCES: [(&str, u64); 4] = [
    ("regions/0/region/prims/2/value/label", 1),
    ("regions/0/region/scripts/2/value/life/queue/waiting/0/raised/arguments", 0),
    ("regions/0/region/scripts/2/value/life/queue/waiting/2/raised/detected", 1),
    ("regions/1/codes/0/image", 4),
];

#[test]
fn a_reference_must_lead_back_to_a_value_of_its_kind() {
    for (place, near_miss) in REFERENCES {
        for number in [near_miss, 1000, u64::MAX] {
            let file = edited(&fixture("shared.lslw"), |tree| {
                assert!(std::mem::replace(at(tree, place), number.into()).is_u64(), "{place}");
            });
            assert!(
                refusal(&file).ends_with("a reference leads to nothing of its kind"),
                "{place}"
            );
        }
    }
}

#[test]
fn a_reference_cannot_lead_into_the_file_that_was_read_before() {
    let engine = Engine::new();
    restored(&engine, &fixture("shared.lslw"));
    let file = edited(&fixture("shared.lslw"), |tree| {
        *at(tree, "regions/0/region/prims/1/value/label") = 0.into();
    });
    assert!(refusal(&file).ends_with("a reference leads to nothing of its kind"));
}

#[test]
fn a_reference_to_a_program_takes_none_of_its_memory() {
    let measure = |count: usize| {
        let file = edited(&fixture("shared.lslw"), |tree| {
            let Value::Array(codes) = at(tree, "regions/1/codes") else { panic!("no list") };
            codes.extend(vec![codes[0].clone(); count]);
        });
        let engine = Engine::new();
        allocation_counter::measure(|| drop(restored(&engine, &file))).bytes_total
    };
    let (few, many) = (measure(100), measure(1000));
    assert!(many - few < 900 * 500, "{few} bytes, and then {many}");
}
