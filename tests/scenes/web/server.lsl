is(list got, list wanted)
{
    if (llList2CSV(got) == llList2CSV(wanted)) return;
    llOwnerSay("got " + llList2CSV(got));
    llOwnerSay((string)(1 / 0));
}

string url;
key asked;
default
{
    state_entry()
    {
        integer free = llGetFreeURLs();
        llRequestSecureURL();
        asked = llRequestURL();
        is([llGetFreeURLs()], [free - 2]);
    }
    http_request(key request, string method, string body)
    {
        string path = llGetHTTPHeader(request, "x-path-info");
        if (method == URL_REQUEST_GRANTED)
        {
            is([llGetSubString(body, 0, 4) == "https"], [request != asked]);
            url = body;
        }
        else if (path != "/ignore")
        {
            llSetContentType(request, CONTENT_TYPE_JSON);
            llHTTPResponse(request, 418, llDumpList2String([method, path, llGetHTTPHeader(request, "x-query-string"),
                body, llGetHTTPHeader(request, "x-secondlife-object-name")], " "));
            if (method == "POST") llReleaseURL(url);
        }
    }
    touch_start(integer count) { llSay(1, url); }
}
