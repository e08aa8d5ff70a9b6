//! The URLs that scripts ask for, and their answers to the requests that come to them.

use super::effects::set_effect;
use super::prelude::*;
use crate::systems::web;

bindings! { call;
    llRequestURL() => web::request_url(call.region, call.script, "http", 12046),
    llRequestSecureURL() => web::request_url(call.region, call.script, "https", 12043),
    llReleaseURL(url) => web::release_url(call.region, url),
    llGetFreeURLs() => web::free_urls(call.region),
    llGetHTTPHeader(request, name) => call.region.web.header(request, name),
    llHTTPResponse(request, status, body) => web::respond(call.region, request, status, body),
    llSetContentType(_: Key, kind: i32) =>
        set_effect(call, LINK_THIS, "content_type", values![kind]),
}
