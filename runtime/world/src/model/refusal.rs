//! The error of an action that a visitor, a scene or a host program asks for.

/// Why the action cannot be done, in words for the user.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Refusal(pub String);
