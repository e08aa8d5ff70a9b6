//! Holds every walk over prims, scripts, objects, avatars, listens and sitters to charging for it,
//! by reading the sources that a library call can reach.

use std::fs;
use std::path::Path;

use regex_lite::Regex;

/// The functions whose walks are free, each with the reason.
const EXEMPT: &[(&str, &str)] = &[
    ("link_number", "it compares at most 256 ids that lie together"),
    ("listen_control", "a script has at most 65 listens"),
    ("open_listen", "a script has at most 65 listens"),
    ("withdraw_question", "it charges as it goes, since it changes what it visits"),
    ("prepare_to_relink", "`relink` pays for the same prims"),
    ("send_keys", "no call leads to it"),
    ("scripts_that_feel", "no call leads to it"),
    ("pay", "no call leads to it"),
    ("register_listens", "no call leads to it"),
    ("activate_region", "no call leads to it"),
    ("free_seat", "no call leads to it"),
    ("is_idle", "no call leads to it"),
    ("restart", "no call leads to it"),
    ("sit_on_link", "it looks at 256 prims at most, once for each avatar who is not seated"),
    ("scripts", "only a debugger asks for them"),
    ("disturb_everything", "no call leads to it"),
    ("performer", "it is the viewer's work, and a call leads to it only for an avatar"),
    ("bounds_with_sitters", "whether `disturb_within` asks for it must not change the fuel"),
    ("disturb_within", "only a host adds avatars, and whether it looks must not change the fuel"),
];

/// The names of the functions in `code` that iterate over such a collection outside `walk(..)`.
fn free_walkers(code: &str) -> Vec<&str> {
    let collection = r"\.(?:prims|scripts|objects|avatars|listens|sitters)";
    let iterated = format!(r"{collection}(?:\[[^\]]*\])?\s*\.(?:iter|values|keys)(?:_mut)?\(\)");
    let borrowed = format!(r"(?:\bin |chain\()&[^\s;]*{collection}\b");
    let walks = Regex::new(&format!("{iterated}|{borrowed}")).unwrap();
    let function = Regex::new(r"\bfn (\w+)").unwrap();
    let charged = Regex::new(r"walk\([\w.&\[\]]*$").unwrap();
    let free = walks.find_iter(code).map(|walk| &code[..walk.start()]);
    free.filter(|before| !charged.is_match(before.rsplit('\n').next().unwrap()))
        .filter_map(|before| Some(function.captures_iter(before).last()?.get(1)?.as_str()))
        .collect()
}

#[test]
fn every_walk_is_charged_or_has_a_reason() {
    let mut found = Vec::new();
    for folder in ["library", "library/parameters", "systems", "model/region"] {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(folder);
        for file in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            if file.is_file() {
                let code = fs::read_to_string(file).unwrap();
                found.extend(free_walkers(&code).into_iter().map(String::from));
            }
        }
    }
    found.sort();
    found.dedup();
    let mut exempt = Vec::from_iter(EXEMPT.iter().map(|&(function, _)| function));
    exempt.sort();
    assert_eq!(found, exempt, "walk with `RegionState::walk`, or give the reason why not");
}

#[test]
fn a_free_walk_is_noticed() {
    let code = "fn a() { object.prims[1..].iter() } fn b() { region.walk(all.objects.values()) }
        fn c() { for script in &region.population.scripts {} } fn d() { object.prims.len() }";
    assert_eq!(free_walkers(code), ["a", "c"]);
}
