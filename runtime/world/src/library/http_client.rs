//! Requests that scripts make, with their options and headers.

use super::prelude::*;
use crate::model::throttle::{Admission, Rate};
use crate::model::web::Requester;
use crate::systems::web;
use crate::systems::web::HttpRequest;

/// How often one object may make a request.
const RATE: Rate = Rate { times: 25, seconds: 20.0 };
/// How much of a response's body a script gets, unless it asks for another length.
const USUAL_BODY_BYTES: usize = 2048;
const MOST_BODY_BYTES: i32 = 16_384;

const METHODS: [&str; 6] = ["GET", "POST", "PUT", "DELETE", "PATCH", "HEAD"];
const RESERVED_HEADERS: [&str; 4] = ["host", "user-agent", "accept", "content-type"];
const USER_AGENT: &str = concat!("Second-Life-LSL/", env!("CARGO_PKG_VERSION"));

/// The `HTTP_*` options that have an effect here.
struct Options<'a> {
    method: &'a str,
    body_bytes: usize,
    verbose_throttle: bool,
    user_agent: Option<&'a str>,
}

impl<'a> Options<'a> {
    fn read(mut list: &'a [ItemRef<'_>]) -> Result<Self, String> {
        let mut options = Self {
            method: "GET",
            body_bytes: USUAL_BODY_BYTES,
            verbose_throttle: true,
            user_agent: None,
        };
        let mut number = 0;
        while let [code, rest @ ..] = list {
            number += 1;
            let (code, text, count) = (i32::from_value(code), item::<&str>(rest, 0), item(rest, 0));
            match code.unwrap_or(-1) {
                HTTP_METHOD if METHODS.contains(&text) => options.method = text,
                HTTP_METHOD => Err(format!("HTTP method {text} is unsupported"))?,
                HTTP_BODY_MAXLENGTH if (1..=MOST_BODY_BYTES).contains(&count) => {
                    options.body_bytes = count as usize;
                }
                HTTP_BODY_MAXLENGTH => Err("HTTP_BODY_MAXLENGTH value is invalid")?,
                HTTP_VERBOSE_THROTTLE => options.verbose_throttle = count != 0,
                HTTP_USER_AGENT if text.is_empty() || text.contains(' ') => {
                    Err(format!("HTTP_USER_AGENT '{text}' is invalid"))?;
                }
                HTTP_USER_AGENT => options.user_agent = Some(text),
                HTTP_CUSTOM_HEADER if is_reserved(text) => {
                    Err("HTTP_CUSTOM_HEADER value is an invalid header")?;
                }
                HTTP_MIMETYPE | HTTP_VERIFY_CERT | HTTP_CUSTOM_HEADER | HTTP_PRAGMA_NO_CACHE => {}
                HTTP_ACCEPT | HTTP_EXTENDED_ERROR => {}
                _ => Err(format!("HTTP parameter key {number} is not recognized"))?,
            }
            let width = if code == Some(HTTP_CUSTOM_HEADER) { 2 } else { 1 };
            list = rest.get(width..).unwrap_or_default();
        }
        Ok(options)
    }
}

fn is_reserved(header: &str) -> bool {
    let header = header.to_ascii_lowercase();
    RESERVED_HEADERS.contains(&header.as_str()) || header.starts_with("x-secondlife-")
}

fn request(
    call: &mut Call<'_>,
    url: &str,
    options: &[ItemRef<'_>],
    body: &str,
) -> Attempt<Option<Key>> {
    let options = Options::read(options)?;
    let host = url.strip_prefix("http://").or(url.strip_prefix("https://"));
    if host.is_none_or(|host| host.is_empty() || host.contains(|character: char| character <= ' '))
    {
        return Err("URL passed to llHTTPRequest is not valid".into());
    }
    let now = call.region.now;
    match call.object().throttles.get_or_insert_default().http.attempt(RATE, now) {
        Admission::Allowed => {}
        _ if options.verbose_throttle => return Err("Too many HTTP requests too fast.".into()),
        _ => return Ok(None),
    }
    let (method, body) = (options.method, if options.method == "GET" { "" } else { body });
    call.report(HappeningKind::HttpRequest {
        method: method.into(),
        url: url.into(),
        body: body.into(),
    });
    let request = call.region.keys.fresh();
    let requester = Requester { prim: call.prim, request, body_bytes: options.body_bytes };
    let outgoing = HttpRequest { method, body, headers: headers(call, options.user_agent) };
    web::send_request(call.region, url, outgoing, requester);
    Ok(Some(request))
}

/// The headers that the simulator adds to every request.
fn headers(call: &Call<'_>, user_agent: Option<&str>) -> Vec<(String, String)> {
    let (prim, owner) = (&call.region[call.prim], &call.region[call.owner()]);
    let Vec3 { x, y, z } = call.placement().position;
    let agent = user_agent.map_or(USER_AGENT.into(), |more| format!("{USER_AGENT} {more}"));
    let headers = [
        ("user-agent", agent),
        ("x-secondlife-shard", "Testing".into()),
        ("x-secondlife-object-name", prim.name.to_string()),
        ("x-secondlife-object-key", prim.key.to_string()),
        ("x-secondlife-owner-name", owner.visitor.name.clone()),
        ("x-secondlife-owner-key", owner.key.to_string()),
        ("x-secondlife-region", call.region.land.address()),
        ("x-secondlife-local-position", format!("({x:.6}, {y:.6}, {z:.6})")),
    ];
    headers.map(|(name, value)| (name.into(), value)).into()
}

bindings! { call;
    llHTTPRequest(url, options: ListRef, body) => request(call, url, &options, body),
}
