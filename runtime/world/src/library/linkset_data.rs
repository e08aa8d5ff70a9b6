//! The store of names and values that each object has.

use std::collections::BTreeMap;

use regex_lite::RegexBuilder;

use super::prelude::*;

const CAPACITY: usize = 131_072;
/// What a password costs, whatever its length.
const PROTECTION_BYTES: usize = 32;
/// Bounds the time that a pattern can take.
const COMPILED_PATTERN_BYTES: usize = 1 << 16;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct LinksetData {
    pairs: crate::sparse::Sparse<BTreeMap<String, Entry>>,
    #[serde(skip)]
    used: usize,
}

#[derive(Clone, Serialize, Deserialize)]
struct Entry {
    value: String,
    lock: Lock,
}

/// A digest of a password, so that a long one takes no room; `None` for the empty one.
type Lock = Option<u64>;

fn lock(password: &str) -> Lock {
    (!password.is_empty()).then(|| crate::key::digest(password.as_bytes()))
}

impl Entry {
    fn cost(&self, name: &str) -> usize {
        name.len() + self.value.len() + self.lock.map_or(0, |_| PROTECTION_BYTES)
    }
}

impl LinksetData {
    /// Counts what it holds, and gives whether that fits.
    pub fn recount(&mut self) -> bool {
        self.used = self.pairs.iter().map(|(name, entry)| entry.cost(name)).sum();
        self.used <= CAPACITY
    }

    /// Adds as many of `other`'s pairs as are new and fit.
    pub fn absorb(&mut self, mut other: Self) {
        for (name, entry) in std::mem::take(&mut *other.pairs) {
            if !self.pairs.contains_key(&name) {
                self.write(&name, entry);
            }
        }
    }

    /// Gives a `LINKSETDATA_*` code. An empty value deletes.
    fn write(&mut self, name: &str, new: Entry) -> i32 {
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

    /// A pattern that is empty, or is no regular expression, finds nothing.
    fn find(&self, pattern: &str) -> impl Iterator<Item = &String> + use<'_> {
        let regex = RegexBuilder::new(pattern).size_limit(COMPILED_PATTERN_BYTES).build().ok();
        let regex = regex.filter(|_| !pattern.is_empty());
        self.pairs.keys().filter(move |name| regex.as_ref().is_some_and(|it| it.is_match(name)))
    }
}

/// For a call that goes through all of it.
fn searched<'a>(call: &'a mut Call<'_>) -> &'a mut LinksetData {
    call.pay_for_search(call.region[call.object].data.used);
    &mut call.object().data
}

fn announce(call: &mut Call<'_>, action: i32, name: &str, value: &str) {
    let raised = Raised::new(Event::LINKSET_DATA, values![action, name, value]);
    call.region.raise_in_object(call.object, &raised);
}

fn write(call: &mut Call<'_>, name: &str, value: &str, password: &str) -> i32 {
    let code = call.object().data.write(name, Entry { value: value.into(), lock: lock(password) });
    if code == LINKSETDATA_OK {
        let action = if value.is_empty() { LINKSETDATA_DELETE } else { LINKSETDATA_UPDATE };
        announce(call, action, name, if password.is_empty() { value } else { "" });
    }
    code
}

fn read(call: &mut Call<'_>, name: &str, password: &str) -> Option<String> {
    let entry = call.object().data.pairs.get(name)?;
    (entry.lock == lock(password)).then(|| entry.value.clone())
}

/// Gives how many were deleted, and how many were protected by another password.
fn delete_found(call: &mut Call<'_>, pattern: &str, password: &str) -> List {
    let (data, key) = (searched(call), lock(password));
    let mut names: Vec<_> = data.find(pattern).cloned().collect();
    let found = names.len();
    names.retain(|name| {
        let lock = data.pairs[name].lock.and(key);
        data.write(name, Entry { value: String::new(), lock }) == LINKSETDATA_OK
    });
    if !names.is_empty() {
        announce(call, LINKSETDATA_MULTIDELETE, &names.join(","), "");
    }
    values![names.len(), found - names.len()]
}

fn reset(call: &mut Call<'_>) {
    call.object().data = LinksetData::default();
    announce(call, LINKSETDATA_RESET, "", "");
}

/// A count that is not positive takes them all.
fn page<'a>(names: impl Iterator<Item = &'a String>, start: i32, count: i32) -> List {
    let count = if count > 0 { count as usize } else { usize::MAX };
    names.skip(start.max(0) as usize).take(count).cloned().map(Value::String).collect()
}

bindings! { call;
    llLinksetDataWrite(name, value) => write(call, name, value, ""),
    llLinksetDataWriteProtected(name, value, password) => write(call, name, value, password),
    llLinksetDataRead(name) => read(call, name, ""),
    llLinksetDataReadProtected(name, password) => read(call, name, password),
    llLinksetDataDelete(name) => write(call, name, "", ""),
    llLinksetDataDeleteProtected(name, password) => write(call, name, "", password),
    llLinksetDataDeleteFound(pattern, password) => delete_found(call, pattern, password),
    llLinksetDataReset() => reset(call),
    llLinksetDataAvailable() => CAPACITY - call.object().data.used,
    llLinksetDataCountKeys() => call.object().data.pairs.len(),
    llLinksetDataCountFound(pattern) => searched(call).find(pattern).count(),
    llLinksetDataListKeys(start, count) => page(searched(call).pairs.keys(), start, count),
    llLinksetDataFindKeys(pattern, start, count) => page(searched(call).find(pattern), start, count),
}
