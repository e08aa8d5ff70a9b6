//! Filters that could never match, and so would let any prohibition hold.

use super::*;

#[test]
fn a_key_or_a_full_name_stands_for_the_scenes_name() {
    let cast = "avatar cat \"Cat C\" key \"00000000-0000-0000-0000-0000000000ca\"\nlet who = cat";
    for filter in [
        "to \"${cat}\"",
        "to \"Cat C\"",
        "to \"00000000-0000-0000-0000-0000000000ca\"",
        "with avatar \"${who}\"",
        "with avatar \"Cat C\"",
        "with object \"${box}\"",
        "with region \"Sandbox\"",
    ] {
        let touch = format!("{cast}\ncat touches box\nwait 1s");
        holds(&format!("{touch}\nexpect dialog \"*\" {filter}"));
        fails(&format!("{touch}\nexpect no dialog \"*\" {filter}"), "but one came");
        fails(&format!("{touch}\nexpect never dialog \"*\" {filter}"), "but one came");
    }
}

#[test]
fn what_cannot_match_is_a_mistake() {
    for (filter, words) in [
        ("dialog \"*\" with avatar \"bobb\"", "did you mean `bob`?"),
        ("dialog \"*\" to \"bobb\"", "did you mean `bob`?"),
        ("dialog \"*\" to \"b*\"", "write `with avatar \"b*\"`"),
        ("link_message \"${ann}\" with number \"x\"", "`number` is a number"),
        ("chat \"*\" with range \"wisper\"", "did you mean `whisper`?"),
        ("chat \"*\" without region \"Sandbx\"", "did you mean `Sandbox`?"),
        ("sound \"*\" with action \"lop\"", "did you mean `loop`?"),
        ("call \"llMessageLinked\"", "as in \"llMessageLinked(*)\""),
        ("call \"llSay(0\"", "as in \"llSay(*)\""),
        ("call \"llSetPoss(*\"", "did you mean `llSetPos`?"),
        ("call \"*\" with name \"llSetPoss\"", "did you mean `llSetPos`?"),
        ("call \"llFrand(*\"", "while it has a `stub`"),
        ("event \"touchstart*\"", "did you mean `touch_start`?"),
    ] {
        is_mistake(&format!("expect never {filter}"), words);
    }
    fails("expect never chat \"*\" with object \"boxx\"", "did you mean `box`?");
}

#[test]
fn what_may_yet_match_is_accepted() {
    holds(
        r#"expect never dialog "*" with avatar "late" with region "East"
        expect never call "llFrand(*"
        expect never call "llSet*Params*"
        expect never chat "*" with object "Bullet"
        expect never email "*" to "ann@example.org"
        expect never instant_message "*" to "00000000-0000-0000-0000-000000000007"
        avatar late in "East"
        stub llFrand returns 1"#,
    );
    let workdir = stage().and("a.scene", [STAGE, "expect no dialog \"*\" to \"bobb\""].concat());
    workdir.lslvm("run a.scene").says(0, "did you mean `bob`?");
}
