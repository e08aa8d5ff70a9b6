//! Requests that scripts make, and the headers that the simulator adds to them.

mod options;
mod problem;

use std::net::Ipv4Addr;

use options::Options;
use problem::Problem;

use super::prelude::*;
use crate::model::throttle::{Admission, Rate};
use crate::model::web::{Requester, Web};
use crate::systems::web;
use crate::systems::web::HttpRequest;

/// How often one object may make a request.
const RATE: Rate = Rate { times: 25, seconds: 20.0 };
const USER_AGENT: &str =
    concat!("Second-Life-LSL/", env!("CARGO_PKG_VERSION"), " (https://secondlife.com)");

fn request(call: &mut Call<'_>, url: &str, list: &[ItemRef<'_>], body: &str) -> Option<Key> {
    let mut options = Options::default();
    let checked = options.read(list).and_then(|()| check_url(&call.region.web, url));
    if let Err(problem) = checked {
        call.complain(problem.complaint.as_str());
        return answer_refusal(call, &options, &problem);
    }
    let now = call.region.now;
    let throttle = &mut call.object().throttles.get_or_insert_default().http;
    if throttle.attempt_until_calm(RATE, now) != Admission::Allowed {
        let problem = Problem::throttled();
        if options.verbose_throttle {
            call.complain(problem.complaint.as_str());
        }
        return answer_refusal(call, &options, &problem);
    }
    let (method, body) = (options.method, if options.method == "GET" { "" } else { body });
    call.report(HappeningKind::HttpRequest {
        method: method.into(),
        url: url.into(),
        body: body.into(),
    });
    let request = call.region.keys.fresh();
    let requester = Requester { prim: call.prim, request, body_bytes: options.body_bytes };
    let outgoing = HttpRequest { method, body, headers: headers(call, options) };
    web::send_request(call.region, url, outgoing, requester);
    Some(request)
}

/// The simulator sends nothing to its own address. A fixture may stand for one all the same.
fn check_url(web: &Web, url: &str) -> Result<(), Problem> {
    let rest = url.strip_prefix("http://").or(url.strip_prefix("https://")).unwrap_or_default();
    let host = rest.split(['/', ':', '?', '#']).next().unwrap_or_default();
    let is_loopback = host.parse().is_ok_and(|address: Ipv4Addr| address.is_loopback());
    let has_space = rest.bytes().any(|byte| byte <= b' ');
    if host.is_empty() || has_space || is_loopback && web.fixture_for(url).is_none() {
        return Err(Problem::url());
    }
    Ok(())
}

/// Under `HTTP_EXTENDED_ERROR` a request that is not sent still has a key, and an answer.
fn answer_refusal(call: &mut Call<'_>, options: &Options<'_>, problem: &Problem) -> Option<Key> {
    options.extended_error.then(|| {
        let (request, body) = (call.region.keys.fresh(), problem.to_json());
        call.charge(Work::Complaint);
        call.charge(Work::Output(body.len()));
        let requester = Requester { prim: call.prim, request, body_bytes: options.body_bytes };
        web::deliver_response(call.region, requester, problem.status, &body, WorldTime::FRAME);
        request
    })
}

fn headers(call: &Call<'_>, options: Options<'_>) -> Vec<(String, String)> {
    let (prim, owner) = (&call.region[call.prim], &call.region[call.owner()]);
    let (placement, velocity) = (call.placement(), call.region.velocity_of(Thing::Prim(call.prim)));
    let agent = options.user_agent.map_or(USER_AGENT.into(), |more| format!("{USER_AGENT} {more}"));
    let headers = [
        ("user-agent", agent),
        ("x-secondlife-shard", "Testing".into()),
        ("x-secondlife-object-name", prim.name.to_string()),
        ("x-secondlife-object-key", prim.key.to_string()),
        ("x-secondlife-owner-name", owner.visitor.name.clone()),
        ("x-secondlife-owner-key", owner.key.to_string()),
        ("x-secondlife-region", call.region.land.address()),
        ("x-secondlife-local-position", in_parentheses(&placement.position.to_array())),
        ("x-secondlife-local-rotation", in_parentheses(&placement.rotation.to_array())),
        ("x-secondlife-local-velocity", in_parentheses(&velocity.to_array())),
    ];
    let accepted = options.accepted.into_iter().map(|accepted| ("accept", accepted));
    headers.into_iter().chain(accepted).map(|(name, value)| (name.into(), value)).collect()
}

fn in_parentheses(components: &[f32]) -> String {
    let written = Vec::from_iter(components.iter().map(|component| format!("{component:.6}")));
    format!("({})", written.join(", "))
}

bindings! { call;
    llHTTPRequest(url, options: ListRef, body) => request(call, url, &options, body),
}
