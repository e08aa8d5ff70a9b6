//! Named tests: their worlds, their names and their reports.

use super::*;

const TESTS: &str = r#"ann touches box
expect dialog "*" as menu
test "first"
    bob touches box
    expect box.a global count is 2
    avatar eve
end
test "second"
    expect box.a global count is 1
    ann says "x" on ${menu.channel}
    expect chat "got x"
    avatar eve
end
bob touches box
test "third"
    expect dialog "*" to bob
    expect box.a global count is 2
end
"#;

fn with(lines: &str) -> Workdir {
    stage().and("a.scene", [STAGE, lines].concat())
}

#[test]
fn each_starts_from_a_copy_of_what_the_lines_before_it_made() {
    holds(TESTS);
    let run = with(TESTS).lslvm("run a.scene --only owner_say,action");
    assert_eq!((run.out.matches("ready").count(), run.out.matches("> test").count()), (1, 3));
}

#[test]
fn they_appear_by_name_and_one_that_fails_stops_no_other() {
    let workdir = with(&TESTS.replace("got x", "got y"));
    let run = workdir.lslvm("test --junit r.xml");
    run.prints(1, "test ./a.scene: first ... ok\ntest ./a.scene: second ... FAILED\ntest ./a.scene: third ... ok");
    assert!(crate::support::read(&workdir.path("r.xml")).contains("name=\"./a.scene: second\""));
    let lines = workdir.lslvm("test --json").json();
    let results =
        Vec::from_iter(lines.iter().map(|it| (it["test"].as_str().unwrap(), it["ok"] == true)));
    assert_eq!(results, [("first", true), ("second", false), ("third", true)]);

    workdir.lslvm("test --filter ir").prints(0, "2 passed");
    workdir.lslvm("test --filter a.scene").prints(1, "2 passed; 1 failed");
    workdir.lslvm("test --filter secnod").says(2, "did you mean `second`?");
    workdir.lslvm("run a.scene").says(1, "a.scene:14:5");
    workdir.lslvm("run a.scene --filter third").says(0, "ended");
}

#[test]
fn a_set_up_that_fails_fails_the_tests_after_it() {
    let run =
        with("test \"a\"\nend\nexpect chat \"no\"\ntest \"b\"\nend\ntest \"c\"\nend").lslvm("test");
    run.prints(1, "1 passed; 2 failed");
    assert_eq!(
        (run.out.matches("but none came").count(), run.out.matches("as above").count()),
        (1, 1)
    );
    with("test \"a\"\nend\nexpect chat \"no\"")
        .lslvm("test")
        .prints(1, "test ./a.scene ... FAILED");
}

#[test]
fn a_fault_or_a_prohibition_is_its_own_tests() {
    let lines = "expect never owner_say \"all\"
        test \"a\"\ncall box.a ratio_of(0)\nend
        test \"b\"\nexpect never owner_say \"own\"\nend
        test \"c\"\nsend box 1 \"own\"\nend
        test \"d\"\nsend box 1 \"all\"\nend";
    let results = with(lines).lslvm("test --json").json();
    assert_eq!(
        Vec::from_iter(results.iter().map(|it| it["ok"] == true)),
        [false, true, true, false]
    );
}

#[test]
fn the_set_up_counts_once_in_the_coverage() {
    let workdir = with(&format!("wait 1s\n{TESTS}"));
    workdir.lslvm("test --coverage c.info").prints(0, "3 passed");
    let report = crate::support::read(&workdir.path("c.info"));
    let line_of = |text| SCRIPT.lines().position(|line| line.contains(text)).unwrap() + 1;
    for (text, visits) in [("state_entry", 1), ("who = llDetectedKey", 3)] {
        assert!(report.contains(&format!("DA:{},{visits}\n", line_of(text))), "{report}");
    }
}

#[test]
fn memory_shows_the_highest_peak_of_any_test() {
    let big =
        format!("test \"big\"\nsend box 1 \"{}\"\nend\ntest \"small\"\nend", "x".repeat(3000));
    let peak =
        |lines| with(lines).lslvm("memory a.scene --json").json()[1]["peak"].as_u64().unwrap();
    assert!(peak(&big) > peak("test \"small\"\nend") + 6000);
}

#[test]
fn a_scene_that_is_only_included_is_no_test() {
    let workdir = with("include part.scene").and("part.scene", "ann touches box");
    workdir.lslvm("test").prints(0, "1 passed");
    workdir.lslvm("test part.scene").prints(2, "unexpected `ann`");
}

#[test]
fn tests_do_not_nest_or_share_a_name() {
    play_in(stage(), "test \"a\"\ntest \"b\"\nend\nend", "").prints(2, "cannot be inside another");
    play_in(stage(), "repeat 2\ntest \"a\"\nend\nend", "")
        .prints(2, "there is a test \"a\" already");
    play_in(stage(), "for who in ann, bob\ntest \"by ${who}\"\nend\nend", "")
        .prints(0, "by bob ... ok");
}
