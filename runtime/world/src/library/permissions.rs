//! Asking an avatar for permissions, and losing them.

use lslvm_compiler::builtins::NamedConstant;

use super::prelude::*;

/// What a sitter grants unasked.
const SITTERS: i32 = PERMISSION_TRIGGER_ANIMATION
    | PERMISSION_TAKE_CONTROLS
    | PERMISSION_TRACK_CAMERA
    | PERMISSION_CONTROL_CAMERA;
const WEARERS: i32 = SITTERS | PERMISSION_ATTACH | PERMISSION_OVERRIDE_ANIMATIONS;
const OWNERS_ONLY: i32 = PERMISSION_DEBIT | PERMISSION_CHANGE_LINKS;

/// What one avatar has allowed one script.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Grant {
    pub avatar: Option<AvatarId>,
    pub mask: i32,
    /// The `CONTROL_*` bits that the script has taken with it.
    pub controls: i32,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Question {
    pub script: ScriptId,
    pub wanted: Wanted,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum Wanted {
    Permissions(i32),
    Experience,
}

impl Region {
    /// Answers the avatar's oldest question.
    pub fn answer(&mut self, avatar: AvatarId, grants: bool) -> Result<(), Refusal> {
        if !self[avatar].has_question() {
            return Err(Refusal(format!("no script has asked {} anything", self[avatar].label())));
        }
        let Question { script, wanted } = self[avatar].questions.remove(0);
        match wanted {
            Wanted::Permissions(mask) => self.grant(script, avatar, if grants { mask } else { 0 }),
            Wanted::Experience => self.answer_experience(script, avatar, grants),
        }
        Ok(())
    }

    /// Silently takes `bits` from whatever `avatar` has granted the object's scripts.
    pub(super) fn lapse(&mut self, object: ObjectId, avatar: AvatarId, bits: i32) {
        for script in self.scripts_in(object).collect::<Vec<_>>() {
            let grant = &mut self[script].life.grant;
            if grant.avatar == Some(avatar) {
                grant.set(avatar, grant.mask & !bits);
            }
        }
    }

    /// A script has one question open at most.
    pub(super) fn withdraw_question(&mut self, script: ScriptId) {
        for avatar in self.avatars.values_mut() {
            avatar.questions.retain(|question| question.script != script);
        }
    }

    fn grant(&mut self, script: ScriptId, avatar: AvatarId, mask: i32) {
        self[script].life.grant.set(avatar, mask);
        self.raise(script, &Raised::new(Event::RUN_TIME_PERMISSIONS, values![mask]));
    }
}

impl Grant {
    pub fn set(&mut self, avatar: AvatarId, mask: i32) {
        let keeps_controls = self.avatar == Some(avatar) && mask & PERMISSION_TAKE_CONTROLS != 0;
        let controls = if keeps_controls { self.controls } else { 0 };
        *self = Self { avatar: Some(avatar), mask, controls };
    }
}

impl Call<'_> {
    /// The avatar who has granted any of `bits`.
    pub fn granter(&self, bits: i32) -> Option<AvatarId> {
        let grant = self.region[self.script].life.grant;
        grant.avatar.filter(|_| grant.mask & bits != 0)
    }

    pub fn ask(&mut self, avatar: AvatarId, wanted: Wanted, text: String) {
        self.region.withdraw_question(self.script);
        self.region[avatar].questions.push(Question { script: self.script, wanted });
        self.report(HappeningKind::PermissionRequest { avatar: self.region[avatar].label(), text });
    }
}

fn request(call: &mut Call<'_>, key: Key, mask: i32) -> Attempt {
    if mask == 0 {
        return Ok(());
    }
    let unfound = "Unable to find specified agent to request permissions.";
    let avatar = call.region.avatar_with(key).ok_or(unfound)?;
    let object = call.object();
    let unasked = match (object.wearer() == Some(avatar), object.sitters.contains(&avatar)) {
        (true, _) => WEARERS,
        (false, true) => SITTERS,
        (false, false) => 0,
    };
    if mask & OWNERS_ONLY != 0 && avatar != object.owner {
        Err("Script asking non-owner for run time permissions only owner can grant")?;
    }
    if mask & PERMISSION_CONTROL_CAMERA & !unasked != 0 {
        Err("Camera control currently only supported for attachments and objects on which you \
             are sitting.")?;
    }
    if mask & !unasked == 0 {
        call.region.withdraw_question(call.script);
        call.region.grant(call.script, avatar, mask);
    } else {
        call.ask(avatar, Wanted::Permissions(mask), names(mask));
    }
    Ok(())
}

fn names(mask: i32) -> String {
    let is_asked = |constant: &NamedConstant| {
        constant.name.starts_with("PERMISSION_")
            && i32::from_value(&constant.value()).is_some_and(|bit| mask & bit != 0)
    };
    let names: Vec<_> = NamedConstant::all().filter(is_asked).map(|each| each.name).collect();
    names.join(" | ")
}

bindings! { call;
    llRequestPermissions(avatar, mask) => request(call, avatar, mask),
    llGetPermissions() => call.life().grant.mask,
    llGetPermissionsKey() => call.life().grant.avatar.map(|avatar| call.region[avatar].key),
}
