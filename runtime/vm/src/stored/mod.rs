//! Code and running scripts as bytes. `docs/formats.md` is their manual.
//!
//! Whatever a release has written opens in every later one. Nothing that is read is trusted.

mod envelope;
mod image;
mod restore;
mod snapshot;
mod suspensions;

pub use envelope::{HEADER_BYTES, Kind, Versioned};
pub use image::{pack, read_script, unpack, write_script};
pub(crate) use suspensions::Suspensions;

/// Why stored code or state cannot be used. Each message continues "cannot load it: ".
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unloadable {
    #[error("it is not {0}")]
    Foreign(Kind),
    #[error("it is {found}, not {wanted}")]
    OtherKind { found: Kind, wanted: Kind },
    #[error("a newer lslvm wrote it: its format is version {0}, and this one reads up to {latest}", latest = envelope::VERSION)]
    Newer(u32),
    #[error("it is truncated: it ends after {0} bytes")]
    Truncated(usize),
    #[error("it is damaged: {0}")]
    Damaged(String),
    #[error("it calls `{0}`, which this host does not define")]
    Unlinked(String),
    #[error("{0}")]
    Backend(String),
}

impl Unloadable {
    pub fn damaged(cause: impl ToString) -> Self {
        Self::Damaged(cause.to_string())
    }
}

/// Refuses what is read unless a rule holds.
pub fn require(holds: bool, otherwise: &str) -> Result<(), Unloadable> {
    if holds { Ok(()) } else { Err(Unloadable::damaged(otherwise)) }
}
