//! A mistake in a call, which the script is told of and survives.

/// The result of a function that can complain. The script then gets the default value of its type.
pub(super) type Attempt<T = ()> = Result<T, Complaint>;

pub(super) struct Complaint {
    pub text: String,
    /// The seconds for which the script is put to sleep.
    pub penalty: f32,
    /// Whether it is spoken on the debug channel. Some go to the owner's viewer alone.
    pub is_spoken: bool,
}

impl Complaint {
    /// The complaint about a script, sound, texture or object that is not in the prim.
    pub fn missing(kind: &str, name: &str) -> Self {
        Self { text: format!("Could not find {kind} '{name}'."), penalty: 1.0, is_spoken: true }
    }

    /// A complaint that no script can hear.
    pub fn for_owner(text: impl Into<String>) -> Self {
        Self { is_spoken: false, ..Self::from(text) }
    }
}

impl<T: Into<String>> From<T> for Complaint {
    fn from(text: T) -> Self {
        Self { text: text.into(), penalty: 0.0, is_spoken: true }
    }
}
