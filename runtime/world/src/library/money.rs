//! Linden dollars: paying an object, and an object paying out.

use super::prelude::*;

const PAY_PRICE: &str = "pay_price";
const USUAL_BUTTONS: [i32; 4] = [1, 5, 10, 20];

impl Region {
    /// `prim` is one that [`Region::linked_prim`] has given.
    pub fn pay(&mut self, payer: AvatarId, prim: PrimId, amount: i32) -> Result<(), Refusal> {
        let (root, owner) = (self.object_of(prim).root(), self.object_of(prim).owner);
        // The amount is checked only when the payer has no field to type one in.
        if let [Value::Integer(PAY_HIDE), buttons @ ..] = self[root].setting(PAY_PRICE)
            && !buttons.contains(&Value::Integer(amount))
        {
            return Err(Refusal(format!("L${amount} matches none of the object's pay buttons")));
        }
        if !self.transfer(payer, owner, amount) {
            let (label, balance) = (self[payer].label(), self[payer].balance());
            return Err(Refusal(format!("{label} has only L${balance}")));
        }
        let takes_money = self[prim].scripts.iter().any(|&id| self[id].handles(Event::MONEY));
        let raised = Raised::new(Event::MONEY, values![self[payer].key, amount]);
        self.raise_in_prim(if takes_money { prim } else { root }, &raised);
        Ok(())
    }

    /// Whether the payer had enough.
    fn transfer(&mut self, from: AvatarId, to: AvatarId, amount: i32) -> bool {
        let is_covered = self[from].balance() >= amount.into();
        if is_covered {
            self[from].visitor.balance -= i64::from(amount);
            self[to].visitor.balance = self[to].balance().saturating_add(amount.into());
        }
        is_covered
    }
}

fn set_pay_price(call: &mut Call<'_>, price: i32, buttons: &[Value]) {
    let button = |(index, usual): (usize, i32)| match buttons.get(index) {
        Some(&Value::Integer(amount)) if amount != PAY_DEFAULT => amount,
        Some(Value::Integer(_)) => usual,
        _ if buttons.is_empty() => usual,
        _ => PAY_HIDE,
    };
    let amounts = [price].into_iter().chain(USUAL_BUTTONS.into_iter().enumerate().map(button));
    call.show(LINK_THIS, PAY_PRICE, amounts.map(Value::Integer).collect());
}

/// An error is the text that `transaction_result` gives.
fn pay_out(call: &mut Call<'_>, to: Key, amount: i32) -> Result<(), &'static str> {
    let owner = call.granter(PERMISSION_DEBIT).ok_or("MISSING_PERMISSION_DEBIT")?;
    if amount <= 0 {
        return Err("INVALID_AMOUNT");
    }
    let unknown =
        if to.is_null() { "INVALID_DESTINATION" } else { "LINDENDOLLAR_ENTITYDOESNOTEXIST" };
    let payee = call.region.resident_with(to).ok_or(unknown)?;
    if !call.region.transfer(owner, payee, amount) {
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
    let text = outcome.map_or_else(str::to_owned, |()| format!("{to}, {amount}"));
    let result =
        Raised::new(Event::TRANSACTION_RESULT, values![transaction, outcome.is_ok(), text]);
    call.region.agenda.book(call.region.next_frame(), Task::Answer(call.script, result));
    transaction
}

bindings! { call;
    llSetPayPrice(price, buttons: List) => set_pay_price(call, price, &buttons),
    llGiveMoney(to, amount) => give_money(call, to, amount),
    llTransferLindenDollars(to, amount) => transfer_dollars(call, to, amount),
}
