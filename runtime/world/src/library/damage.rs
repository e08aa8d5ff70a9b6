//! Dealing damage, adjusting it and reading health.

use super::prelude::*;
use crate::model::damage::FULL_HEALTH;
use crate::model::throttle::Rate;
use crate::systems::damage::{self, DAMAGE_RATE};

fn inflict(call: &mut Call<'_>, target: Key, amount: f32, kind: i32) -> Attempt {
    let Some(target) = call.region.thing(target) else { return Ok(()) };
    if damage::inflict(call.region, call.prim, target, amount, kind) {
        return Ok(());
    }
    let Rate { times, seconds } = DAMAGE_RATE;
    Err(format!(
        "llDamage is throttled: at most {times} calls in {seconds} seconds for one target."
    )
    .into())
}

fn detected(call: &mut Call<'_>, index: i32) -> Option<List> {
    let damage = damage::detected(call.region, call.script, index.try_into().ok()?)?;
    Some(values![damage.amount, damage.kind, damage.original])
}

fn adjust(call: &mut Call<'_>, index: i32, amount: f32) -> Attempt {
    if call.run_state().handling != Some(Event::ON_DAMAGE) {
        return Err("llAdjustDamage can only be called from an on_damage event.".into());
    }
    if let Ok(index) = index.try_into()
        && let Some(damage) = damage::pending(call.region, call.script, index)
    {
        damage.amount = amount;
    }
    Ok(())
}

fn set_damage(call: &mut Call<'_>, amount: f32) {
    call.prim().parameters.get_mut(PRIM_DAMAGE, 0)[0] = amount.min(FULL_HEALTH).into_value();
}

bindings! { call;
    llDamage(target, amount, kind) => inflict(call, target, amount, kind),
    llDetectedDamage(index) => detected(call, index),
    llAdjustDamage(index, amount) => adjust(call, index, amount),
    llSetDamage(amount) => set_damage(call, amount),
    llGetHealth(key) => call.region.thing(key).map(|thing| damage::health(call.region, thing)),
}
