//! What befalls an object over time: its items change, and its region restarts.

use super::*;

const READER: &str = r#"default {
    changed(integer what) { if (llGetInventoryType("My card") == INVENTORY_NOTECARD) llGetNotecardLine("My card", 0); }
    dataserver(key id, string line) { llSay(1, line); }
}"#;

fn stocked() -> Workdir {
    let second =
        "default { state_entry() { llOwnerSay(\"second \" + (string)llGetMemoryLimit()); } }";
    stage()
        .and("reader.lsl", READER)
        .and("one.txt", "first")
        .and("plain", "second")
        .and("new/a.lsl", second)
}

#[test]
fn items_are_put_in_replaced_and_deleted() {
    holds_in(
        stocked,
        r#"put box reader.lsl
        expect owner_say "changed 1"
        put box one.txt as "My card"
        expect chat "first" on 1
        put box plain as "My card"
        expect chat "second" on 1
        delete box "My card"
        expect owner_say "changed 1"
        expect no chat "*" for 1s
        put box new/a.lsl
        expect owner_say "second *"
        ann touches box
        expect no dialog "*" for 1s"#,
    );
    fails("delete box \"b\"", "box has no item `b`");
    is_mistake("put box gone.txt", "cannot read `gone.txt`");
    is_mistake("put box a.lsl as \"a|b\"", "cannot have `|` in it");
    play_in(stage().and("bad.lsl", "default {"), "put box bad.lsl", "").prints(1, "bad.lsl:1:");
}

#[test]
fn a_replaced_script_keeps_its_limit_and_is_read_afresh() {
    let workdir =
        stocked().and("o/a.lsl", SCRIPT).and("o/prim.toml", "items.a.memory_limit = 70000");
    play_in(workdir, "object o o\nput o new/a.lsl\nexpect owner_say \"second 70000\"", "")
        .prints(0, "1 passed");

    let workdir = stage();
    let budget = lslvm::Budget::MONO;
    let mut player =
        lslvm::ScenePlayer::new(&lslvm::Engine::new(), 0, lslvm::Backend::Interpreter, budget);
    player.load_object("box", workdir.path("a.lsl")).unwrap();
    let workdir = workdir.and("a.lsl", "default { state_entry() { llOwnerSay(\"edited\"); } }");
    let put = format!("put box {:?}\nexpect owner_say \"edited\"", workdir.path("a.lsl"));
    player.play(&put).unwrap();
}

#[test]
fn a_restart_is_told_and_takes_the_urls() {
    let served = "send box 5 \"\"\nrequest box GET \"/\" header \"X-Token\" \"abc\"\nexpect http_response \"abc\"\n";
    holds(&format!("{served}region restarts\nexpect owner_say \"changed 1024\""));
    fails(&format!("{served}region restarts\nrequest box GET"), "the object has no URL");
    fails("region \"Elsewhere\" restarts", "there is no region");
}

#[test]
fn an_avatar_can_have_a_chosen_key() {
    let key = "a2e76fcd-9360-4f6d-a924-000000000003";
    holds(&format!(
        "avatar eve key \"{key}\"\neve touches box\nexpect box.a global who is \"{key}\""
    ));
    fails(&format!("avatar eve key \"{key}\"\navatar ivy key \"{key}\""), "is taken");
    is_mistake("avatar eve key \"123\"", "expected a UUID");
}

/// The 60 s and the 415 are from the Second Life wiki's page on `llHTTPRequest`.
#[test]
fn an_answer_can_be_slow_or_of_a_type_that_is_refused() {
    holds(
        r#"http "*" replies 200 "late" after 20s type "application/json; charset=utf-8"
        send box 3 ""
        expect no chat "*" for 19s
        expect chat "late" on 200 within 2s
        http "*" replies 200 "never" after 2m
        send box 3 ""
        expect no chat "*" for 59s
        expect chat "" on 499 within 2s
        http "*" replies 200 "bytes" type "image/png"
        send box 3 ""
        expect chat "Unsupported or unknown Content-Type." on 415"#,
    );
}
