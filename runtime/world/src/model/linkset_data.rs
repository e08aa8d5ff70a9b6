//! The store of names and values that each object has.

use std::collections::BTreeMap;

use lslvm_compiler::builtins::constants::*;
use lslvm_vm::stored::require;
use serde::{Deserialize, Serialize};

use super::border::portable;
use super::key::digest;
use super::sparse::Sparse;
use super::validation::Verdict;

const CAPACITY: usize = 131_072;
/// The bytes that a password costs, whatever its length.
const PROTECTION_BYTES: usize = 32;
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct LinksetData {
    pairs: Sparse<BTreeMap<String, Entry>>,
    /// The bytes that the pairs cost. It is counted again on loading.
    #[serde(skip)]
    used: usize,
}

portable!(LinksetData { pairs, used });

#[derive(Clone, Serialize, Deserialize)]
struct Entry {
    value: String,
    lock: Lock,
}

portable!(Entry { value, lock });

/// The digest of a password, so that a long one takes no room. The empty password is `None`.
type Lock = Option<u64>;

fn lock(password: &str) -> Lock {
    (!password.is_empty()).then(|| digest(password.as_bytes()))
}

impl Entry {
    fn cost(&self, name: &str) -> usize {
        name.len() + self.value.len() + self.lock.map_or(0, |_| PROTECTION_BYTES)
    }
}

impl LinksetData {
    pub fn used_bytes(&self) -> usize {
        self.used
    }

    pub fn free_bytes(&self) -> usize {
        CAPACITY - self.used
    }

    /// All the names, in order.
    pub fn names(&self) -> impl ExactSizeIterator<Item = &String> {
        self.pairs.keys()
    }

    /// The value, whatever its password.
    pub fn inspect(&self, name: &str) -> Option<&str> {
        Some(&self.pairs.get(name)?.value)
    }

    pub fn read(&self, name: &str, password: &str) -> Option<&str> {
        let entry = self.pairs.get(name)?;
        (entry.lock == lock(password)).then_some(&entry.value)
    }

    /// Sets a pair, or deletes it if the value is empty. Returns a `LINKSETDATA_*` code.
    pub fn write(&mut self, name: &str, value: &str, password: &str) -> i32 {
        self.write_entry(name, Entry { value: value.into(), lock: lock(password) })
    }

    /// Deletes the pairs of these names, which must all be there, unless another password protects
    /// them. Returns the names that were deleted, and how many were protected.
    pub fn delete_all(&mut self, mut names: Vec<String>, password: &str) -> (Vec<String>, usize) {
        let offered = lock(password);
        let found = names.len();
        names.retain(|name| {
            let lock = self.pairs[name].lock.and(offered);
            self.write_entry(name, Entry { value: String::new(), lock }) == LINKSETDATA_OK
        });
        let protected = found - names.len();
        (names, protected)
    }

    /// Adds as many of `other`'s pairs as are new and fit.
    pub fn absorb(&mut self, mut other: Self) {
        for (name, entry) in std::mem::take(&mut *other.pairs) {
            if !self.pairs.contains_key(&name) {
                self.write_entry(&name, entry);
            }
        }
    }

    /// Counts the bytes in use, which are not saved, and checks that they fit.
    pub fn validate(&mut self) -> Verdict {
        let Self { pairs, used } = self;
        *used = pairs.iter().map(|(name, entry)| entry.cost(name)).sum();
        require(*used <= CAPACITY, "an object holds too much data")
    }

    /// Gives a `LINKSETDATA_*` code. An empty value deletes.
    fn write_entry(&mut self, name: &str, new: Entry) -> i32 {
        let old = self.pairs.get(name);
        let used_by_others = self.used - old.map_or(0, |old| old.cost(name));
        match old {
            _ if name.is_empty() => return LINKSETDATA_ENOKEY,
            Some(old) if old.lock != new.lock => return LINKSETDATA_EPROTECTED,
            Some(old) if old.value == new.value => return LINKSETDATA_NOUPDATE,
            None if new.value.is_empty() => return LINKSETDATA_NOTFOUND,
            Some(_) if new.value.is_empty() => {
                self.used = used_by_others;
                self.pairs.remove(name);
            }
            _ if used_by_others + new.cost(name) > CAPACITY => return LINKSETDATA_EMEMORY,
            _ => {
                self.used = used_by_others + new.cost(name);
                self.pairs.insert(name.into(), new);
            }
        }
        LINKSETDATA_OK
    }
}
