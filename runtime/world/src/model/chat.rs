//! A script's open listens, and the index of who listens on which channel.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::border::portable;
use super::ids::ScriptId;
use super::key::Key;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Listen {
    pub handle: i32,
    pub filter: ListenFilter,
    pub active: bool,
}

portable!(Listen { handle, filter, active });

/// What a listen hears. An empty name or text, or a null key, matches anything.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct ListenFilter {
    pub channel: i32,
    pub name: Box<str>,
    pub key: Key,
    pub text: Box<str>,
}

portable!(ListenFilter { channel, name, key, text });

impl Listen {
    pub fn hears(&self, channel: i32, name: &str, key: Key, text: &str) -> bool {
        let filter = &self.filter;
        self.active
            && filter.channel == channel
            && (filter.name.is_empty() || *filter.name == *name)
            && (filter.key.is_null() || filter.key == key)
            && (filter.text.is_empty() || *filter.text == *text)
    }
}

/// The scripts that have a listen open, by channel. It is rebuilt from the scripts, and not saved.
#[derive(Default)]
pub(crate) struct Listeners(FxHashMap<i32, BTreeSet<ScriptId>>);

impl Listeners {
    /// Gives `None` if nobody listens on the channel.
    pub fn on(&self, channel: i32) -> Option<&BTreeSet<ScriptId>> {
        self.0.get(&channel)
    }

    pub fn add(&mut self, channel: i32, script: ScriptId) {
        self.0.entry(channel).or_default().insert(script);
    }

    pub fn remove(&mut self, channel: i32, script: ScriptId) {
        if let Some(scripts) = self.0.get_mut(&channel)
            && scripts.remove(&script)
            && scripts.is_empty()
        {
            self.0.remove(&channel);
        }
    }
}
