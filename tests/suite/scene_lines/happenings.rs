//! Fields, captures, prohibitions, traces and standing replies.

use std::collections::BTreeSet;

use super::*;
use crate::support::{path, read};

#[test]
fn any_field_can_be_asked_for() {
    holds(
        r#"ann touches box
        expect dialog "*" with buttons "Un*" with channel -77 without buttons "Maybe" with avatar ann
        bob touches box
        expect dialog "*" with buttons ["Yes", "N*"] within 5s with script "a"
        send box 2 "x" bob
        expect link_message "x" with key bob with link LINK_THIS without key ann
        send box 3 "id=7"
        expect http_request "*" with body "id=*" with method "POST""#,
    );
    let touch = "bob touches box\nexpect dialog \"*\" ";
    fails(
        &format!("{touch}with buttons \"Unlock\""),
        r#"`buttons` is ["Yes", "No"], which does not match "Unlock""#,
    );
    fails(&format!("{touch}without buttons \"No\""), r#"which matches "No""#);
    fails(&format!("{touch}with buttons [\"Yes\"]"), "does not match [\"Yes\"]");
    fails(&format!("{touch}to ann"), r#"`avatar` is "bob", not "ann""#);
    fails("send box 2 \"x\" bob\nexpect link_message \"x\" with key ann", "`key` is");
    fails("expect chat \"ready\"", r#"`kind` is "owner_say", not "chat""#);
    is_mistake(&format!("{touch}with button \"No\""), "did you mean `buttons`?");
}

#[test]
fn the_nearest_happening_comes_first() {
    let talker = "default { state_entry() { integer n; while (++n < 30) {
        llOwnerSay(\"noise \" + (string)n); if (n == 9) llOwnerSay(\"the door is opne\"); } } }";
    let run = play_in(Workdir::with(talker), "expect owner_say \"the door is open\"", "");
    let nearest = run.out.split_once("the nearest:\n").unwrap().1;
    assert!(nearest.lines().next().unwrap().contains("is opne"), "{}", run.out);
}

#[test]
fn a_scene_knows_every_field_that_the_manual_lists() {
    let manual = read(&path("docs/commands.md"));
    let table =
        manual.split_once("| `kind` | Further fields |").unwrap().1.split("\n\n").next().unwrap();
    let quoted =
        |cell: &'_ str| Vec::from_iter(cell.split('`').skip(1).step_by(2).map(str::to_owned));
    let mut kinds = BTreeSet::new();
    for row in table.lines().skip(2) {
        let cells = Vec::from_iter(row.split('|'));
        for kind in quoted(cells[1]).into_iter().filter(|kind| kind != "action" && kind != "memory")
        {
            let known = Vec::from_iter(lslvm_scene::fields::names(&kind));
            let unlisted = known[..known.len() - 6]
                .iter()
                .find(|name| !quoted(cells[2]).contains(&name.to_string()));
            assert_eq!(unlisted, None, "{kind}");
            kinds.insert(kind);
        }
    }
    assert_eq!(kinds, lslvm_world::HappeningKind::NAMES.iter().map(|it| it.to_string()).collect());

    for scene in ["avatars", "chat", "inventory", "region", "web"]
        .iter()
        .map(|it| path(&format!("tests/scenes/{it}")))
    {
        for file in walkdir::WalkDir::new(scene).into_iter().flatten() {
            if file.path().extension().is_none_or(|it| it != "scene") {
                continue;
            }
            let mut command = crate::workdir::command(
                &path("."),
                "run --json --trace --for 20s --hide action,memory",
            );
            command.arg(file.path());
            for line in crate::workdir::finish(command, "").json() {
                let known =
                    Vec::from_iter(lslvm_scene::fields::names(line["kind"].as_str().unwrap()));
                assert!(
                    line.as_object().unwrap().keys().all(|name| known.contains(&&**name)),
                    "{line}"
                );
            }
        }
    }
}

#[test]
fn a_capture_gives_its_fields_and_its_stars() {
    holds(
        r#"ann touches box
        expect dialog "Pick * of *" as menu
        ann says "${menu.2} ${menu.buttons.3} ${menu.avatar}" on ${menu.channel}
        expect chat "got 3 Unlock ann" as said
        expect box.a call add(${menu.1}, ${menu.2}) is 4
        ${menu.avatar} presses ${menu.buttons.1}
        expect chat "got Yes"
        send box 3 "id=7&x"
        expect http_request "https://*/a" with body "id=*&*" as request
        let id = ${request.2}
        send box 1 "${request.1} ${id} ${said}"
        expect owner_say "example.com 7 got 3 Unlock ann""#,
    );
    fails("expect owner_say \"r*\" as r\nexpect box.a global note is ${r.1}", r#"expected "eady""#);
    fails(
        "expect owner_say \"r*\" as r\nann says \"x\" on ${r.1}",
        "expected a channel, found `eady`",
    );
    is_mistake("expect chat \"*\" as c\nwait ${c.chanel}s", "did you mean `channel`?");
    is_mistake("expect chat \"*\" as c\nsend box 1 \"${c.2}\"", "there is no `*` number 2");
}

#[test]
fn captured_text_stays_text() {
    holds(
        r##"send box 1 "a \"b\" \\ # ${x} \n c"
        expect owner_say "a*" as odd
        send box 1 ${odd}
        expect owner_say "a \"b\" \\ # ${x} \n c"
        send box 1 "<${odd}>"
        expect owner_say "<a \"b\" \\ # ${x} \n c>""##,
    );
}

#[test]
fn a_line_that_waits_for_a_capture_misses_nothing_in_its_window() {
    let flood = "default { state_entry() { llOwnerSay(\"n=7\"); llOwnerSay(\"7!\");
        integer n; while (++n < 3000) llOwnerSay(\"noise\"); } }";
    let lines = "wait 1m\nexpect owner_say \"n=*\" as n\nexpect owner_say \"${n.1}!\"";
    holds_in(|| Workdir::with(flood), lines);
    let lines = "wait 1m\nexpect owner_say \"n=*\" as n\nexpect no owner_say \"${n.1}!\"";
    play_in(Workdir::with(flood), lines, "").prints(1, "but one came");
}

#[test]
fn never_reaches_from_the_start_to_the_end() {
    let never = "expect never dialog \"*\" to bob with buttons \"Unlock\"";
    holds(&format!("{never}\nann touches box\nwait 2s\nbob touches box"));
    fails(
        "ann touches box\nwait 2s\nbob touches box\nexpect never dialog \"*\" to ann",
        "but one came",
    );
    fails("wait 1s\nexpect never owner_say \"ready\"", "0.00s owner_say \"ready\"");
    fails(
        "send box 1 \"${bob}\"\nwait 1s\nann touches box\nexpect never owner_say \"${bob}\"",
        "but one came",
    );
    fails("expect never chat \"*\" from box.b", "box has no script `b`");
    let late = "expect never owner_say \"late\"\nwait 5s\nsend box 1 \"late\"";
    play_in(stage(), late, "").prints(1, "a.scene:4:1");
    stage().and("a.scene", [STAGE, late].concat()).lslvm("run a.scene").says(1, "expected never");
    stage().typing("run -i", &[STAGE, late].concat()).says(1, "expected never");
}

#[test]
fn calls_and_events_can_be_expected_without_the_option() {
    holds(
        r#"send box 4 "a \"b\""
        expect event "link_message(0, 4, \"a \\\"b\\\"\", \"\")"
        expect call "llSetText(*, <1.00000, 0.50000, 0.00000>, 1.000000)" with name "llSetText"
        expect no call "llDialog(*" for 1s"#,
    );
    fails("expect call \"llListen(-78, *\"", "llListen(-77, ");
    fails("expect event \"touch_start(*\"", "but none came");
    let workdir = stage().and("a.scene", [STAGE, "expect call \"llListen(*\""].concat());
    assert!(!workdir.lslvm("run a.scene --hide action").out.contains("llListen"));
}

#[test]
fn a_script_cannot_tell_that_it_is_traced() {
    let busy = "default { state_entry() { integer n; while (++n < 5000) llGetPos();
        llOwnerSay((string)llGetTime()); } }";
    let workdir = Workdir::with(busy);
    let plain = workdir.lslvm("run a.lsl --json").out;
    assert_eq!(workdir.lslvm("run a.lsl --json --trace --hide call,event").out, plain);
}

#[test]
fn only_and_hide_filter_what_is_printed() {
    let workdir = stage().and("a.scene", [STAGE, "ann touches box"].concat());
    let kinds = |options: &str| {
        let lines = workdir.lslvm(&format!("run a.scene --json {options}")).json();
        Vec::from_iter(lines.iter().map(|line| line["kind"].as_str().unwrap().to_owned())).join(" ")
    };
    assert_eq!(kinds("--only dialog,event"), "event event dialog");
    assert_eq!(kinds("--hide owner_say --hide memory"), "action dialog");
    assert_eq!(workdir.lslvm("run a.scene --only owner_say").out.trim(), "0.00s box/a: ready");
    workdir.lslvm("run a.scene --hide linkmessage").says(2, "link_message");
}

#[test]
fn a_standing_reply_answers_each_time() {
    holds(
        r#"for who in ann, bob
            whenever dialog "*" to ${who} as d do ${who} says "${d.buttons.2} from ${d.avatar}" on ${d.channel}
        end
        repeat 2
            bob touches box
            expect chat "got No from bob"
            ann touches box
            expect chat "got No from ann"
        end"#,
    );
    let refused = "whenever dialog \"*\" do ann presses \"Maybe\"\nann touches box";
    let run = play_in(stage(), refused, "");
    run.prints(1, "a.scene:4:1");
    run.prints(1, "it was to answer");
    is_mistake("whenever dialog \"*\" do wait 1s", "must be an action that takes no time");
    is_mistake("whenever dialog \"*\" do ann preses \"OK\"", "did you mean `presses`?");
}

#[test]
fn replies_that_feed_each_other_let_time_pass() {
    let lines = "whenever owner_say \"*\" do send box 1 \"again\"\nwhenever owner_say \"ready\" do put box a.lsl\nwait 1s";
    play_in(stage(), lines, "").prints(0, "1 passed");
}

#[test]
fn values_have_tolerances_and_patterns() {
    holds(
        r#"expect box.a global ratio is 0.6 +- 0.1
        expect box.a global count is 2 +- 2
        expect box.a global where is <1.5, 2, 2.5> +- 0.5
        expect box.a global note matches "hello *"
        expect box.a global items matches "1, t*"
        expect box PRIM_NAME matches "b*"
        expect box PRIM_SIZE is <1, 1, 1> +- 0.5
        expect box data "level" is "12"
        expect box data "level" is 11 +- 1
        expect box data "level" matches "1*"
        expect box data "none" is ""
        expect ann balance is 99999 +- 1
        expect ann balance matches "10*"
        expect ann at <129, 128, 26> +- 1
        expect box at <128, 128, 25>"#,
    );
    fails(
        "expect box.a global ratio is 0.7 +- 0.1",
        "expected 0.700000 +- 0.1, but it is 0.500000",
    );
    fails("expect box.a global count is 3 +- 2", "but it is 0");
    fails(
        "expect box.a global note matches \"hello\"",
        r#"expected a match for "hello", but it is "hello world""#,
    );
    fails("expect box.a global items is [1, \"too\"]", "at index 1 it has \"two\"");
    fails("expect box PRIM_NAME matches \"c*\"", "but it is \"box\"");
    fails("expect box data \"level\" is \"13\"", "but it is \"12\"");
    fails("expect box data \"levl\" is \"12\"", "the linkset data has no \"levl\"");
    fails("expect ann balance is 5 +- 1", "but it is 100000");
    fails("expect ann at <129, 129, 26> +- 1", "that is 1.414");
    fails("expect box at <1, 2, 3>", "but it is <128.000000");
    is_mistake("expect box.a global ratio is 1 +- -1", "not below 0");
}

#[test]
fn a_sitter_is_a_link() {
    let sit = "send box 7 \"\"\nbob sits on box\n";
    holds(&format!(
        "{sit}expect box link 2 PRIM_NAME is \"bob Resident\"\nexpect box link 2 PRIM_POS_LOCAL is <0, 0, 1> +- 0.5"
    ));
    fails(
        &format!("{sit}expect box link 2 PRIM_NAME is \"ann Resident\""),
        "but it is \"bob Resident\"",
    );
    fails(
        &format!("{sit}expect box link 3 PRIM_NAME is \"\""),
        "there is no link 3: the last is 2",
    );
}

#[test]
fn many_filters_share_the_fields_of_each_happening() {
    let flood = "default { state_entry() { integer n; while (++n < 1000)
        llMessageLinked(LINK_THIS, 0, \"\", (string)n); } }";
    let lines = "repeat 500 as n\nexpect never link_message \"*\" with key \"${n}999\"\nend
        expect never link_message \"*\" with key \"999\"\nwait 1m";
    let run = play_in(Workdir::with(flood), lines, "");
    run.prints(1, "a.scene:7:");
    assert_eq!(run.out.matches("but one came").count(), 1);
}
