// The key that each request returned, followed by a name for it.
list asked;

note(key request, string name) { asked += [request, name]; }

answer(key request, string text)
{
    integer index = llListFindList(asked, [request]);
    if (~index) llOwnerSay(llList2String(asked, index + 1) + ": " + text);
}

default
{
    link_message(integer sender, integer number, string name, key id)
    {
        if (name == "line") note(llGetNotecardLine("card", 0), name);
        if (name == "lines") note(llGetNumberOfNotecardLines("card"), name);
        if (name == "name") note(llRequestAgentData(id, DATA_NAME), name);
        if (name == "username") note(llRequestUsername(id), name);
        if (name == "display name") note(llRequestDisplayName(id), name);
        if (name == "key") note(llRequestUserKey("bob.visitor"), name);
        if (name == "region") note(llRequestSimulatorData(llGetRegionName(), DATA_SIM_STATUS), name);
        if (name == "page") note(llHTTPRequest("https://example.org/", [], ""), name);
        if (name == "url") note(llRequestURL(), name);
        if (name == "secure url") note(llRequestSecureURL(), name);
        if (name == "payment") note(llTransferLindenDollars(id, 1), name);
        if (name == "ball") note(llRezObjectWithParams("Ball", []), name);
    }
    dataserver(key request, string data) { answer(request, data); }
    http_response(key request, integer status, list metadata, string body) { answer(request, body); }
    http_request(key request, string method, string url)
    {
        answer(request, llReplaceSubString(url, "//" + llGetSimulatorHostname() + ":", "//HOST:", 1));
    }
    transaction_result(key request, integer success, string data) { answer(request, data); }
    object_rez(key child) { answer(child, llKey2Name(child)); }
}
