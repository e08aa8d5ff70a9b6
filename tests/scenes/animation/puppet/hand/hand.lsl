is(list got, list wanted)
{
    if (llList2CSV(got) == llList2CSV(wanted)) return;
    llOwnerSay("got " + llList2CSV(got));
    llOwnerSay((string)(1 / 0));
}

default
{
    touch_start(integer count)
    {
        // The skeleton is the object's, but each prim has its own list.
        is(llGetObjectAnimationNames(), []);
        llOwnerSay("none here");
        llPassTouches(PASS_NEVER);
    }
}
