is(list got, list wanted)
{
    if (llList2CSV(got) == llList2CSV(wanted)) return;
    llOwnerSay("got " + llList2CSV(got));
    llOwnerSay((string)(1 / 0));
}

default
{
    state_entry()
    {
        llListen(1, "", NULL_KEY, "");
        is([llHTTPRequest("ftp://example.org/", [], "")], [NULL_KEY]);
        llHTTPRequest("https://example.org/", [HTTP_METHOD, "get"], "");
        llHTTPRequest("https://example.org/", [HTTP_CUSTOM_HEADER, "Host", "x"], "");
        llHTTPRequest("https://example.org/api", [HTTP_CUSTOM_HEADER, "X-Probe", "x", HTTP_METHOD, "POST"], "");
        llHTTPRequest("https://example.org/api", [HTTP_BODY_MAXLENGTH, 4], "");
        llHTTPRequest("https://unknown.invalid/", [], "");
    }
    listen(integer channel, string name, key id, string url) { llHTTPRequest(url + "/x", [HTTP_METHOD, "POST"], "body"); }
    touch_start(integer count)
    {
        count = 0;
        while (llHTTPRequest("https://example.org/", [], "")) ++count;
        llOwnerSay((string)count + " accepted");
    }
    http_response(key request, integer status, list metadata, string body)
    {
        llOwnerSay((string)status + " [" + llList2CSV(metadata) + "] " + body);
    }
}
