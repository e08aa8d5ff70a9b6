//! Lists of `PRIM_*` rules, set and read back.

pub mod reading;
mod sit_flags;
pub(super) mod writing;

use self::reading::read_rules;
use self::writing::set_rules;
use super::prelude::*;

bindings! { call;
    llSetPrimitiveParams(rules: ListRef) => set_rules(call, LINK_THIS, &rules),
    llSetLinkPrimitiveParams(link, rules: ListRef) => set_rules(call, link, &rules),
    llSetLinkPrimitiveParamsFast(link, rules: ListRef) => set_rules(call, link, &rules),
    llGetPrimitiveParams(rules: ListRef) => read_rules(call, LINK_THIS, &rules),
    llGetLinkPrimitiveParams(link, rules: ListRef) => read_rules(call, link, &rules),
    llSetLinkSitFlags(link, flags) =>
        set_rules(call, link, &[PRIM_SIT_FLAGS, flags].map(ItemRef::Integer)),
    llGetLinkSitFlags(link) =>
        call.region.prim_at(call.prim, link).map(|prim| sit_flags::read(&call.region[prim])),
}
