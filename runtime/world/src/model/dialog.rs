//! A dialog that is open on an avatar's screen.

use serde::{Deserialize, Serialize};

use super::border::{Border, Portable};
use super::ids::PrimId;

/// A text box is a dialog with this one button.
pub const TEXT_BOX_BUTTON: &str = "!!llTextBox!!";

/// Any values are valid, since a dialog outlasts its object.
#[derive(Serialize, Deserialize)]
pub(crate) struct Dialog {
    /// The root of the object that opened it.
    pub root: PrimId,
    pub channel: i32,
    pub buttons: Vec<String>,
}

impl Dialog {
    /// The dialog stays open even if its object stays behind.
    pub fn cross(&self, border: &impl Border) -> Self {
        Self {
            root: border.prim(self.root).unwrap_or_default(),
            channel: self.channel.unchanged(),
            buttons: self.buttons.unchanged(),
        }
    }
}
