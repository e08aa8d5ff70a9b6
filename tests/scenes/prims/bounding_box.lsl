is(list got, list wanted)
{
    if (llList2CSV(got) == llList2CSV(wanted)) return;
    llOwnerSay("got " + llList2CSV(got));
    llOwnerSay((string)(1 / 0));
}

float half_length()
{
    vector corner = llList2Vector(llGetBoundingBox(llGetKey()), 1);
    return corner.x;
}

// Resizes the prim, and counts the frames until its box has followed.
integer lag(float length)
{
    llSetScale(<length, 1, 1>);
    integer frames;
    for (; half_length() != length / 2; ++frames) llSleep(0.01);
    return frames;
}

default
{
    state_entry()
    {
        // The rez counts as the first time that the box caught up.
        llSleep(0.6);
        lag(2);
        is([llRound(llGetTime() * 10)], [10]);
        llSleep(0.6);
        is([lag(1)], [18]);
        llSleep(1.2);
        is([lag(2)], [1]);

        llSetScale(<3, 1, 1>);
        llSetScale(<0.02, 1, 1>);
        is([half_length()], [1.0]);
        llSleep(1);
        is([half_length()], [0.025]);
        llOwnerSay("done");
    }
}
