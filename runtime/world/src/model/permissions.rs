//! What an avatar has allowed a script, and what it has been asked.

use lslvm_compiler::builtins::constants::PERMISSION_TAKE_CONTROLS;
use lslvm_vm::stored::require;
use serde::{Deserialize, Serialize};

use super::border::{Border, Portable};
use super::ids::{AvatarId, ScriptId};
use super::validation::{KnownIds, Verdict};

/// What one avatar has allowed one script.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Grant {
    pub avatar: Option<AvatarId>,
    /// `PERMISSION_*` bits.
    pub mask: i32,
    /// The `CONTROL_*` bits that the script has taken with it.
    pub controls: i32,
    /// Whether those keys move the avatar too.
    #[serde(default)]
    pub passes_on: bool,
}

impl Grant {
    /// Replaces the grant. The controls that were taken stay only if they are still allowed.
    pub fn set(&mut self, avatar: AvatarId, mask: i32) {
        let keeps_controls = self.avatar == Some(avatar) && mask & PERMISSION_TAKE_CONTROLS != 0;
        let controls = if keeps_controls { self.controls } else { 0 };
        *self = Self { avatar: Some(avatar), mask, controls, passes_on: self.passes_on };
    }

    pub fn is_valid(&self, known: &KnownIds<'_>) -> bool {
        let Self { avatar, mask: _, controls: _, passes_on: _ } = self;
        avatar.is_none_or(|avatar| known.avatars.contains_key(avatar))
    }

    /// A grant lasts even if its avatar stays behind.
    pub fn cross(&self, border: &mut impl Border) -> Self {
        Self {
            avatar: self.avatar.map(|avatar| border.resident(avatar)),
            mask: self.mask.unchanged(),
            controls: self.controls.unchanged(),
            passes_on: self.passes_on.unchanged(),
        }
    }
}

/// A script's request that waits for an avatar's answer.
#[derive(Serialize, Deserialize)]
pub(crate) struct Question {
    pub script: ScriptId,
    pub wanted: Wanted,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum Wanted {
    Permissions(i32),
    Experience,
}

impl Question {
    pub fn validate(&self, known: &KnownIds<'_>) -> Verdict {
        let Self { script, wanted: _ } = self;
        require(known.scripts.contains_key(*script), "a question has no script")
    }

    /// Gives `None` if the script that asked stays behind.
    pub fn cross(&self, border: &impl Border) -> Option<Self> {
        let wanted = match &self.wanted {
            Wanted::Permissions(mask) => Wanted::Permissions(mask.unchanged()),
            Wanted::Experience => Wanted::Experience,
        };
        Some(Self { script: border.script(self.script)?, wanted })
    }
}
