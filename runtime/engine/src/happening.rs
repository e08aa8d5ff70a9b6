//! What can be observed of a region.

use std::borrow::Cow;
use std::fmt;
use std::time::Duration;

use lslvm_world::HappeningKind;

use crate::Fault;

/// Something that a script has done, or that has befallen it: a line of `lslvm run --json`.
#[derive(Clone, Debug, PartialEq)]
pub struct Happening(pub(crate) lslvm_world::Happening);

impl Happening {
    /// When, on its region's clock.
    pub fn time(&self) -> Duration {
        self.0.time.into()
    }

    /// Such as `chat`, `dialog` or `fault`. The manual lists them, and more will come.
    pub fn kind(&self) -> &str {
        self.0.kind.name()
    }

    /// Its main text: what was said, an animation's name, a fault's error.
    pub fn text(&self) -> Cow<'_, str> {
        self.0.kind.main_text()
    }

    /// The name under which the script's object came into the world.
    pub fn object(&self) -> &str {
        &self.0.origin.object
    }

    /// The script's name.
    pub fn script(&self) -> &str {
        &self.0.origin.script
    }

    /// The name of the avatar or the object that it is for, if it is for one.
    pub fn recipient(&self) -> Option<&str> {
        self.0.kind.recipient()
    }

    /// Its channel, its link message's number or its status, if it has one.
    pub fn number(&self) -> Option<i32> {
        self.0.kind.number()
    }

    /// A dialog's buttons. Other kinds have none.
    pub fn buttons(&self) -> &[String] {
        if let HappeningKind::Dialog { buttons, .. } = &self.0.kind { buttons } else { &[] }
    }

    /// For the kind `fault`, where it was.
    pub fn fault(&self) -> Option<Fault> {
        if let HappeningKind::Fault(fault) = &self.0.kind { Some(Fault::of(fault)) } else { None }
    }
}

/// One line, with the text quoted and escaped.
impl fmt::Display for Happening {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (object, script) = (self.object().escape_debug(), self.script().escape_debug());
        write!(
            formatter,
            "{:.2}s {object}.{script} {} {:?}",
            self.0.time.seconds(),
            self.kind(),
            self.text()
        )
    }
}
