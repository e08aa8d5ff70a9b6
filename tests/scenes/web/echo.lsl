// Sends requests to its own URL. The path names a header to send back, and the body a content type.
string url;

integer send(string address, list options)
{
    return llHTTPRequest(address, options, "") != NULL_KEY;
}

integer ask(string header, list options, integer type)
{
    return llHTTPRequest(url + "/" + header, [HTTP_METHOD, "POST"] + options, (string)type) != NULL_KEY;
}

query(string text) { send(url + text, []); }

integer ask_with_long_agent()
{
    string agent = "a/";
    while (llStringLength(agent) < 306) agent += "0";
    return ask("", [HTTP_USER_AGENT, agent], 0);
}

integer burst(integer count)
{
    integer sent;
    while (count--) sent += send("https://example.org/", [HTTP_VERBOSE_THROTTLE, FALSE]);
    return sent;
}

integer spaced(integer count, float seconds)
{
    integer sent;
    while (count--)
    {
        llSleep(seconds);
        sent += burst(1);
    }
    return sent;
}

release() { llReleaseURL(url); }

default
{
    state_entry() { llRequestURL(); }
    http_request(key request, string method, string body)
    {
        if (method == URL_REQUEST_GRANTED)
        {
            url = body;
            return;
        }
        string header = llDeleteSubString(llGetHTTPHeader(request, "x-path-info"), 0, 0);
        llSetContentType(request, (integer)body);
        llHTTPResponse(request, 200, "[" + llGetHTTPHeader(request, header) + "]");
    }
    http_response(key request, integer status, list metadata, string body)
    {
        llOwnerSay((string)status + " " + (string)llStringLength(body) + " " + body);
    }
}
