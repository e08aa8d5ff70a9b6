//! What a script's mistakes lead to: a complaint that it survives, or a fault that stops it.

use lslvm_vm::Fault;

use super::chat::{Audience, SAY_RANGE};
use super::prelude::*;
use crate::throttle::{Passage, Rate};

const ERROR_RATE: Rate = Rate { times: 8, seconds: 16.0 };
const FLOOD_NOTICE: &str = "Too many errors... dropping further messages until the flood stops";

pub(super) type Attempt<T = ()> = Result<T, Complaint>;

pub(super) struct Complaint {
    pub text: String,
    /// Seconds that it costs the script.
    penalty: f32,
}

impl Complaint {
    /// A script, sound, texture or object that is not in the prim.
    pub fn missing(kind: &str, name: &str) -> Self {
        Self { text: format!("Could not find {kind} '{name}'."), penalty: 1.0 }
    }
}

impl<T: Into<String>> From<T> for Complaint {
    fn from(text: T) -> Self {
        Self { text: text.into(), penalty: 0.0 }
    }
}

impl Call<'_> {
    pub fn complain(&mut self, complaint: impl Into<Complaint>) -> Reply {
        let Complaint { text, penalty } = complaint.into();
        if let Some(text) = self.region.say_error(self.prim, &text) {
            self.report(HappeningKind::ScriptError { text });
        }
        if penalty > 0.0 { Reply::Sleep(penalty) } else { Reply::Nothing }
    }
}

impl Region {
    pub(crate) fn fault(&mut self, id: ScriptId, fault: Fault) {
        self.end_life(id);
        let script = &mut self[id];
        (script.faulted, script.enabled) = (true, false);
        let (prim, name) = (script.prim, script.name.clone());
        self.say_error(prim, &format!("{} [script:{name}] Script run-time error", self[prim].name));
        self.say_error(prim, &fault.to_string());
        self.report(id, HappeningKind::Fault(fault));
    }

    /// Speaks on the debug channel. Gives what was said, which in a flood is little or nothing.
    fn say_error(&mut self, prim: PrimId, text: &str) -> Option<String> {
        let (object, now) = (self[prim].object, self.now);
        let text =
            match self[object].throttles.get_or_insert_default().errors.attempt(ERROR_RATE, now) {
                Passage::Allowed => cut(text, super::chat::CHAT_BYTES),
                Passage::JustShut => FLOOD_NOTICE,
                Passage::Shut => return None,
            };
        let audience = Audience::Within(SAY_RANGE, self.position_of(Thing::Prim(prim)));
        self.speak(Thing::Prim(prim), audience, DEBUG_CHANNEL, text);
        Some(text.to_owned())
    }
}
