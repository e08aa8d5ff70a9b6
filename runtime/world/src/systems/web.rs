//! HTTP. Nothing leaves the process and no port is opened: a request is answered by a script that
//! holds the URL, or else by a fixture.

use lslvm_compiler::builtins::Event;
use lslvm_compiler::builtins::constants::HTTP_BODY_TRUNCATED;

use super::events;
use crate::model::agenda::Task;
use crate::model::event::RaisedEvent;
use crate::model::fuel::Work;
use crate::model::happening::HappeningKind;
use crate::model::ids::{PrimId, ScriptId};
use crate::model::key::Key;
use crate::model::land::HOSTNAME;
use crate::model::refusal::Refusal;
use crate::model::region::RegionState;
use crate::model::time::WorldTime;
use crate::model::values::{cut, values};
use crate::model::web::{HttpFixture, Requester, Unanswered, Url};

const MAX_URLS: usize = 15_000;
/// The most bytes of a request's body that a script is given.
const BODY_BYTES: usize = 2048;
/// How long a script has to answer a request.
const TIME_TO_ANSWER: WorldTime = WorldTime::frames(25 * 45);
/// How long the simulator waits for a server.
const TIME_TO_WAIT: WorldTime = WorldTime::frames(60 * 45);
/// How long an answer takes to reach the script that asked.
const ROUND_TRIP: WorldTime = WorldTime::frames(5);

/// The `application/*` types that count as text.
const TEXT_APPLICATIONS: [&str; 9] = [
    "atom+xml",
    "javascript",
    "json",
    "llsd+xml",
    "rss+xml",
    "x-javascript",
    "x-www-form-urlencoded",
    "xhtml+xml",
    "xml",
];

/// What an answer is, unless its server says otherwise.
const PLAIN_TEXT: &str = "text/plain";
/// The status and the body that replace an answer of a type that the script does not take.
const UNSUPPORTED_TYPE: (i32, &str) = (415, "Unsupported or unknown Content-Type.");

/// What the grid's proxy answers for a host that it cannot find.
const UNKNOWN_HOST_PAGE: &str = "<HTML>\n<HEAD>\n<TITLE>Unknown Host</TITLE>\n</HEAD>\n\n\
    <BODY BGCOLOR=\"white\" FGCOLOR=\"black\">\n<H1>Unknown Host</H1>\n<HR>\n\n\
    <FONT FACE=\"Helvetica,Arial\"><B>\n\
    Description: Unable to locate the server requested ---\n\
    the server does not have a DNS entry.  Perhaps there is a misspelling\n\
    in the server name, or the server no longer exists.  Double-check the\n\
    name and try again.\n</B></FONT>\n<HR>\n</BODY>\n";

/// The address that every request comes from. It is reserved for examples.
const REMOTE_IP: &str = "192.0.2.1";

pub(crate) struct HttpRequest<'a> {
    pub method: &'a str,
    pub body: &'a str,
    pub headers: Vec<(String, String)>,
}

/// Gives a script a URL if there is one left, and returns the key under which it is told so.
pub(crate) fn request_url(
    region: &mut RegionState,
    script: ScriptId,
    scheme: &str,
    port: u16,
) -> Key {
    let (request, key) = (region.keys.fresh(), region.keys.fresh());
    let mut answer = values![request, "URL_REQUEST_DENIED", ""];
    if region.web.urls.len() < MAX_URLS {
        let text = format!("{scheme}://{HOSTNAME}:{port}/cap/{key}");
        answer = values![request, "URL_REQUEST_GRANTED", text.as_str()];
        region.web.urls.insert(key, Url { script, text });
        region[script].run_state.urls.push(key);
    }
    events::answer_script(region, script, RaisedEvent::new(Event::HTTP_REQUEST, answer));
    request
}

pub(crate) fn free_urls(region: &RegionState) -> usize {
    MAX_URLS.saturating_sub(region.web.urls.len())
}

