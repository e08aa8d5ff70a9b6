// It has asked itself something over HTTP, and has not answered yet.
key request;
default {
    state_entry() { llRequestURL(); llListen(1, "", "", "answer"); }
    http_request(key id, string method, string body) {
        if (method == URL_REQUEST_GRANTED) llHTTPRequest(body, [HTTP_BODY_MAXLENGTH, 4], "");
        request = id;
    }
    listen(integer channel, string name, key id, string text) { llHTTPResponse(request, 201, "answered"); }
    http_response(key id, integer status, list details, string body) { llSay(0, (string)status + " " + body); }
}
