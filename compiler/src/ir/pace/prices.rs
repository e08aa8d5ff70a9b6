//! How long text, lists and the library take in Second Life.

use crate::Type;
use crate::builtins::Builtin;
use crate::ir::Routine;

/// In microseconds of world time.
#[derive(Clone, Copy)]
pub(super) struct Price {
    pub base: f32,
    /// For each character of a text operand, and each item of a list operand.
    pub per_character: f32,
    pub per_item: f32,
}

const fn price(base: f32, per_character: f32, per_item: f32) -> Price {
    Price { base, per_character, per_item }
}

/// Fitted to the probes `vm/call-cost-*` of taladar/sl-client, which ran under Mono on the beta grid.
const MEASURED: &[(&str, Price)] = &[
    ("llAbs", price(2.4, 0.0, 0.0)),
    ("llGetListLength", price(2.5, 0.0, 0.0)),
    ("llList2Integer", price(4.2, 0.0, 0.0)),
    ("llListFindList", price(45.0, 0.0, 4.5)),
    ("llListStatistics", price(22.0, 0.0, 5.0)),
    ("llList2List", price(100.0, 0.0, 10.0)),
    ("llDeleteSubList", price(70.0, 0.0, 15.0)),
    ("llListReplaceList", price(45.0, 0.0, 16.0)),
    ("llList2CSV", price(75.0, 0.0, 25.0)),
    ("llDumpList2String", price(70.0, 0.0, 32.0)),
    ("llListRandomize", price(125.0, 0.0, 33.0)),
    ("llListSort", price(100.0, 0.0, 50.0)),
    ("llToUpper", price(14.0, 0.55, 0.0)),
    ("llStringLength", price(17.0, 0.7, 0.0)),
    ("llGetSubString", price(38.0, 0.75, 0.0)),
    ("llSubStringIndex", price(28.0, 0.8, 0.0)),
    ("llOrd", price(17.0, 0.8, 0.0)),
    ("llHash", price(16.0, 0.95, 0.0)),
    ("llStringToBase64", price(30.0, 2.35, 0.0)),
    ("llInsertString", price(52.0, 3.9, 0.0)),
    ("llStringTrim", price(35.0, 4.0, 0.0)),
    ("llDeleteSubString", price(30.0, 4.1, 0.0)),
    ("llReplaceSubString", price(58.0, 4.8, 0.0)),
    ("llEscapeURL", price(64.0, 8.0, 0.0)),
    ("llParseString2List", price(135.0, 30.0, 0.0)),
    ("llMD5String", price(240.0, 0.73, 0.0)),
    ("llSHA1String", price(285.0, 0.57, 0.0)),
    ("llSHA256String", price(380.0, 0.57, 0.0)),
    ("llComputeHash", price(190.0, 0.95, 0.0)),
    // It takes 38 for each item that it makes, which is taken to have four characters.
    ("llCSV2List", price(120.0, 9.5, 0.0)),
];
const JOINING_TEXTS: Price = price(10.0, 0.21, 0.0);
const JOINING_LISTS: Price = price(130.0, 0.0, 13.0);

/// These are not measured, but do the same work as a function that is.
const ALIKE: &[(&str, &str)] = &[
    ("llList2Float", "llList2Integer"),
    ("llList2String", "llList2Integer"),
    ("llList2Key", "llList2Integer"),
    ("llList2Vector", "llList2Integer"),
    ("llList2Rot", "llList2Integer"),
    ("llGetListEntryType", "llList2Integer"),
    ("llToLower", "llToUpper"),
];

pub(super) fn of(routine: &Routine) -> Option<Price> {
    Some(match *routine {
        Routine::Library(builtin) => of_function(builtin),
        Routine::ConcatText => JOINING_TEXTS,
        Routine::ConcatLists | Routine::Append(_) => JOINING_LISTS,
        Routine::Format(_) => estimate(Some(Type::String)),
        Routine::Parse(_) => estimate(None),
        _ => return None,
    })
}

fn of_function(builtin: Builtin) -> Price {
    let alike = ALIKE.iter().find(|&&(name, _)| name == builtin.name);
    let name = alike.map_or(builtin.name, |&(_, measured)| measured);
    let mut types = builtin.parameters.iter().chain(&builtin.result);
    match MEASURED.iter().find(|&&(measured, _)| measured == name) {
        Some(&(_, price)) => price,
        None if !types.any(|ty| ty.is_reference()) => MEASURED[0].1,
        // What the world gives back is not made from the arguments, so those are only read.
        None => estimate(builtin.result.filter(|_| builtin.pure)),
    }
}

/// The middle of the measured prices for reading operands, or for making such a result from them.
fn estimate(result: Option<Type>) -> Price {
    match result {
        Some(Type::List) => price(100.0, 30.0, 15.0),
        Some(Type::String | Type::Key) => price(35.0, 4.0, 28.0),
        _ => price(20.0, 0.75, 5.0),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tables_name_functions() {
        let alike = ALIKE.iter().flat_map(|&(name, measured)| [name, measured]);
        let mut names = MEASURED.iter().map(|&(name, _)| name).chain(alike);
        assert_eq!(names.find(|name| Builtin::named(name).is_none()), None);
    }
}
