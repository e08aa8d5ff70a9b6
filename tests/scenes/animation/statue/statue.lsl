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
        llStartObjectAnimation("walk");
        is(llGetObjectAnimationNames(), []);
        llOwnerSay("done");
    }
}
