is(list got, list wanted)
{
    if (llList2CSV(got) == llList2CSV(wanted)) return;
    llOwnerSay("got " + llList2CSV(got));
    llOwnerSay((string)(1 / 0));
}

integer handle;

default
{
    state_entry()
    {
        llSitTarget(<1, 2, 3>, ZERO_ROTATION);
        handle = llListen(5, "", NULL_KEY, "");
    }
    link_message(integer sender, integer number, string text, key avatar)
    {
        if (text == "measure")
        {
            vector size = llGetAgentSize(avatar);
            is([size.x, size.y, size.z >= 1.1 && size.z <= 2.45], [0.45, 0.6, TRUE]);
            llOwnerSay("measured");
        }
        if (text == "listen") llListenControl(handle, number);
        if (text == "ask") llTextBox(avatar, "Your name?", 5);
        if (text == "link") llLoadURL(avatar, "Read this", "https://example.org/");
        if (text == "attach") llRequestPermissions(avatar, PERMISSION_ATTACH);
    }
    listen(integer channel, string name, key id, string text) { llOwnerSay("heard " + text); }
    run_time_permissions(integer mask) { llAttachToAvatarTemp(ATTACH_HEAD); }
    attach(key wearer)
    {
        if (wearer) llOwnerSay("worn " + llList2CSV(llGetObjectDetails(llGetKey(), [OBJECT_ATTACHED_POINT, OBJECT_TEMP_ATTACHED])));
    }
}
