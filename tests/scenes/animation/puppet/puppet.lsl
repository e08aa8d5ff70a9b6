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
        is(llGetObjectAnimationNames(), []);
        llStartObjectAnimation("raise");
        llStartObjectAnimation("WALK");
        // A built-in one is listed by its key.
        is(llListSort(llGetObjectAnimationNames(), 1, TRUE), ["6ed24bd8-91aa-4b12-ccc7-c97c857ab4e0", "raise"]);
        llStopObjectAnimation("6ed24bd8-91aa-4b12-ccc7-c97c857ab4e0");
        llStopObjectAnimation("run");
        is(llGetObjectAnimationNames(), ["raise"]);
        llStartObjectAnimation("Raise");
        llStopObjectAnimation("nope");
    }

    touch_start(integer count)
    {
        state quiet;
    }
}

state quiet
{
    state_entry()
    {
        llStopObjectAnimation("raise");
    }
}
