//! The debugger at the prompt of `run --interactive`.

use super::debugger::SCRIPT;
use crate::workdir::Workdir;

#[test]
fn the_prompt_stops_steps_and_prints() {
    let typed = "break a.lsl:4 if side == 5\ncall a.a square(4)\ncall a.a square(5)\nprint area + total\nunbreak\ncontinue\n\
                 avatar ann\nstep\nann touches a\nprint count\nwhere\nnext\nprint total\n";
    let finished = Workdir::with(SCRIPT).typing("run a.lsl --interactive", typed);
    let mut rest = finished.out.as_str();
    for wanted in [
        "breakpoint at a.lsl:4",
        "16",
        "in square at a.lsl:4",
        "area + total = 39",
        "25",
        "in touch_start at a.lsl:18",
        "count = 1",
        "total = 14",
    ] {
        rest = rest
            .split_once(wanted)
            .unwrap_or_else(|| panic!("{wanted}: {}{}", finished.out, finished.errors))
            .1;
    }
    assert_eq!(finished.out.matches("in square").count(), 1);
}

#[test]
fn a_wrong_command_is_explained() {
    let workdir = Workdir::with(SCRIPT);
    for (typed, cause) in [
        ("break b.lsl:4", "no script here"),
        ("break here", "FILE:LINE"),
        ("print nothing", "`nothing`"),
    ] {
        let finished = workdir.typing("run a.lsl --interactive", typed);
        assert!(finished.errors.contains(cause), "{}", finished.errors);
    }
}
