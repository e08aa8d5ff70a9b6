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
        integer allowed = PARCEL_FLAG_ALLOW_SCRIPTS | PARCEL_FLAG_ALLOW_CREATE_OBJECTS;
        llSetParcelMusicURL("http://example.org/radio");
        is([llGetParcelFlags(llGetPos()) & allowed, llGetParcelMusicURL()], [allowed, "http://example.org/radio"]);
        llOwnerSay("done");
    }
    link_message(integer sender, integer hours, string text, key visitor)
    {
        llAddToLandBanList(visitor, hours);
        if (text == "remove") llRemoveFromLandBanList(visitor);
        if (text == "reset") llResetLandBanList();
    }
}
