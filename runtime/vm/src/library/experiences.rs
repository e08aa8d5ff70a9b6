//! The one experience function that needs no experience.

use crate::routine::bindings;
use crate::value::Str;

/// Indexed by the `XP_ERROR_*` constants.
const MESSAGES: [&str; 19] = [
    "no error",
    "exceeded throttle",
    "experiences are disabled",
    "invalid parameters",
    "operation not permitted",
    "script not associated with an experience",
    "not found",
    "invalid experience",
    "experience is disabled",
    "experience is suspended",
    "unknown error",
    "experience data quota exceeded",
    "key-value store is disabled",
    "key-value store communication failed",
    "key doesn't exist",
    "retry update",
    "experience content rating too high",
    "not allowed to run in current location",
    "experience permissions request timed out",
];

/// Second Life's description of an `XP_ERROR_*` code.
fn get_experience_error_message(code: i32) -> Str {
    let message = usize::try_from(code).ok().and_then(|code| MESSAGES.get(code).copied());
    message.unwrap_or("unknown error id").into()
}

bindings! {
    llGetExperienceErrorMessage => get_experience_error_message,
}
