//! Saved worlds and objects, whose schema is the names of fields and variants.

use std::fs;
use std::path::Path;
use std::time::Duration;

use lslvm::{Backend, Engine, Happening};
use rmpv::Value;

use super::tracer::Coverage;
use super::{VERSIONS, at, contents, fixture, folder_of, interpreting_linker, tree};
use crate::exercise::{PUBLIC_BACKENDS, sealed};
use crate::support::read;
use crate::workdir::{BACKENDS, command, finish};

/// The parts of the schema that nothing can get into a region's file.
const NEVER_STORED: [&str; 1] = [
    // A script that asks for another state enters `state_exit` before it can be stopped.
    "Phase.Leaving",
];

/// The names and bytes of the saved worlds and objects in a folder.
fn regions_in(folder: &Path) -> Vec<(String, Vec<u8>)> {
    let names = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name());
    let files: Vec<_> = names
        .map(|name| name.into_string().unwrap())
        .filter(|name| name.ends_with(".lslw") || name.ends_with(".lslo"))
        .map(|name| (name.clone(), fs::read(folder.join(name)).unwrap()))
        .collect();
    assert!(!files.is_empty(), "{folder:?} has no fixtures");
    files
}

/// The saved worlds and objects of all versions. One schema reads them all.
fn fixtures() -> Vec<(String, Vec<u8>)> {
    VERSIONS.into_iter().flat_map(|version| regions_in(&folder_of(version))).collect()
}

fn version_of(file: &[u8]) -> u32 {
    u32::from_le_bytes(file[4..8].try_into().unwrap())
}

#[test]
fn each_version_has_fixtures_of_its_own() {
    let written = Engine::new().new_region("Empty", 0, Backend::Interpreter).save();
    assert_eq!(VERSIONS.last(), Some(&version_of(&written)));
    for version in VERSIONS {
        for (name, file) in regions_in(&folder_of(version)) {
            assert_eq!((version_of(&file), fixture(&name) == file), (version, true), "{name}");
        }
    }
}

#[test]
fn every_part_of_the_schema_is_in_a_fixture() {
    let coverage = Coverage::default();
    for (name, file) in fixtures() {
        lslvm_world::Region::trace_schema(coverage.tracer(&tree(&file)))
            .unwrap_or_else(|error| panic!("{name} does not fit the schema: {error}"));
    }
    let missing: Vec<_> = coverage
        .missing()
        .into_iter()
        .filter(|part| !NEVER_STORED.contains(&part.path.as_str()))
        .map(|part| format!("{}  (of {})", part.path, part.rust_type))
        .collect();
    assert!(missing.is_empty(), "no fixture holds these:\n{}", missing.join("\n"));
}

#[test]
fn restoring_and_saving_again_loses_nothing() {
    for (name, file) in fixtures() {
        // An object is stored as a world of one region, under another magic number.
        let world = sealed(&[b"LSLW", &file[4..8]].concat(), contents(&file));
        let regions = lslvm_world::Region::restore_world(&world, &interpreting_linker());
        let regions = regions.unwrap_or_else(|error| panic!("{name}: {error}"));
        let mut saved_again = tree(&lslvm_world::Region::save_world(&regions));
        if version_of(&file) == 1 {
            repeat_images(&mut saved_again);
        }
        let mut losses = Vec::new();
        find_losses(&name, &tree(&file), &saved_again, &mut losses);
        assert!(losses.is_empty(), "{}", losses.join("\n"));
    }
}

/// Puts each program's image in the place of the references to it, as version 1 has it.
fn repeat_images(tree: &mut Value) {
    let mut images = Vec::new();
    for region in 0..tree["regions"].as_array().unwrap().len() {
        for code in 0..tree["regions"][region]["codes"].as_array().unwrap().len() {
            let image = at(tree, &format!("regions/{region}/codes/{code}/image"));
            match image.as_u64() {
                Some(number) => image.clone_from(&images[number as usize]),
                None => images.push(image.clone()),
            }
        }
    }
}

/// `new` may have more fields than `old`, since a later release may add some.
fn find_losses(place: &str, old: &Value, new: &Value, losses: &mut Vec<String>) {
    match (old, new) {
        (Value::Map(old), Value::Map(new)) => {
            for (key, old) in old {
                let place = format!("{place}.{}", key.as_str().unwrap_or(&key.to_string()));
                match new.iter().find(|(new_key, _)| new_key == key) {
                    Some((_, new)) => find_losses(&place, old, new, losses),
                    None => losses.push(format!("{place} is gone")),
                }
            }
        }
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            for (index, (old, new)) in old.iter().zip(new).enumerate() {
                find_losses(&format!("{place}[{index}]"), old, new, losses);
            }
        }
        _ if old == new => {}
        _ => losses.push(format!(
            "{place} was {:.200}, and is {:.200}",
            old.to_string(),
            new.to_string()
        )),
    }
}

/// Two fields of one type could swap names and still be saved as they were read, so only running
/// shows that each means what it did.
#[test]
fn what_was_pending_happens() {
    let worlds = [
        (1, "pending"),
        (1, "touched"),
        (2, "shared"),
        (2, "reached"),
        (2, "settled"),
        (2, "moving"),
        (2, "skirmish"),
        (2, "posed"),
    ];
    for (version, name) in worlds {
        let folder = folder_of(version);
        let scene = read(&folder.join(format!("{name}_afterwards.scene")));
        for backend in BACKENDS {
            let line = format!("run {name}.lslw -i --backend {backend}");
            let run = finish(command(&folder, &line), &scene);
            run.says(0, "ended");
            assert!(!run.errors.contains("error"), "{line}: {}", run.errors);
        }
    }
}

#[test]
fn a_traveller_arrives_with_what_it_wore() {
    for &backend in PUBLIC_BACKENDS {
        let mut region = Engine::new().new_region("Elsewhere", 0, backend);
        region.receive(&fixture("ann.lslo"), [10.0, 20.0, 30.0]).unwrap();
        let (ann, worn) = (region.avatar("ann").unwrap(), region.object("keys").unwrap());
        region.touch(ann, worn).unwrap();
        let happenings = region.advance(Duration::from_secs(1));
        let texts: Vec<_> = happenings.iter().map(Happening::text).collect();
        // The touch takes it off, which stops its animation at once.
        assert_eq!(texts, ["hello", "let go by Ann Tester"]);
        assert_eq!(happenings[0].kind(), "animation_stop");
    }
}
