//! Lists of `PRIM_*` rules, set and read back.

pub mod reading;
pub(super) mod writing;

use self::reading::read_rules;
use self::writing::set_rules;
use super::prelude::*;

bindings! { call;
    llSetPrimitiveParams(rules: List) => set_rules(call, LINK_THIS, &rules),
    llSetLinkPrimitiveParams(link, rules: List) => set_rules(call, link, &rules),
    llSetLinkPrimitiveParamsFast(link, rules: List) => set_rules(call, link, &rules),
    llGetPrimitiveParams(rules: List) => read_rules(call.region, call.prim, LINK_THIS, &rules),
    llGetLinkPrimitiveParams(link, rules: List) => read_rules(call.region, call.prim, link, &rules),
}
