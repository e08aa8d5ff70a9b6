//! A region that is saved at random moments, and restored on a random back end, goes on as if it
//! had not been.

use std::time::Duration;

use lslvm::{Backend, Budget, Engine, Happening};
use proptest::prelude::*;
use proptest::sample::select;

use super::writer;
use crate::exercise::PUBLIC_BACKENDS;
use crate::support::property_config;

/// It keeps a timer, a listen, random numbers and the others' queues busy.
const NEIGHBOUR: &str = r#"default {
    state_entry() { llSetTimerEvent(0.1); llListen(1, "", "", ""); }
    timer() { llMessageLinked(LINK_THIS, (integer)llFrand(20), (string)llGetTime(), llGenerateKey()); }
    listen(integer channel, string name, key id, string text) { llSleep(0.15); llOwnerSay(name + text); }
}"#;

/// Each leg is so many milliseconds, and the back end of the next.
fn happenings(text: &str, budget: Budget, legs: &[(u64, Backend)], saves: bool) -> Vec<Happening> {
    let engine = Engine::new();
    let mut region = engine.new_region("Here", 7, Backend::Interpreter);
    let owner = region.add_avatar("Ann");
    let object = region.add_object("box", owner, [128.0, 128.0, 25.0]).unwrap();
    for (name, text) in [("generated", text), ("neighbour", NEIGHBOUR)] {
        region.add_script(object, name, &engine.compile(name, text).unwrap(), budget).unwrap();
    }
    let mut all = Vec::new();
    for &(milliseconds, backend) in legs {
        region.say(owner, 1, "hello").unwrap();
        all.extend(region.advance(Duration::from_millis(milliseconds)));
        if saves {
            let saved = region.save();
            region = engine.restore_regions(&saved, backend).unwrap().remove(0);
            assert!(region.save() == saved, "a restored region saves differently");
        }
    }
    all
}

proptest! {
    #![proptest_config(property_config(30))]

    #[test]
    fn saving_changes_no_happening(
        text in writer::scripts(),
        budget in select(vec![Budget::LSO.with_limit(60_000), Budget::MONO.with_limit(200_000)]),
        legs in prop::collection::vec((0..150_u64, select(PUBLIC_BACKENDS)), 6),
    ) {
        prop_assert_eq!(happenings(&text.0, budget, &legs, true), happenings(&text.0, budget, &legs, false));
    }
}
