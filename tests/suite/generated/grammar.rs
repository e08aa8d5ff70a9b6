//! The shapes that generated programs are made of.
//!
//! In a shape, `$i`, `$f`, `$s`, `$k`, `$v`, `$r` and `$l` are expressions of the type with that
//! initial, and the capitals are variables. `$n` is a number, `$e` anything that a list can hold,
//! and `$a` anything. `$b` is a block, `$c` a new counter that is the same throughout the shape,
//! and `$j` a label likewise. The first shape of each table is the one that shrinking aims for.

use lslvm_compiler::Type;

pub const TYPES: [(char, Type); 7] = [
    ('i', Type::Integer),
    ('f', Type::Float),
    ('s', Type::String),
    ('k', Type::Key),
    ('v', Type::Vector),
    ('r', Type::Rotation),
    ('l', Type::List),
];

#[rustfmt::skip]
pub fn literals(ty: Type) -> &'static [&'static str] {
    match ty {
        Type::Integer => &[
            "1", "0", "2", "3", "-1", "-5", "7", "31", "33", "100", "32767", "-32768", "32768",
            "16777217", "0x7FFFFFFF", "0x80000000", "STEADY", "NOUGHT",
        ],
        Type::Float => &[
            "0.5", "0.0", "-0.0", "0.1", "0.7", "1.0", "-2.75", "3.0", "PI", "1e8", "3e9", "1e-30",
            "3e38", "1e39", "TENTH",
        ],
        Type::String => &[
            r#""a""#, r#""""#, r#""12""#, r#""-0.5e1""#, r#""a, b,c""#, r#""añ€😀""#, r#""<1, 2, 3>""#,
            r#""<1,0,0,1>""#, r#""{\"a\":[1,{\"b\":2}]}""#, r#""YWJj""#, r#""sha1""#, "JSON_ARRAY",
        ],
        Type::Key => &[r#""k""#, "NULL_KEY", "TEXTURE_BLANK"],
        Type::Vector => &["<1, 2, 3>", "ZERO_VECTOR", "<-0.1, 1e8, 0.7>", "<0, 0, 1>"],
        Type::Rotation => &["<0.5, 0.5, -0.5, 0.5>", "ZERO_ROTATION", "<0, 0, 0, 0>", "<1, 2, 0.3, 4>"],
        Type::List => &["[]", "[3, 1, 2]", r#"["a", 0.5, <1, 2, 3>, "a", ZERO_ROTATION]"#, r#"[","]"#],
    }
}

#[rustfmt::skip]
pub fn expressions(ty: Type) -> &'static [&'static str] {
    match ty {
        Type::Integer => &[
            "$i + $i", "$i - $i", "$i * $i", "$i / ($i | 1)", "$i % ($i | 1)", "$i / 7", "$i % -3",
            "$i & $i", "$i | $i", "$i ^ $i", "$i << $i", "$i >> $i", "$i && $i", "$i || $i", "-$i",
            "!$i", "~$i", "$n < $n", "$n <= $n", "$n > $n", "$n >= $n", "$n == $n", "$n != $n",
            "$s == $s", "$k != $s", "$v == $v", "$v != $v", "$r == $r", "$r != $r", "$l == $l",
            "$l != $l", "(integer)$f", "(integer)$s", "$I = $i", "$I += $i", "$I -= $i", "$I *= $i",
            "$I++", "--$I", "llGetListLength($l)", "llStringLength($s)", "llAbs($i)", "llFloor($f)",
            "llCeil($f)", "llRound($f)", "$i * 31 + $i", "($i >> 3) ^ $i", "($i + $i) % 7", "$i & 6",
        ],
        Type::Float => &[
            "$f + $n", "$n - $f", "$f * $n", "$n * $f", "$f / 0.3", "$f - $n", "-$f", "$v * $v",
            "(float)$i", "(float)$s", "(float)$f", "$V.x", "$V.z", "$R.y", "$R.s", "$F = $f",
            "$F += $n", "$F *= $n", "++$F", "$F--", "$V.y = $f", "$R.s += $n", "$V.x++", "--$R.z",
            "llFabs($f)", "llSqrt($f)", "llVecMag($v)", "llVecDist($v, $v)", "$f * $f + $f", "$f - $f * 0.5",
        ],
        Type::String => &[
            "$s + $s", "$S + $s", "(string)$a", "$S = $s", "$S += $s", "llGetObjectName()",
            "llGetSubString($s, $i, $i)", "llList2String($l, $i)",
        ],
        Type::Key => &["(key)$s", "$K = $k"],
        Type::Vector => &[
            "$v + $v", "$v - $v", "-$v", "$v * $n", "$n * $v", "$v / 3", "$v % $v", "$v * $r",
            "$v / $r", "<$n, $n, $n>", "(vector)$s", "$V = $v", "$V += $v", "$V *= $n", "$V *= $r",
            "$V %= $v", "llVecNorm($v)",
        ],
        Type::Rotation => &[
            "$r * $r", "$r / $r", "$r + $r", "$r - $r", "-$r", "<$n, $n, $n, $n>", "(rotation)$s",
            "$R = $r", "$R *= $r", "$R /= $r",
        ],
        Type::List => &[
            "[$e]", "[$e, $e, $e]", "$l + $a", "$a + $l", "$L + $a", "$l + [$e, $e]", "(list)$a",
            "$L = $l", "$L += $a", "($L = []) + $L + $a", "llList2List($l, $i, $i)",
            "llListReplaceList($l + $a, $l, $i, $i)", "llDeleteSubList($l + $a, $i, $i)",
            "llListInsertList($l + $a, $l, $i)",
        ],
    }
}

/// Globals that nothing assigns, for the optimiser to find.
pub const UNCHANGING: &str = "integer STEADY = 5; integer NOUGHT; float TENTH = 0.1;\n";

/// The start of a function that is small enough to inline.
pub const PRELUDES: &[&str] =
    &["", "$I = $i;", "$F = $f;", "if ($i) $V = $v;", "if ($n < $n) $I += $i; else $F = $n;"];

/// Statements that hold no other.
#[rustfmt::skip]
pub const SIMPLE: &[&str] = &[
    "llOwnerSay((string)$a);", "llParticleSystem([$e, $e]);", "print($a);", "$a;", "$I = $i;",
    "$F = $n;", "$S = $k;", "$K = $s;", "$V = $v;", "$R = $r;", "$L = $l;", "$I += $i;", "$F -= $n;",
    "$S += $s;", "$L += $a;", "$I *= $f;", "$V.z = $n;", "llSleep(1);", "llSetPos($v);",
];

/// Statements that may fault, never end, or end the script.
#[rustfmt::skip]
pub const RISKY: &[&str] = &[
    "$I = $i / $i;", "$I %= $i;", "$F = $n / $f;", "$F /= $n;", "$V = $v / $n;", "while ($a) $b",
    "while (TRUE) { $S += $s + \"more\"; $L += $a; }", "if ($a) llResetScript();",
    "if ($a) state other;", "if ($a) state default;", "@$j; $b if ($a) jump $j;",
];

/// Statements that hold others, and end unless those do not.
pub const COMPOUND: &[&str] = &[
    "if ($a) $b",
    "if ($i) $b else $b",
    "if ($n < $n) $b else if ($n >= $n) $b",
    "integer $c; for (; $c < 3; ++$c) $b",
    "integer $c = 4; while ($c-- && $i) $b",
    "integer $c; for (; $c <= 2; ++$c) { $I = $i; $F = $f; if ($i & 2) $b }",
    "integer $c; integer $j = 2; for (; $c < $j; ++$c) $b for (; $c <= $j; ++$c) $I += $i;",
    "integer $c; do $b while (++$c < 2);",
    "integer $c; for (; $c < 3; ++$c) { $I += $i; $F = $f; $V = $v; }",
    "integer $c; @$j; $b if (++$c < 3) jump $j;",
    "if ($a) jump $j; $b @$j;",
    "integer $c; while (++$c < 5) { $b if ($a) jump $j; $b } @$j;",
];
