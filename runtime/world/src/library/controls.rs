//! Taking and releasing an avatar's movement keys.

use super::prelude::*;

fn take(call: &mut Call<'_>, controls: i32, accepts: bool, passes_on: bool) -> Attempt {
    call.granter(PERMISSION_TAKE_CONTROLS).ok_or(
        "Script trying to take controls from owner but PERMISSION_TAKE_CONTROLS permission not set!",
    )?;
    call.run_state().grant.controls = if accepts { controls } else { 0 };
    call.run_state().grant.passes_on = passes_on;
    Ok(())
}

/// Releasing the controls also gives up the permission to take them.
fn release(call: &mut Call<'_>) {
    let grant = &mut call.run_state().grant;
    grant.mask &= !PERMISSION_TAKE_CONTROLS;
    grant.controls = 0;
}

bindings! { call;
    llTakeControls(controls, accepts, passes_on) => take(call, controls, accepts, passes_on),
    llReleaseControls() => release(call),
}
