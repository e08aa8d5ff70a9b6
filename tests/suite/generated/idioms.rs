//! Loops of the idioms that have shortcuts, run close to their limit. The unoptimised program has
//! no shortcuts, and says what each must do to output, fuel and memory.

use std::collections::BTreeSet;
use std::mem::discriminant;
use std::sync::Arc;

use lslvm_compiler::ir::FunctionId;
use lslvm_vm::{Backend, Interpreter, Profile};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::strategy::ValueTree;

use super::writer::Script;
use super::{FUEL, check, trace};
use crate::support::{PROFILES, program, property_config};

/// `$b` is a statement, and every other mark is in [`shapes`].
const FRAME: &str = r#"
list N = [5, 4, 3, 2, 1, 0, 9, 8, 7, 6]; list W = ["ab", "c", "", "ñé", "ab", NULL_KEY, $q];
list M = [1, 0.5, "7", <1, 2, 3>, 2, 1.5, ZERO_ROTATION, "x"];
string S = $q; string T = "abcdefgh"; integer g = 2; key K;
integer get(integer at) { return llList2Integer(N, at); }
set(integer at, integer value) { N = llListReplaceList(N, [value], at, at); }
string letter(string of, integer at) { if (at > 6) return ""; return llGetSubString(of, at, at); }
list put(list in, integer at) { return llListReplaceList(in, [g], at, at); }
integer size(list of) { return llGetListLength(of) / (g | 1); }
integer bump(integer at) { integer i = at; integer j; string s; string t; list l; $b return ++g & 3; }
default { state_entry() {
    integer round; integer i; integer j; string s = $q; string t = $q; list l = $y;
    for (; round < 3; ++round) {
        $b
        for (i = 0; i < 7; ++i) { $b $b $b $b }
        llParticleSystem([llGetFreeMemory(), llGetUsedMemory(), s, t, S, T, j, g] + l);
        $b
    }
    llParticleSystem(N); llParticleSystem(W); llParticleSystem(M);
} }"#;

/// The first shape of each has no marks that lead back to it.
#[rustfmt::skip]
fn shapes(mark: char) -> &'static [&'static str] {
    match mark {
        'b' => &[
            "j += i;", "j += $i;", "g = g ^ $i;", "$S = $s;", "$S = $c;", "$S += $s;", "$S += $c;", "s = s + $s + $s;",
            "S = S + $s + $s + $s;", "t = $s + t;", "$S = \"\";", "if ($s == $s) ++j;", "if ($S == $q) ++j;",
            "if ($c != $c) ++j;", "if ($s) ++j;", "$L += $n;", "$L += [$e, $e];", "$L = $L;", "l = $y;",
            "N = llListReplaceList(N, [$i], i, i);", "N = llListReplaceList(N, [$i], i + 1, i + 1);",
            "l = llListReplaceList(l, [$n], i, i);", "l = llListReplaceList(l, [$e], $i, $i);",
            "W = llListReplaceList(W, [$s], i, i);", "M = llListReplaceList(M, [$e, $e], i, i + 1);",
            "N = llListReplaceList(N, [$i, $i], i, i + 1);", "M = llListReplaceList(M, [$n], j & 7, j & 7);",
            "N = llListReplaceList(llListReplaceList(N, [$i], i, i), [llList2Integer(N, i)], 8, 8);",
            "W = llListReplaceList(llListReplaceList(W, [llList2String(W, 4)], i, i), [llList2String(W, i)], 4, 4);",
            "W = llListReplaceList(W, [llList2String(W, i + 1), llList2String(W, i)], i, i + 1);",
            "N = llListReplaceList(N, [get(i) + 1], i, i);", "set(i, $i);", "l = [$e] + l;", "W = [$s, $n] + W;",
            "$L = llDeleteSubList($L, $i, $i);", "l = llDeleteSubList(l + $e, -1, -1);", "l = llList2List(l, 1, -1);",
            "W += $s; W = llList2List(W, 0, -2);", "N += i; N = llDeleteSubList(N, i, i);", "if ($L != []) ++j;",
            "N = [i] + N;", "l = $L + $L;", "l = put($L, $i);", "W = llListReplaceList(W, [$S], $i, -3);",
            "t = llList2String(W, i); W = llListReplaceList(W, [llList2String(W, 4)], i, i); W = llListReplaceList(W, [t], 4, 4);",
            "l = llDeleteSubList(l, 0, 0);", "l = llListInsertList(l, [$e], $i);", "j += llParseString2List($s, [$q], []) != [];",
            "l = llParseStringKeepNulls($s, [\"a\", $s], [$q]);", "$S = llDumpList2String([$e, $e], $q);",
            "if (i & 1) { $b } else { $b }", "{ integer k; for (; k < 3; ++k) { $b } }", "j += llGetUsedMemory();",
            "K = $s;", "l += K;", "llSetMemoryLimit(llGetUsedMemory() + (j & 255));", "if (i == 5) llSleep(1);", "llScriptProfiler(i & 1); j += llGetSPMaxMemory();",
        ],
        'i' => &[
            "i", "i", "(i + 1)", "(i - 1)", "(i - 8)", "(j & 7)", "0", "1", "-1", "-3", "20", "70", "g", "(i % (g | 1))", "(j++ % 5)",
            "llList2Integer($L, $i)", "llGetListLength($L)", "llStringLength($s)", "llOrd($S, $i)", "llOrd($s, 0)",
            "llSubStringIndex($s, $s)", "llSubStringIndex($S, $c)", "llListFindList($L, [$e])", "((integer)$s)",
            "($s == $s)", "get($i)", "size($L)", "BUMP($i)",
        ],
        'c' => &[
            "llGetSubString(T, i, i)", "llGetSubString($S, i, i)", "llGetSubString($S, i + 1, i + 1)",
            "llGetSubString($q, i, i)", "llGetSubString($S, -1, -1)", "llChar(97 + $i)", "llChar(i * 60)", "letter($S, $i)",
        ],
        's' => &[
            "s", "$S", "$S", "$q", "$c", "$c", "llGetSubString($S, $i, $i)", "llGetSubString($S, 0, 1)",
            "llGetSubString($S, 0, -1)", "llGetSubString($S, 1, -1)", "llList2String(W, i)", "llList2String($L, $i)",
            "((string)llList2Key(W, $i))", "((string)$i)", "($s + $s)", "llToLower($s)",
        ],
        'q' => &[
            r#""a""#, r#""""#, r#""b""#, r#""ab""#, r#""12""#, r#""abcdefgh""#, r#""abcdefghi""#, r#""ñ""#, r#""añ€😀bc€ñ""#,
            "NULL_KEY", "\"a text that is long enough for copying or comparing it to cost some fuel\"",
            "\"длинный текст, в котором поиск буквы стоит топлива, и не мало, а довольно много\"",
        ],
        'n' => &["i", "$i", "$i", "0.25", "llList2Float($L, $i)", "(i * 0.5)", "llList2Vector($L, $i)", "llList2Rot(M, $i)"],
        'e' => &["i", "$n", "$s", "$s", "((key)$s)"],
        'y' => &["[]", "N", "[0.5, 1.5, 2.5, 3.5]", "N + N + N + N", "llList2List(W, 0, 5)", "llList2List(M, 0, 7)"],
        'S' => &["s", "t", "S", "T"],
        'L' => &["l", "N", "M", "W"],
        _ => panic!("no shapes for {mark}"),
    }
}