/// Releases a URL, whichever script holds it.
pub(crate) fn release_url(region: &mut RegionState, url: &str) {
    if let Some((key, _)) = split_url(url)
        && let Some(Url { script, .. }) = region.web.urls.remove(&key)
    {
        region.meter.charge(Work::Visits(region[script].run_state.urls.len()));
        region[script].run_state.urls.retain(|&other| other != key);
    }
}

pub(crate) fn release_urls(region: &mut RegionState, script: ScriptId) {
    for url in std::mem::take(&mut region[script].run_state.urls) {
        region.web.urls.remove(&url);
    }
}

/// The newest URL of the first script that has one, in the object that `prim` is in.
pub(crate) fn url_of(region: &RegionState, prim: PrimId) -> Option<Key> {
    let mut scripts = region.scripts_in(region.present_object(prim).ok()?);
    scripts.find_map(|script| region[script].run_state.urls.last().copied())
}

/// Sends a request from outside the region to an object's URL. That is the newest one of its first
/// script that has any.
pub(crate) fn request_from_outside(
    region: &mut RegionState,
    to: PrimId,
    path: &str,
    request: HttpRequest<'_>,
) -> Result<(), Refusal> {
    let url = url_of(region, to).ok_or_else(|| Refusal("the object has no URL".into()))?;
    serve(region, url, path, request, None);
    Ok(())
}

/// Sends a script's request to whatever answers the URL.
pub(crate) fn send_request(
    region: &mut RegionState,
    url: &str,
    request: HttpRequest<'_>,
    requester: Requester,
) {
    let (status, body, delay) = match split_url(url) {
        Some((key, _)) if !region.web.urls.contains_key(&key) => {
            (404, format!("cap not found: '{key}'\n"), ROUND_TRIP)
        }
        // A query needs a slash between it and the key.
        Some((_, path)) if path.starts_with('?') => (500, String::new(), ROUND_TRIP),
        Some(_) if request.method == "HEAD" => {
            let date = region.now.timestamp().strftime("%a, %d %b %Y %T GMT");
            (400, format!("HTTP/1.1 400 Bad Request\nDate: {date}\n"), ROUND_TRIP)
        }
        Some((key, path)) => return serve(region, key, path, request, Some(requester)),
        None => match region.web.fixture_for(url) {
            Some(fixture) => answer_of(fixture, &request.headers),
            None => (502, UNKNOWN_HOST_PAGE.into(), ROUND_TRIP),
        },
    };
    deliver_response(region, requester, status, &body, delay);
}

/// The status, the body and the delay that a script gets from a fixture.
fn answer_of(fixture: &HttpFixture, headers: &[(String, String)]) -> (i32, String, WorldTime) {
    let delay = fixture.delay.unwrap_or(ROUND_TRIP).max(WorldTime::FRAME);
    if delay > TIME_TO_WAIT {
        (499, String::new(), TIME_TO_WAIT)
    } else if !is_accepted(fixture.content_type.as_deref().unwrap_or(PLAIN_TEXT), headers) {
        let (status, body) = UNSUPPORTED_TYPE;
        (status, body.into(), delay)
    } else {
        (fixture.status, fixture.body.clone(), delay)
    }
}

/// A MIME type in small letters, without its parameters.
pub(crate) fn bare_type(content_type: &str) -> String {
    content_type.split(';').next().unwrap_or_default().trim().to_lowercase()
}

/// Whether a request with these headers takes an answer of this type. One that names no types
/// takes any text.
fn is_accepted(content_type: &str, headers: &[(String, String)]) -> bool {
    let given = bare_type(content_type);
    let mut wanted = headers.iter().filter(|(name, _)| name == "accept").peekable();
    let is_met = |wanted: &str| wanted == given || wanted == "text/*" && given.starts_with("text/");
    is_text(&given) && (wanted.peek().is_none() || wanted.any(|(_, wanted)| is_met(wanted)))
}

/// Whether the simulator hands a body of this [bare type](bare_type) to a script.
pub(crate) fn is_text(name: &str) -> bool {
    let application = name.strip_prefix("application/");
    name.starts_with("text/") || application.is_some_and(|it| TEXT_APPLICATIONS.contains(&it))
}

