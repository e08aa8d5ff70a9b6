//! The experience's store of names and values, which all the regions of a world share.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use lslvm_compiler::builtins::constants::*;
use lslvm_vm::stored::require;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::validation::Verdict;

/// The bytes that all the names and values may take.
pub(crate) const QUOTA: usize = 128 << 20;
pub(crate) const VALUE_BYTES: usize = 4095;
const NAME_BYTES: usize = 1011;

/// Short pairs cost the process far more than they count against the quota, so they have a limit too.
const MAX_PAIRS: usize = 250_000;

/// A handle on a store. Its clones name the same one.
#[derive(Clone, Default)]
pub(crate) struct SharedStore(Arc<Mutex<Store>>);

impl SharedStore {
    pub fn open(&self) -> MutexGuard<'_, Store> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn is_empty(&self) -> bool {
        self.open().pairs.is_empty()
    }
}

impl Serialize for SharedStore {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.open().pairs.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for SharedStore {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let pairs = BTreeMap::<String, String>::deserialize(deserializer)?;
        let used = pairs.iter().map(|(name, value)| name.len() + value.len()).sum();
        Ok(Self(Arc::new(Mutex::new(Store { pairs, used }))))
    }
}

/// Each error is one of `XP_ERROR_*`.
#[derive(Default)]
pub(crate) struct Store {
    pairs: BTreeMap<String, String>,
    /// The bytes of all the names and values.
    used: usize,
}

impl Store {
    pub fn used_bytes(&self) -> usize {
        self.used
    }

    /// All the names, in order.
    pub fn names(&self) -> impl ExactSizeIterator<Item = &String> {
        self.pairs.keys()
    }

    pub fn read(&self, name: &str) -> Result<&str, i32> {
        require_fit(name, "")?;
        self.pairs.get(name).map(String::as_str).ok_or(XP_ERROR_KEY_NOT_FOUND)
    }

    pub fn write(&mut self, name: &str, value: &str) -> Result<(), i32> {
        require_fit(name, value)?;
        let old = self.pairs.get(name).map(|old| name.len() + old.len());
        let used = self.used - old.unwrap_or(0) + name.len() + value.len();
        if used > QUOTA || old.is_none() && self.pairs.len() >= MAX_PAIRS {
            return Err(XP_ERROR_QUOTA_EXCEEDED);
        }
        self.used = used;
        self.pairs.insert(name.into(), value.into());
        Ok(())
    }

    /// Returns the value that the name had.
    pub fn delete(&mut self, name: &str) -> Result<String, i32> {
        require_fit(name, "")?;
        let value = self.pairs.remove(name).ok_or(XP_ERROR_KEY_NOT_FOUND)?;
        self.used -= name.len() + value.len();
        Ok(value)
    }

    pub fn validate(&self) -> Verdict {
        let Self { pairs, used } = self;
        let all_fit = pairs.iter().all(|(name, value)| require_fit(name, value).is_ok());
        require(
            all_fit && *used <= QUOTA && pairs.len() <= MAX_PAIRS,
            "the experience's store holds too much",
        )
    }
}

fn require_fit(name: &str, value: &str) -> Result<(), i32> {
    let fits = (1..=NAME_BYTES).contains(&name.len()) && value.len() <= VALUE_BYTES;
    fits.then_some(()).ok_or(XP_ERROR_INVALID_PARAMETERS)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_store_takes_no_new_name() {
        let mut store = Store::default();
        (0..MAX_PAIRS).try_for_each(|number| store.write(&number.to_string(), "")).unwrap();
        assert_eq!(store.write("new", ""), Err(XP_ERROR_QUOTA_EXCEEDED));
        assert_eq!(store.write("7", "longer"), Ok(()));
    }

    #[test]
    fn the_quota_can_be_used_to_the_last_byte() {
        let mut store = Store { used: QUOTA - 3, ..Store::default() };
        assert_eq!(store.write("a", "bcd"), Err(XP_ERROR_QUOTA_EXCEEDED));
        assert_eq!(store.write("a", "bc"), Ok(()));
        assert_eq!(store.write("a", "de"), Ok(()));
        assert!(store.validate().is_ok());
        store.used += 1;
        assert!(store.validate().is_err());
    }
}
