//! Scripts far larger or deeper than real ones: each runs, or is refused with the reason.

use lslvm_compiler::Source;
use lslvm_vm::Profile;

use crate::support::{on_entry, run_within};
use crate::workdir::Workdir;

const ROOMY: u32 = 1 << 24;

fn numbered(count: usize, text: impl Fn(usize) -> String) -> String {
    (0..count).map(text).collect()
}

#[track_caller]
fn assert_says(text: &str, number: u64) {
    let run = run_within(text, Profile::Lso, ROOMY);
    assert_eq!((run.numbers(), run.fault()), (vec![number], None));
}

#[test]
fn deep_nesting_does_not_overflow_the_threads_stack() {
    let say = |expression: String| {
        on_entry(&format!("integer i = 1; llOwnerSay((string)({expression}));"))
    };
    assert_says(&say(format!("{}i{}", "(".repeat(9000), ")".repeat(9000))), 1);
    assert_says(&say(format!("1{}", " + 1".repeat(20_000))), 20_001);
    assert_says(&say("i = ".repeat(20_000) + "7"), 7);
    assert_says(&on_entry(&format!("{} llOwnerSay(\"3\");", "if (TRUE) ".repeat(20_000))), 3);
}

#[test]
fn comments_in_a_row_do_not_overflow_the_threads_stack() {
    let script = on_entry(&format!("{} llOwnerSay(\"1\");", "/* */ //\n".repeat(200_000)));
    assert_says(&script, 1);
    let script = format!("#define A\n{}{}", "/**/".repeat(200_000), on_entry(""));
    Workdir::with(script).lslvm("check --preprocess a.lsl").prints(0, "ok");
}

#[test]
fn deep_recursion_does_not_overflow_the_threads_stack() {
    let depth =
        "integer depth(integer n) { if (n) return depth(n - 1) + 1; llSleep(1); return 0; }";
    assert_says(&format!("{depth} {}", on_entry("llOwnerSay((string)depth(200000));")), 200_000);
}

#[test]
fn a_frame_may_hold_hundreds_of_values_across_a_sleep() {
    let locals = numbered(400, |n| format!("vector v{n} = <0, llAbs({n}), 0>;"));
    let sum = numbered(400, |n| format!(" + v{n}"));
    let body = format!(
        "{locals} llSleep(1); vector sum = ZERO_VECTOR{sum}; llOwnerSay((string)llRound(sum.y));"
    );
    assert_says(&on_entry(&body), 399 * 400 / 2);
}

#[test]
fn a_function_may_take_hundreds_of_arguments() {
    let parameters = numbered(300, |n| format!("string s{n}, integer i{n}, "));
    let arguments = numbered(300, |n| format!("\"{n}\", {n}, "));
    let function = format!(
        "string f({parameters} float last) {{ return s299 + (string)(i298 + llRound(last)); }}"
    );
    assert_says(
        &format!("{function} {}", on_entry(&format!("llOwnerSay(f({arguments} 2));"))),
        299_300,
    );
}

#[test]
fn past_a_limit_comes_a_refusal() {
    let copies =
        format!("string s = \"{}\"; list l = [{} s];", "a".repeat(100_000), "s, ".repeat(10_000));
    let doubling = |twice| numbered(40, |n| format!("#define m{n}(x) m{}({twice})\n", n + 1));
    for (text, reason) in [
        (on_entry(&"(".repeat(20_000)), "brackets nest more than 10000 deep"),
        (on_entry(&numbered(20_001, |n| format!("key k{n};"))), "more than 20000 values"),
        (copies + &on_entry(""), "initial values are far too large"),
        (on_entry(&format!("llAbs(1{});", "+1".repeat(50_001))), "more than 50000"),
        (" ".repeat((16 << 20) + 1), "longer than 16777216 bytes"),
        (
            format!("#define f(x) x\n{}{}", "f(".repeat(1001), ")".repeat(1001)),
            "more than 1000 deep",
        ),
        (format!("#if {}", "(".repeat(1001)), "more than 1000 deep"),
        (format!("{}m0({})", doubling("x##x"), "a".repeat(1000)), "bytes of text"),
        (format!("{}m0(a)", doubling("x x")), "more than 20000000 tokens"),
        (on_entry(&"++x;".repeat(200)), "too many errors"),
        (on_entry(&"{ @again; }".repeat(200)), "too many warnings"),
    ] {
        let diagnostics = lslvm_compiler::compile(&Source::new(text)).diagnostics;
        assert!(diagnostics.len() <= 101, "{reason}");
        assert!(diagnostics.last().unwrap().message.contains(reason), "{diagnostics:?}");
    }
}

#[test]
fn past_a_limit_on_files_comes_a_refusal() {
    Workdir::with("#include \"a.lsl\"")
        .lslvm("check a.lsl")
        .says(1, "this file comes to include itself");
    for (scene, reason) in [
        (numbered(10_001, |n| format!("avatar a{n}\n")), "10000 avatars at most"),
        ("wait 0s\n".repeat(500_001), "500000 lines at most"),
    ] {
        Workdir::with("").and("a.scene", scene).lslvm("run a.scene").says(2, reason);
    }
}
