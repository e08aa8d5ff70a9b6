//! The URLs that scripts hold, the requests that wait for them, and the canned answers that stand
//! for the outside world. None of it crosses: a script that leaves the region loses its URLs.

use std::collections::BTreeMap;

use lslvm_vm::stored::require;
use serde::{Deserialize, Serialize};

use super::ids::{PrimId, ScriptId};
use super::key::Key;
use super::pattern::Pattern;
use super::ticket::Ticket;
use super::time::WorldTime;
use super::validation::Verdict;

const SHOWN_HEADERS: [&str; 5] =
    ["user-agent", "x-path-info", "x-query-string", "x-remote-ip", "x-script-url"];

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Web {
    /// A later fixture wins over an earlier one.
    pub fixtures: Vec<HttpFixture>,
    /// By the key that each URL ends in.
    pub urls: BTreeMap<Key, Url>,
    /// By the key that the script answers to.
    pub unanswered: BTreeMap<Key, Unanswered>,
}

/// The answer that a request gets if its URL matches.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct HttpFixture {
    pub url: Pattern,
    pub status: i32,
    pub body: String,
    /// How long the server takes, if that is not the usual round trip.
    #[serde(default)]
    pub delay: Option<WorldTime>,
    /// The answer's `Content-Type`, if it is not plain text.
    #[serde(default)]
    pub content_type: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Url {
    pub script: ScriptId,
    pub text: String,
}

/// A prim that waits for the answer to `llHTTPRequest`.
#[derive(Serialize, Deserialize)]
pub(crate) struct Requester {
    pub prim: PrimId,
    pub request: Key,
    /// The most bytes of the body that it takes.
    pub body_bytes: usize,
}

/// A request that a script has been given, and has yet to answer.
#[derive(Serialize, Deserialize)]
pub(crate) struct Unanswered {
    pub server: ScriptId,
    /// `None` for a request from outside the region.
    #[serde(rename = "asker")]
    pub requester: Option<Requester>,
    /// The request's headers. Where there is a requester, `content-type` is that of the answer.
    pub headers: Vec<(String, String)>,
    pub time_out: Ticket,
}

impl Unanswered {
    /// The values of the headers that have this name.
    pub fn values_of(&self, name: &str) -> impl Iterator<Item = &str> {
        self.headers.iter().filter(move |(known, _)| known == name).map(|(_, value)| &**value)
    }
}

impl Web {
    pub fn fixture_for(&self, url: &str) -> Option<&HttpFixture> {
        self.fixtures.iter().rfind(|fixture| fixture.url.matches(url))
    }

    /// The value of one header of a request that has yet to be answered. Of a script's request,
    /// only the user agent and those that a simulator adds are shown. A host's shows them all.
    pub fn header(&self, request: Key, name: &str) -> Option<&str> {
        let request = self.unanswered.get(&request)?;
        let is_shown = request.requester.is_none()
            || SHOWN_HEADERS.contains(&name)
            || name.starts_with("x-secondlife-");
        request.values_of(name).next().filter(|_| is_shown)
    }

    /// `held` has each URL that a script believes it holds, and must agree with the region's list.
    pub fn validate(&self, mut held: Vec<(Key, ScriptId)>) -> Verdict {
        // A request may outlast both of its ends, so its ids are looked up when it is answered.
        let Self { urls, fixtures: _, unanswered: _ } = self;
        held.sort_unstable();
        let listed = urls.iter().map(|(&key, &Url { script, text: _ })| (key, script));
        require(held.into_iter().eq(listed), "a URL has no script")
    }
}
