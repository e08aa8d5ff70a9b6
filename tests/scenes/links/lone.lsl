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
        is([llGetLinkNumber(), llGetLinkKey(0), llGetLinkKey(1)], [0, llGetKey(), NULL_KEY]);
        is(llGetLinkPrimitiveParams(LINK_ROOT, [PRIM_NAME]), []);
        llMessageLinked(LINK_ROOT, 0, "", "");
        llOwnerSay("done");
    }
    link_message(integer sender, integer number, string text, key id) { is(["a message"], []); }
    changed(integer bits)
    {
        is([bits, llGetLinkNumber(), llGetNumberOfPrims(), llGetObjectPrimCount(llGetKey())], [CHANGED_LINK, 1, 2, 1]);
        is([llGetLinkKey(0), llGetLinkName(2), llAvatarOnSitTarget()], [NULL_KEY, "Ann Tester", NULL_KEY]);
        llOwnerSay("seated");
    }
}