/// Sets the MIME type of the answer to a request, unless that has been given already. Only a
/// script that asked can refuse a type, so none is kept for a request from outside.
pub(crate) fn set_content_type(region: &mut RegionState, request: Key, content_type: &str) {
    if let Some(Unanswered { headers, requester: Some(_), .. }) =
        region.web.unanswered.get_mut(&request)
    {
        region.meter.charge(Work::Visits(headers.len()));
        headers.retain(|(name, _)| name != "content-type");
        headers.push(("content-type".into(), content_type.into()));
    }
}

/// Answers a request, unless that has been done already.
pub(crate) fn respond(region: &mut RegionState, request: Key, status: i32, body: &str) {
    let Some(request) = region.web.unanswered.remove(&request) else { return };
    region.agenda.cancel(Some(request.time_out));
    let content_type = request.values_of("content-type").next().unwrap_or(PLAIN_TEXT);
    let is_accepted = is_accepted(content_type, &request.headers);
    match request.requester {
        Some(requester) => {
            let (status, body) = if is_accepted { (status, body) } else { UNSUPPORTED_TYPE };
            deliver_response(region, requester, status, body, ROUND_TRIP);
        }
        None if region.population.scripts.contains_key(request.server) => {
            let response = HappeningKind::HttpResponse { status, text: body.into() };
            region.report(request.server, response);
        }
        None => {}
    }
}

pub(crate) fn time_out(region: &mut RegionState, request: Key) {
    // The simulator's own answer reaches the script whatever types that has asked for.
    if let Some(unanswered) = region.web.unanswered.get_mut(&request) {
        unanswered.headers.clear();
    }
    respond(region, request, 504, "Timed out waiting for response from internal server.");
}

/// Raises `http_request` in the script that holds a URL, and starts waiting for its answer.
fn serve(
    region: &mut RegionState,
    url: Key,
    path: &str,
    request: HttpRequest<'_>,
    requester: Option<Requester>,
) {
    let HttpRequest { method, body, mut headers } = request;
    let Url { script, ref text } = region.web.urls[&url];
    let (path, query) = path.split_once('?').unwrap_or((path, ""));
    // A request from outside may bring its own, which come first and so win.
    let added = [
        ("x-script-url", text.clone()),
        ("x-path-info", path.into()),
        ("x-query-string", query.into()),
        ("x-remote-ip", REMOTE_IP.into()),
    ];
    headers.extend(added.map(|(name, value)| (name.into(), value)));
    let id = region.keys.fresh();
    let time_out = region.agenda.book(region.now.after(TIME_TO_ANSWER), Task::TimeOut(id));
    region.web.unanswered.insert(id, Unanswered { server: script, requester, headers, time_out });
    let arguments = values![id, method, cut(body, BODY_BYTES)];
    events::raise(region, script, &RaisedEvent::new(Event::HTTP_REQUEST, arguments));
}

/// Raises `http_response` in every script of the prim that asked.
pub(crate) fn deliver_response(
    region: &mut RegionState,
    requester: Requester,
    status: i32,
    body: &str,
    delay: WorldTime,
) {
    let kept = cut(body, requester.body_bytes);
    let cut_at = (kept.len() < body.len()).then(|| values![HTTP_BODY_TRUNCATED, kept.len()]);
    let arguments = values![requester.request, status, cut_at.unwrap_or_default(), kept];
    let response = RaisedEvent::new(Event::HTTP_RESPONSE, arguments);
    events::answer_prim(region, requester.prim, response, delay);
}

/// The key in one of the region's URLs, and what follows it.
fn split_url(url: &str) -> Option<(Key, &str)> {
    let rest = url.split_once("://")?.1.strip_prefix(HOSTNAME)?.split_once("/cap/")?.1;
    let (key, path) = rest.split_at_checked(uuid::fmt::Hyphenated::LENGTH)?;
    Some((Key::parse(key), path))
}
