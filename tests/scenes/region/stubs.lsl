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
        is([llFrand(10), llGetUnixTime(), llGetCreator()], [0.25, 1234, llGetOwner()]);
        is(llCastRay(ZERO_VECTOR, ZERO_VECTOR, []), [NULL_KEY, <1, 2, 3>, 1]);
        llOwnerSay("silenced");
        llSetText("done", ZERO_VECTOR, 1);
    }
}