fn fill(shape: &str, depth: u32, tape: &mut impl Iterator<Item = u8>) -> String {
    let mut parts = shape.split('$');
    let first = parts.next().unwrap().to_owned();
    parts.fold(first, |text, part| {
        let mark = part.chars().next().unwrap();
        let is_open = depth > 0 || "SLq".contains(mark);
        let (shapes, choice) = (shapes(mark), usize::from(tape.next().unwrap_or(0)));
        let shape = shapes[if is_open { choice % shapes.len() } else { 0 }];
        text + &fill(shape, depth.saturating_sub(1), tape) + &part[1..]
    })
}

fn scripts() -> impl Strategy<Value = Script> {
    prop::collection::vec(any::<u8>(), 100).prop_map(|tape| {
        let text = fill(FRAME, 4, &mut tape.into_iter());
        let (functions, states) = text.split_once("default").unwrap();
        Script(functions.replace("BUMP", "get") + "default" + &states.replace("BUMP", "bump"))
    })
}

/// The room beyond its code that the script uses when it has plenty.
fn room_used(text: &str, profile: Profile) -> u32 {
    let program = program(text, profile);
    let start = profile.starting_size(program.module().footprint);
    let backend: Arc<dyn Backend> = Arc::new(Interpreter::new(program));
    (trace(&[backend], start as u32 + 8000, FUEL).memory.peak - start) as u32
}

proptest! {
    #![proptest_config(property_config(150))]

    #[test]
    fn shortcuts_change_nothing(
        text in scripts(),
        profile in prop::sample::select(&PROFILES),
        margin in prop_oneof![-60..300_i32, Just(5000)],
        route in prop::collection::vec(any::<Index>(), 3),
        slice in 1..30_u32,
    ) {
        let room = room_used(&text.0, profile).saturating_add_signed(margin).max(1);
        check(&text.0, profile, room, &route, slice, 20);
    }
}

#[test]
fn the_programs_have_every_kind_of_shortcut() {
    let (mut runner, mut kinds) =
        (proptest::test_runner::TestRunner::deterministic(), BTreeSet::new());
    for _ in 0..50 {
        let program = program(&scripts().new_tree(&mut runner).unwrap().current().0, Profile::Mono);
        for (id, function) in (0..).map(FunctionId).zip(&program.module().functions) {
            let shortcuts =
                function.numbered_blocks().flat_map(|(block, _)| program.shortcuts(id, block));
            kinds.extend(shortcuts.map(|shortcut| format!("{:?}", discriminant(&shortcut.action))));
        }
    }
    assert_eq!(kinds.len(), 17, "{kinds:?}");
}
