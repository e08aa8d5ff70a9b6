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
        llLinksetDataWrite("shared", "parent's");
        llCreateLink(NULL_KEY, TRUE);
        llRequestPermissions(llGetOwner(), PERMISSION_CHANGE_LINKS);
    }
    run_time_permissions(integer mask) { llCreateLink(llGetOwner(), TRUE); }
    link_message(integer sender, integer step, string text, key other)
    {
        if (step == 1) llCreateLink(other, TRUE);
        if (step == 2) llBreakLink(2);
        if (step == 3) llBreakAllLinks();
        is([llLinksetDataRead("shared"), llLinksetDataRead("b")], ["parent's", "own"]);
    }
}
