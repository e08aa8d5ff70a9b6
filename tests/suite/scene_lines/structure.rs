//! Includes, variables and loops, and their limits.

use super::*;

#[test]
fn a_variable_stands_anywhere_in_a_line() {
    holds(
        r#"let channel = -77
        let word = "two words"
        let place = <1, 2, 3>
        let pause = 2s
        let guest = bob
        ${guest} says "${word} ${channel} ${nothing} $ {x} ${" on ${channel}
        expect chat "got two words -77 ${nothing} $ {x} ${"
        ann says ${word} on ${channel}
        expect chat "got two words"
        wait ${pause}
        expect box.a global where is ${place}
        bob touches box
        expect box.a global who is "${guest}"
        expect box.a global who is ${guest}
        expect box.a global who is ${bob}
        let word = "${word}!"
        send box 1 "${word}"
        expect owner_say "two words!""#,
    );
    is_mistake("let a=1", "put spaces round the `=`");
    is_mistake("let a = <1, 2", "expected a value");
    is_mistake("let a = 1\nwait ${a.b}", "this has no fields");
}

#[test]
fn loops_count_from_one_and_give_their_variable_back() {
    holds(
        r#"let n = "outer"
        repeat 2 as n
            for text in "a, b", 7, <1, 2, 3>
                send box 1 "${n}: ${text}"
                expect owner_say "*" as said
                set box.a global note to "${said}"
            end
            call box.a bump()
        end
        repeat 0
            call box.a bump()
        end
        expect box.a global count is 2
        expect box.a global note is "2: <1, 2, 3>"
        send box 1 "${n} ${text}"
        expect owner_say "outer ${text}""#,
    );
    let run = play_in(stage(), "for n in 0, 1\nexpect box.a global count is ${n}\nend", "");
    run.prints(1, "in turn 2 of the loop at a.scene:4");
    is_mistake("repeat 2", "this block has no `end`");
    is_mistake("end", "this ends no block");
    play_in(stage(), "expect chat \"*\" as c\nrepeat ${c.1}\nend", "")
        .prints(2, "known only as the scene plays");
}

#[test]
fn an_include_has_its_own_folder_and_shares_its_names() {
    let with_parts = || {
        let second = "object other ../a.lsl\nlet greeting = \"hi\"\ninclude \"deeper/more.scene\"";
        stage()
            .and("parts/second.scene", second)
            .and("parts/deeper/more.scene", "${who} touches other")
    };
    holds_in(
        with_parts,
        "let who = bob\ninclude \"parts/second.scene\"\nexpect dialog \"*\" from other to bob\nsend box 1 ${greeting}\nexpect owner_say \"hi\"",
    );

    let run = play_in(with_parts(), "let who = bbo\ninclude parts/second.scene", "");
    for words in [
        "parts/deeper/more.scene:1:1",
        "included from parts/second.scene:3",
        "included from a.scene:5",
        "did you mean `bob`?",
    ] {
        run.prints(2, words);
    }
    let failing = stage().and("b.scene", "\nexpect chat \"no\"");
    let run = play_in(failing, "include b.scene", "");
    run.prints(1, "b.scene:2:1");
    run.prints(1, "included from a.scene:4");
    is_mistake("include \"gone.scene\"", "cannot read `gone.scene`");
    is_mistake("include \"a.scene\"", "would include itself");
}

#[test]
fn a_mistake_after_a_variable_keeps_its_column() {
    play_in(stage(), "let text = \"a long text\"\nann says \"${text}\" onn 1", "")
        .prints(2, "a.scene:5:20");
}

#[test]
fn what_would_grow_too_large_is_refused() {
    for (lines, words) in [
        ("repeat 4000000000\nend".to_owned(), "500000 lines at most"),
        ("repeat 1000\n".repeat(3) + "wait 1s\n" + &"end\n".repeat(3), "500000 lines at most"),
        ("repeat 1\n".repeat(5000) + &"end\n".repeat(5000), "nest 32 deep at most"),
        (
            "let a = \"x\"\nrepeat 99\nlet a = \"${a}${a}\"\nend".to_owned(),
            "a line grows to 1048576 bytes",
        ),
    ] {
        let run = play_in(stage(), &lines, "");
        run.prints(2, words);
        assert_eq!(run.out.matches("error:").count(), 1, "{}", run.out);
    }
}

#[test]
fn a_keyword_is_still_a_name() {
    let words = "test end for repeat let include call set show raise reset put delete whenever never transcript event do";
    let mut lines = String::new();
    for name in words.split(' ') {
        lines += &format!(
            "test \"{name}\"\navatar {name}\n{name} touches box\nexpect dialog \"*\" to {name}\nexpect {name} not sitting\nreset box\nend\n"
        );
        lines += &format!(
            "test \"{name} too\"\nobject {name} a.lsl\n{name} lands\n{name} link 1 bumps box\nexpect {name} PRIM_NAME is \"{name}\"\ncall {name}.a bump()\nend\n"
        );
    }
    play_in(stage(), &lines, "").prints(0, "36 passed");
}

#[test]
fn the_prompt_takes_blocks_and_keeps_its_variables() {
    let typed = "let n = 2\nrepeat ${n}\nowner touches a\nend\nexpect dialog \"*\" as d\nnonsense
        owner says \"${d.channel}\" on ${d.channel}\nexpect chat \"got -77\"\nexpect a.a global count is 2
        expect event \"listen(*\" within 0s\nrepeat 2";
    let run = stage().typing("run a.lsl -i", typed);
    run.prints(1, "got -77");
    for words in ["input:6:1", "one came at", "input:11:1"] {
        run.says(1, words);
    }
    assert_eq!(run.errors.matches("error:").count(), 3, "{}", run.errors);
}

#[test]
fn a_backslash_keeps_a_name_from_being_filled_in() {
    holds(
        r#"let n = 5
        send box 1 "\${owner} L$${n} \\${n} \$n"
        expect owner_say "$*owner} L$5 \\5 \\$n" as said
        expect box.a call pair("${said.1}", "") is ["{", ""]
        expect box.a call pair("\${n}", "") is ["\${n}", ""]"#,
    );
}

#[test]
fn a_slip_is_met_with_the_way_out() {
    let menu = "expect dialog \"*\" as menu\n";
    is_mistake(&format!("{menu}ann says \"x\" on ${{mneu.channel}}"), "did you mean `menu`?");
    is_mistake(&format!("{menu}expect no chat \"${{mneu}}\""), "did you mean `menu`?");
    is_mistake("expect never chat \"*\" within 2s", "`expect no ... for DURATION`");
    is_mistake("test \"a\"\nend test", "write `end` alone");
    let run = play_in(stage().and("parts/start.scene", ""), "include prats/strat.scene", "");
    run.prints(2, "did you mean `parts/start.scene`?");
    let run =
        play_in(stage(), "whenever dialog \"*\" do bob presses \"Nope\"\nbob touches box", "");
    run.prints(1, "the buttons are [\"Yes\", \"No\"]");
}
