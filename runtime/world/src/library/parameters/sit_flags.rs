//! `PRIM_SIT_FLAGS`, three of whose bits are other rules seen in another way.

use crate::library::prelude::*;
use crate::model::population::prim::Prim;

/// Each bit that has a rule of its own, with that rule.
const SWITCHES: [(i32, i32); 2] =
    [(SIT_FLAG_ALLOW_UNSIT, PRIM_ALLOW_UNSIT), (SIT_FLAG_SCRIPTED_ONLY, PRIM_SCRIPTED_SIT_ONLY)];

/// The bits that are kept under `PRIM_SIT_FLAGS` itself.
const OWN_BITS: i32 = SIT_FLAG_NO_COLLIDE | SIT_FLAG_NO_DAMAGE;

pub(super) fn read(prim: &Prim) -> i32 {
    let value_of = |rule| item::<i32>(&prim.parameters.get(rule, 0), 0);
    let switches: i32 = SWITCHES.iter().map(|&(bit, rule)| bit * value_of(rule)).sum();
    let target = if prim.sit_target.is_some() { SIT_FLAG_SIT_TARGET } else { 0 };
    value_of(PRIM_SIT_FLAGS) & OWN_BITS | switches | target
}

/// `SIT_FLAG_SIT_TARGET` can only be read.
pub(super) fn write(prim: &mut Prim, flags: i32) {
    prim.parameters.set(PRIM_SIT_FLAGS, 0, values![flags & OWN_BITS]);
    for (bit, rule) in SWITCHES {
        prim.parameters.set(rule, 0, values![flags & bit != 0]);
    }
}
