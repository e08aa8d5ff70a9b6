//! The UUIDs that name prims, avatars, assets and requests.

use std::fmt;

use rand_pcg::Pcg64Mcg;
use rand_pcg::rand_core::{Rng, SeedableRng};
use serde::{Deserialize, Serialize};
use sha1::{Digest, Sha1};
use uuid::Uuid;
use uuid::fmt::Hyphenated;

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize,
)]
#[serde(from = "u128", into = "u128")]
pub struct Key(Uuid);

impl Key {
    pub const NULL: Self = Self(Uuid::nil());

    /// Text that is no UUID reads as the null key, as it does in the simulator.
    pub fn parse(text: &str) -> Self {
        let uuid = Some(text).filter(|text| text.len() == Hyphenated::LENGTH);
        Self(uuid.and_then(|text| Uuid::try_parse(text).ok()).unwrap_or_default())
    }

    /// A key that stands for these bytes in every region and release.
    pub(crate) fn of_contents(bytes: &[u8]) -> Self {
        Self(Uuid::from_bytes(*Sha1::digest(bytes).first_chunk().expect("a digest has 20 bytes")))
    }

    pub(crate) fn is_null(self) -> bool {
        self == Self::NULL
    }
}

impl From<u128> for Key {
    fn from(bits: u128) -> Self {
        Self(Uuid::from_u128(bits))
    }
}

impl From<Key> for u128 {
    fn from(key: Key) -> Self {
        key.0.as_u128()
    }
}

impl fmt::Display for Key {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

/// Draws new keys. The same seed gives the same sequence.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct KeySource(Pcg64Mcg);

impl KeySource {
    pub fn new(seed: u64) -> Self {
        Self(Pcg64Mcg::seed_from_u64(seed))
    }

    /// Switches to another sequence, so that the keys to come differ from those of another region
    /// with the same seed.
    pub fn diverge(&mut self, bytes: &[u8]) {
        *self = Self::new(self.0.next_u64() ^ digest(bytes));
    }

    pub fn fresh(&mut self) -> Key {
        Key(Uuid::from_u64_pair(self.0.next_u64(), self.0.next_u64()))
    }
}

/// A hash that is the same in every release, so that it can be saved.
pub(crate) fn digest(bytes: &[u8]) -> u64 {
    u64::from_le_bytes(*Sha1::digest(bytes).first_chunk().expect("a digest has 20 bytes"))
}
