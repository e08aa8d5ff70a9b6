//! Expected values are from grid transcripts and the JSON test script on the Second Life wiki.

use super::*;
use crate::library::testing::{allowance, list};

#[test]
fn sets_and_deletes() {
    for (json, path, value, expected) in [
        (r#"{"a":1}"#, "b", "x", r#"{"a":1,"b":"x"}"#),
        (r#"{"a":1}"#, "b", "  7 ", r#"{"a":1,"b":7}"#),
        (r#"{"a":1}"#, "b", "01", r#"{"a":1,"b":"01"}"#),
        (r#"{"a":1}"#, "b", "[1, 2]", r#"{"a":1,"b":[1, 2]}"#),
        (r#"{"a":1}"#, "b", "{bad", r#"{"a":1,"b":"{bad"}"#),
        (r#"{"a":1}"#, "b", "", r#"{"a":1,"b":""}"#),
        (r#"{"a":1}"#, "b", JSON_NULL, r#"{"a":1,"b":null}"#),
        (r#"{"z":1}"#, "a", JSON_INVALID, r#"{"a":,"z":1}"#),
        (r#"{"a":1}"#, "x 0", "1", r#"{"a":1,"x":[1]}"#),
        (r#"{"a":1}"#, "x 1", "1", JSON_INVALID),
        (r#"{"a":1}"#, "a b", "1", r#"{"a":{"b":1}}"#),
        (r#"{"a":1}"#, "0", "1", "[1]"),
        (r#"{"a":1}"#, "", "5", "5"),
        (r#"{"a":1,"a":2}"#, "a", "3", r#"{"a":3}"#),
        (r#"  {"a" : 1 , "c" : [ 1 ] }  "#, "a", "2", r#"{"a":2,"c":[ 1 ]}"#),
        ("[1,2]", "2 0", "x", r#"[1,2,["x"]]"#),
        ("[1,2]", "-1", "5", "[1,2,5]"),
        ("[1,2]", "3", "4", JSON_INVALID),
        ("[1,2]", "-2", "x", JSON_INVALID),
        ("[1,2]", "k", "1", r#"{"k":1}"#),
        ("[1", "0", "2", "[2]"),
        ("[]", "0", "-", "[-]"),
        ("", "a/b", "c\"d", r#"{"a\/b":"c\"d"}"#),
        (r#"{"a":1}"#, "a", JSON_DELETE, "{}"),
        (r#"{"a":1}"#, "z", JSON_DELETE, JSON_INVALID),
        (r#"[1,{"a":3,"b":[6]}]"#, "1 b", JSON_DELETE, r#"[1,{"a":3}]"#),
        (r#"[true,"test",6,null]"#, "1", JSON_DELETE, "[true,6,null]"),
        ("[[1,2,3],4]", "0", JSON_DELETE, "[4]"),
        ("[[1]]", "0 0", JSON_DELETE, "[[]]"),
        ("[1,2]", "2", JSON_DELETE, JSON_INVALID),
        ("[[1,2]]", "0 1 1", JSON_DELETE, JSON_INVALID),
    ] {
        let edited = json_set_value(&allowance(), json, &list(path), value);
        assert_eq!(edited.as_deref(), Ok(expected), "{json} at {path}");
    }
}

#[test]
fn lists_malformed_json() {
    let text = |text: &str| Item::String(text.into());
    for (json, expected) in [
        ("[1,]", vec![Item::Integer(1), text("")]),
        (r#"{"a"}"#, vec![text(""), text("a")]),
        ("[01]", vec![text("01")]),
        ("[1.,.5,1e5,-0]", list("1.0 0.5 100000.0 0")),
        ("[12345678901234567890,-1e400]", list("2147483647 -inf")),
        (r#"["a" "b"]"#, list("b")),
        (r#"["\ud83d"]"#, list("ud83d")),
        (r#"["a\\"]"#, vec![text(r#""a\\"]"#)]),
        (r#"["a\\",b",1]"#, vec![text(r#"a\",b"#), Item::Integer(1)]),
        (r#"[["a\\"],"b\"",1]"#, vec![text(r#"["a\\"]"#), text("b\""), Item::Integer(1)]),
        ("{'a':1}", list(JSON_INVALID)),
        ("[1] x", vec![text("[1] x")]),
    ] {
        assert_eq!(json_to_list(&allowance(), json), expected, "{json}");
    }
}

#[test]
fn reads_along_odd_paths() {
    let get = |json, path: &[Item]| json_get_value(&allowance(), json, path).to_string();
    assert_eq!(get("[10,11]", &[Item::String("0".into())]), "10");
    assert_eq!(get("[10,11]", &list("1.0")), JSON_INVALID);
    assert_eq!(get("[, 2]", &list("0")), JSON_INVALID);
    assert_eq!(get(r#"{a:3,"b":1}"#, &list("b")), JSON_INVALID);
    assert_eq!(get(r#"{a:"b"}"#, &[]), r#"{a:"b"}"#);
}

#[test]
fn an_objects_keys_must_be_strings() {
    for key in [Item::Integer(1), Item::Key("k".into())] {
        let json = list_to_json(&allowance(), JSON_OBJECT, &[key, Item::Integer(2)]);
        assert_eq!(json.as_deref(), Ok(JSON_INVALID));
    }
}

#[test]
fn depth_costs_fuel_but_no_stack() {
    let (allowance, path) = (allowance(), vec![Item::Integer(0); 30_000]);
    let deep = json_set_value(&allowance, "", &path, "7").unwrap();
    assert_eq!(deep.as_str(), format!("{}7{}", "[".repeat(30_000), "]".repeat(30_000)));
    allowance.take_fuel();
    assert_eq!(json_value_type(&allowance, &deep, &path[..50]).as_str(), JSON_ARRAY);
    assert!(allowance.take_fuel() > 50_000);
}

#[test]
fn many_references_to_one_string_are_refused() {
    let keys = vec![Item::String("k".repeat(30_000).into()); 10_000];
    assert!(matches!(json_set_value(&allowance(), "", &keys, "1"), Err(TooLarge(..100_000))));
    assert!(matches!(list_to_json(&allowance(), JSON_ARRAY, &keys), Err(TooLarge(..100_000))));
}
