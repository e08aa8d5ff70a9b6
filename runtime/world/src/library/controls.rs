//! The movement keys, taken by a script.

use super::prelude::*;
use crate::timer::SHORTEST_PERIOD;

impl Region {
    /// Sets which `CONTROL_*` keys the avatar holds down.
    pub fn hold_keys(&mut self, avatar: AvatarId, keys: i32) {
        let before = std::mem::replace(&mut self[avatar].held_keys, keys);
        self.send_keys(avatar, before ^ keys);
        if before == 0 && keys != 0 {
            self.agenda.book(self.now.after(SHORTEST_PERIOD), Task::RepeatKeys(avatar));
        }
    }

    pub(crate) fn repeat_keys(&mut self, avatar: AvatarId) {
        if self[avatar].held_keys != 0 {
            self.send_keys(avatar, 0);
            self.agenda.book(self.now.after(SHORTEST_PERIOD), Task::RepeatKeys(avatar));
        }
    }

    fn send_keys(&mut self, avatar: AvatarId, changed: i32) {
        let (key, held) = (self[avatar].key, self[avatar].held_keys);
        let grants = self.scripts.iter().map(|(id, script)| (id, script.life.grant));
        let takers: Vec<_> = grants
            .filter(|(_, grant)| grant.avatar == Some(avatar))
            .filter(|(_, grant)| grant.controls & (held | changed) != 0)
            .collect();
        for (script, grant) in takers {
            let arguments = values![key, held & grant.controls, changed & grant.controls];
            self.raise(script, &Raised::new(Event::CONTROL, arguments));
        }
    }
}

fn take(call: &mut Call<'_>, controls: i32, accepts: bool) -> Attempt {
    call.granter(PERMISSION_TAKE_CONTROLS).ok_or(
        "Script trying to take controls from owner but PERMISSION_TAKE_CONTROLS permission not set!",
    )?;
    call.life().grant.controls = if accepts { controls } else { 0 };
    Ok(())
}

/// The permission goes too.
fn release(call: &mut Call<'_>) {
    let grant = &mut call.life().grant;
    (grant.mask, grant.controls) = (grant.mask & !PERMISSION_TAKE_CONTROLS, 0);
}

bindings! { call;
    llTakeControls(controls, accepts) => take(call, controls, accepts),
    llReleaseControls() => release(call),
}
