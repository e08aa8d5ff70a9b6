//! The URLs that scripts ask for, and their answers to the requests that come to them.

use super::effects::set_effect;
use super::prelude::*;
use crate::systems::web;

fn set_content_type(call: &mut Call<'_>, request: Key, kind: i32) {
    let content_type = match kind {
        CONTENT_TYPE_XML => "application/xml",
        CONTENT_TYPE_XHTML => "application/xhtml+xml",
        CONTENT_TYPE_ATOM => "application/atom+xml",
        CONTENT_TYPE_JSON => "application/json",
        CONTENT_TYPE_LLSD => "application/llsd+xml",
        CONTENT_TYPE_FORM => "application/x-www-form-urlencoded",
        CONTENT_TYPE_RSS => "application/rss+xml",
        // HTML is served as such only to the owner's own viewer.
        _ => "text/plain",
    };
    web::set_content_type(call.region, request, content_type);
    set_effect(call, LINK_THIS, "content_type", values![kind]);
}

bindings! { call;
    llRequestURL() => web::request_url(call.region, call.script, "http", 12046),
    llRequestSecureURL() => web::request_url(call.region, call.script, "https", 12043),
    llReleaseURL(url) => web::release_url(call.region, url),
    llGetFreeURLs() => web::free_urls(call.region),
    llGetHTTPHeader(request, name) => call.region.web.header(request, name),
    llHTTPResponse(request, status, body) => web::respond(call.region, request, status, body),
    llSetContentType(request, kind) => set_content_type(call, request, kind),
}
