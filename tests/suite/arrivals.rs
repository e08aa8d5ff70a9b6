//! What arrivals and rezzing leave behind in a region.

use std::fs;

use lslvm_world::{Pool, Region, SavedTraveller, Settings, Traveller, Visitor};

use crate::formats::{contents, interpreting_linker};
use crate::support::{add_script, backends, on_entry, program};
use crate::workdir::Workdir;

/// Rezzes `seed` when it is touched, and says what it holds.
const REZZER: &str = r#"default {
    state_entry() { llGetNotecardLine("card", 0); }
    on_rez(integer parameter) { llGetNotecardLine("card", 0); }
    touch_start(integer count) { llRezObject("seed", llGetPos(), ZERO_VECTOR, ZERO_ROTATION, 0); }
    dataserver(key query, string line) { llSay(0, llGetObjectName() + " holds " + line); }
}"#;

/// Adds an object that holds a copy of itself as `seed`, and a notecard.
fn with_plant(workdir: Workdir, folder: &str, card: &str) -> Workdir {
    workdir
        .and(&format!("{folder}/main.lsl"), REZZER)
        .and(&format!("{folder}/card.txt"), card)
        .and(&format!("{folder}/prim.toml"), "objects.seed = \".\"")
}

/// How many entries a part of each region has, in the world that a scene leaves.
fn counts(workdir: &Workdir, scene: &str, part: &[&str]) -> Vec<usize> {
    fs::write(workdir.path("a.scene"), scene).unwrap();
    workdir.lslvm("run a.scene --backend interp --for 1h --save a.lslw").says(0, "ended");
    let file = fs::read(workdir.path("a.lslw")).unwrap();
    let tree = rmpv::decode::read_value(&mut contents(&file)).unwrap();
    let count = |region: &rmpv::Value| {
        let found = part.iter().fold(&region["region"], |value, &name| &value[name]);
        found.as_array().map(Vec::len).or(found.as_map().map(Vec::len)).unwrap()
    };
    tree["regions"].as_array().unwrap().iter().map(count).collect()
}

#[test]
fn copies_that_cross_one_by_one_share_their_blueprints_again() {
    let workdir = with_plant(Workdir::with(""), "plant", "leaves");
    let crossings = (0..10).map(|number| {
        format!(
            "object p{number} plant\np{number} crosses to \"Island\"\n\
            p{number} crosses to \"Sandbox\"\np{number} crosses to \"Island\"\n"
        )
    });
    let scene = format!(
        "avatar ann\navatar bob in \"Island\"\n{}bob touches p9\nexpect chat \"seed holds leaves\"",
        String::from_iter(crossings)
    );
    // The first region has read the folder twice: as an object, and as an item that has a past.
    assert_eq!(counts(&workdir, &scene, &["blueprints"]), [2, 1]);
}

/// Runs with one seed give the same keys, so the two differ only in what is two objects deep.
#[test]
fn an_arrival_keeps_a_blueprint_that_only_looks_like_a_residents() {
    let mut workdir = Workdir::with("");
    for kind in ["oak", "elm"] {
        workdir = workdir
            .and("tree/main.lsl", REZZER)
            .and("tree/card.txt", "wood")
            .and("tree/prim.toml", "objects.seed = \"../nut\"")
            .and("nut/main.lsl", REZZER)
            .and("nut/card.txt", "a shell")
            .and("nut/prim.toml", "objects.seed = \"../core\"")
            .and("core/main.lsl", REZZER)
            .and("core/card.txt", kind);
        workdir.lslvm(&format!("run tree --for 1s --save {kind}.lslo")).says(0, "ended");
    }
    let plant = |(number, kind)| {
        format!(
            "object tree{number} {kind}.lslo\nann touches tree{number}\n\
            object nut{number} rezzed from \"seed\"\nann touches nut{number}\n\
            object core{number} rezzed from \"seed\"\nexpect chat \"seed holds {kind}\"\n"
        )
    };
    let plantings = ["oak", "elm", "elm", "elm"].into_iter().enumerate().map(plant);
    let scene = format!("avatar ann\n{}", String::from_iter(plantings));
    assert_eq!(counts(&workdir, &scene, &["blueprints"]), [4]);
    assert_eq!(counts(&workdir, &scene, &["notecards"]), [4]);
}

#[test]
fn a_family_that_has_stopped_rezzing_is_forgotten() {
    let workdir = with_plant(Workdir::with(""), "plant", "leaves");
    let families = (0..30).map(|at| format!("object p{at} plant\nann touches p{at}\nwait 7s\n"));
    let scene = format!("avatar ann\n{}", String::from_iter(families));
    assert_eq!(counts(&workdir, &scene, &["census", "rezzes"]), [1]);
}

/// The fence stops the 241st rez within 6 s, and here other families rez all the while.
#[test]
fn a_family_that_goes_on_rezzing_stays_fenced() {
    let rez = r#"llRezObject("seed", llGetPos(), ZERO_VECTOR, ZERO_ROTATION, 0);"#;
    let mut workdir = with_plant(Workdir::with(""), "plant", "leaves")
        .and("seed/prim.toml", "")
        .and("weed/prim.toml", "objects.seed = \"../seed\"");
    for number in 0..10 {
        workdir = workdir.and(&format!("weed/{number}.lsl"), on_entry(&format!("while (1) {rez}")));
    }
    let others = (0..4).map(|at| format!("wait 5s\nobject p{at} plant\nann touches p{at}\n"));
    let scene = format!("avatar ann\nobject weed weed\n{}", String::from_iter(others));
    let run = workdir.and("a.scene", scene).lslvm("run a.scene --backend interp --for 30s --json");
    assert_eq!(run.json().iter().filter(|line| line["kind"] == "rez").count(), 240 + 4);
}

#[test]
fn a_refused_arrival_leaves_a_residents_name_alone() {
    let linker = interpreting_linker();
    let [mut here, mut there] = ["Here", "There"].map(|name| {
        let mut region = Region::named(Settings::default(), name);
        let backend = backends(program(&on_entry(""), lslvm_vm::Profile::Lso)).remove(0);
        let prim = add_script(&mut region, backend, 16_384);
        region.names.insert("box".into(), prim);
        region
    });
    let file = here.pack(Traveller::Object(here.names["box"])).unwrap();
    let saved = SavedTraveller::read(&file, &linker).unwrap();
    let (names, owner) = (there.names.clone(), there.add_avatar(Visitor::new("ann")));
    there.cap_pool(Pool::Region, Some(20_000));
    assert!(there.arrive(&saved, None).is_err());
    assert_eq!(there.names, names);
    assert!(there.restore_object(&saved, owner, None).is_err());
    assert_eq!(there.names, names);
}

#[test]
fn a_refused_arrival_keeps_what_the_avatar_was_paid_while_away() {
    let lines = "avatar ann balance 100\navatar bob\nobject shop a.lsl\nobject hat a.lsl worn by ann\n\
        ann crosses to \"Island\"\nbob pays shop 7\npool region 70000\nann crosses to \"Sandbox\"\n\
        pool region 200000\nann crosses to \"Sandbox\"\nexpect ann balance is 107";
    let run = Workdir::with(on_entry("")).typing("run -i --memory mono", lines);
    run.says(1, "not enough script memory");
    assert_eq!(run.errors.matches("error").count(), 1, "{}", run.errors);
}
