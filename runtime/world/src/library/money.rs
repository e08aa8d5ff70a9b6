//! An object's prices, and its paying out of its owner's money.

use super::effects::set_effect;
use super::prelude::*;

use crate::systems::money::PAY_PRICE;
use crate::systems::{events, money};

/// The amounts on the pay buttons, unless a script sets others.
const USUAL_BUTTONS: [i32; 4] = [1, 5, 10, 20];

fn set_pay_price(call: &mut Call<'_>, price: i32, buttons: &[ItemRef<'_>]) {
    let button = |(index, usual): (usize, i32)| match buttons.get(index) {
        Some(&ItemRef::Integer(amount)) if amount != PAY_DEFAULT => amount,
        Some(ItemRef::Integer(_)) => usual,
        _ if buttons.is_empty() => usual,
        _ => PAY_HIDE,
    };
    let amounts = [price].into_iter().chain(USUAL_BUTTONS.into_iter().enumerate().map(button));
    set_effect(call, LINK_THIS, PAY_PRICE, amounts.map(Value::Integer).collect());
}

/// Pays an avatar from the owner's balance. An error is the text that `transaction_result` gives.
fn pay_out(call: &mut Call<'_>, to: Key, amount: i32) -> Result<(), &'static str> {
    let owner = call.granter(PERMISSION_DEBIT).ok_or("MISSING_PERMISSION_DEBIT")?;
    if amount <= 0 {
        return Err("INVALID_AMOUNT");
    }
    let unknown =
        if to.is_null() { "INVALID_DESTINATION" } else { "LINDENDOLLAR_ENTITYDOESNOTEXIST" };
    let payee = call.region.resident_with(to).ok_or(unknown)?;
    if !money::transfer(call.region, owner, payee, amount) {
        return Err("LINDENDOLLAR_INSUFFICIENTFUNDS");
    }
    call.report(HappeningKind::Money { avatar: call.region[payee].label(), amount });
    Ok(())
}

/// The script cannot tell whether the money went.
fn give_money(call: &mut Call<'_>, to: Key, amount: i32) -> Attempt {
    let refusal = "Script trying to debit L$ from owner but PERMISSION_DEBIT permission not set!";
    call.granter(PERMISSION_DEBIT).ok_or(refusal)?;
    if amount <= 0 {
        return Err("Invalid amount for llGiveMoney().".into());
    }
    _ = pay_out(call, to, amount);
    Ok(())
}

fn transfer_dollars(call: &mut Call<'_>, to: Key, amount: i32) -> Key {
    let (outcome, transaction) = (pay_out(call, to, amount), call.region.keys.fresh());
    let text = outcome.map_or_else(str::to_owned, |()| format!("{to},{amount}"));
    let result =
        RaisedEvent::new(Event::TRANSACTION_RESULT, values![transaction, outcome.is_ok(), text]);
    events::answer_script(call.region, call.script, result);
    transaction
}

bindings! { call;
    llSetPayPrice(price, buttons: ListRef) => set_pay_price(call, price, &buttons),
    llGiveMoney(to, amount) => give_money(call, to, amount),
    llTransferLindenDollars(to, amount) => transfer_dollars(call, to, amount),
}
