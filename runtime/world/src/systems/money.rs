//! Linden dollars: paying an object, and moving money between avatars.

use lslvm_compiler::Value;
use lslvm_compiler::builtins::Event;
use lslvm_compiler::builtins::constants::PAY_HIDE;

use super::events;
use crate::model::event::RaisedEvent;
use crate::model::ids::{AvatarId, PrimId};
use crate::model::refusal::Refusal;
use crate::model::region::RegionState;
use crate::model::values::values;

/// The name of the effect in which a root keeps its price and its pay buttons.
pub(crate) const PAY_PRICE: &str = "pay_price";

/// Has an avatar pay a prim, which must be in the region.
pub(crate) fn pay(
    region: &mut RegionState,
    payer: AvatarId,
    prim: PrimId,
    amount: i32,
) -> Result<(), Refusal> {
    let (root, owner) = (region.object_of(prim).root(), region.object_of(prim).owner);
    // The amount is checked only when the payer has no field to type one in.
    if let [Value::Integer(PAY_HIDE), buttons @ ..] = region[root].effect(PAY_PRICE)
        && !buttons.contains(&Value::Integer(amount))
    {
        return Err(Refusal(format!("L${amount} matches none of the object's pay buttons")));
    }
    if !transfer(region, payer, owner, amount) {
        let (label, balance) = (region[payer].label(), region[payer].balance());
        return Err(Refusal(format!("{label} has only L${balance}")));
    }
    // The money goes straight to an attachment's wearer.
    if region.object_of(prim).wearer().is_some() {
        return Ok(());
    }
    let takes_money = region[prim].scripts.iter().any(|&id| region[id].handles(Event::MONEY));
    let raised = RaisedEvent::new(Event::MONEY, values![region[payer].key, amount]);
    events::raise_in_prim(region, if takes_money { prim } else { root }, &raised);
    Ok(())
}

/// Moves money, and returns whether the payer had enough.
pub(crate) fn transfer(
    region: &mut RegionState,
    from: AvatarId,
    to: AvatarId,
    amount: i32,
) -> bool {
    let is_covered = region[from].balance() >= amount.into();
    if is_covered {
        region[from].visitor.balance -= i64::from(amount);
        region[to].visitor.balance = region[to].balance().saturating_add(amount.into());
    }
    is_covered
}
