//! The URLs that scripts are given, and the requests that come to them. No port is opened.

use std::collections::BTreeMap;

use super::HttpFixture;
use super::land::HOSTNAME;
use super::prelude::*;

const MAX_URLS: usize = 15_000;
const BODY_BYTES: usize = 2048;
const PATIENCE: WorldTime = WorldTime::frames(25 * 45);

/// An address that is reserved for examples.
const REMOTE_IP: &str = "192.0.2.1";

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Web {
    pub fixtures: Vec<HttpFixture>,
    /// By the key that each URL ends in.
    urls: BTreeMap<Key, Url>,
    unanswered: BTreeMap<Key, Unanswered>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Url {
    script: ScriptId,
    text: String,
}

pub(super) struct Request<'a> {
    pub method: &'a str,
    pub body: &'a str,
    pub headers: Vec<(&'static str, String)>,
}

/// A prim that waits for an answer.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Asker {
    pub prim: PrimId,
    pub request: Key,
    pub body_bytes: usize,
}

#[derive(Clone, Serialize, Deserialize)]
struct Unanswered {
    server: ScriptId,
    /// `None` for a request from outside the region.
    asker: Option<Asker>,
    headers: Vec<(String, String)>,
    time_out: Ticket,
}

impl Region {
    /// Sends a request from outside to the newest URL of the object's first script that has one.
    pub fn request(
        &mut self,
        to: PrimId,
        method: &str,
        path: &str,
        body: &str,
    ) -> Result<(), Refusal> {
        let url = self.url_of(to).ok_or_else(|| Refusal("the object has no URL".into()))?;
        self.serve(url, path, Request { method, body, headers: Vec::new() }, None);
        Ok(())
    }

    pub fn has_url(&self, prim: PrimId) -> bool {
        self.url_of(prim).is_some()
    }

    /// Whether the region and the scripts agree on who has each URL.
    pub(crate) fn urls_are_sound(&self) -> bool {
        let held = self
            .scripts
            .iter()
            .flat_map(|(id, script)| script.life.urls.iter().map(move |&url| (url, id)));
        let mut held: Vec<_> = held.collect();
        held.sort_unstable();
        held.into_iter().eq(self.web.urls.iter().map(|(&key, url)| (key, url.script)))
    }

    pub(crate) fn time_out(&mut self, request: Key) {
        self.respond(request, 504, "Timed out waiting for response from internal server.");
    }

    /// Whether the URL is one of the region's. If it has been released, the answer is 404.
    pub(super) fn route(&mut self, url: &str, request: Request<'_>, asker: Asker) -> bool {
        let Some((key, path)) = split_url(url) else { return false };
        if self.web.urls.contains_key(&key) {
            self.serve(key, path, request, Some(asker));
        } else {
            self.deliver_response(asker, 404, &format!("cap not found: '{key}'"));
        }
        true
    }

    pub(super) fn release_urls(&mut self, script: ScriptId) {
        for url in std::mem::take(&mut self[script].life.urls) {
            self.web.urls.remove(&url);
        }
    }

    fn url_of(&self, prim: PrimId) -> Option<Key> {
        let mut scripts = self.scripts_in(self.present_object(prim).ok()?);
        scripts.find_map(|script| self[script].life.urls.last().copied())
    }

    fn serve(&mut self, url: Key, path: &str, request: Request<'_>, asker: Option<Asker>) {
        let Request { method, body, mut headers } = request;
        let Url { script, ref text } = self.web.urls[&url];
        let (path, query) = path.split_once('?').unwrap_or((path, ""));
        headers.extend([
            ("x-script-url", text.clone()),
            ("x-path-info", path.into()),
            ("x-query-string", query.into()),
            ("x-remote-ip", REMOTE_IP.into()),
        ]);
        let headers = headers.into_iter().map(|(name, value)| (name.into(), value)).collect();
        let id = self.keys.fresh();
        let time_out = self.agenda.book(self.now.after(PATIENCE), Task::TimeOut(id));
        self.web.unanswered.insert(id, Unanswered { server: script, asker, headers, time_out });
        let arguments = values![id, method, cut(body, BODY_BYTES)];
        self.raise(script, &Raised::new(Event::HTTP_REQUEST, arguments));
    }

    fn respond(&mut self, request: Key, status: i32, body: &str) {
        let Some(request) = self.web.unanswered.remove(&request) else { return };
        self.agenda.cancel(Some(request.time_out));
        match request.asker {
            Some(asker) => self.deliver_response(asker, status, body),
            None if self.scripts.contains_key(request.server) => {
                self.report(
                    request.server,
                    HappeningKind::HttpResponse { status, text: body.into() },
                );
            }
            None => {}
        }
    }
}

/// The key in one of the region's URLs, and what follows it.
fn split_url(url: &str) -> Option<(Key, &str)> {
    let rest = url.split_once("://")?.1.strip_prefix(HOSTNAME)?.split_once("/cap/")?.1;
    let (key, path) = rest.split_at_checked(uuid::fmt::Hyphenated::LENGTH)?;
    Some((Key::parse(key), path))
}

fn request_url(call: &mut Call<'_>, scheme: &str, port: u16) -> Key {
    let (request, key) = (call.region.keys.fresh(), call.region.keys.fresh());
    let mut answer = values![request, "URL_REQUEST_DENIED", ""];
    if call.region.web.urls.len() < MAX_URLS {
        let text = format!("{scheme}://{HOSTNAME}:{port}/cap/{key}");
        answer = values![request, "URL_REQUEST_GRANTED", text.as_str()];
        call.region.web.urls.insert(key, Url { script: call.script, text });
        call.life().urls.push(key);
    }
    let task = Task::Answer(call.script, Raised::new(Event::HTTP_REQUEST, answer));
    call.region.agenda.book(call.region.next_frame(), task);
    request
}

fn release_url(call: &mut Call<'_>, url: &str) -> Option<()> {
    let (key, _) = split_url(url)?;
    let holder = call.region.web.urls.remove(&key)?.script;
    call.region[holder].life.urls.retain(|&other| other != key);
    Some(())
}

fn header(web: &Web, request: Key, name: &str) -> Option<String> {
    let headers = &web.unanswered.get(&request)?.headers;
    Some(headers.iter().find(|(known, _)| *known == name)?.1.clone())
}

bindings! { call;
    llRequestURL() => request_url(call, "http", 12046),
    llRequestSecureURL() => request_url(call, "https", 12043),
    llReleaseURL(url) => release_url(call, url),
    llGetFreeURLs() => MAX_URLS.saturating_sub(call.region.web.urls.len()),
    llGetHTTPHeader(request, name) => header(&call.region.web, request, name),
    llHTTPResponse(request, status, body) => call.region.respond(request, status, body),
    llSetContentType(_: Key, kind: i32) => call.show(LINK_THIS, "content_type", values![kind]),
}
