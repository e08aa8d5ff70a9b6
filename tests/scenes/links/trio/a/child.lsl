is(list got, list wanted)
{
    if (llList2CSV(got) == llList2CSV(wanted)) return;
    llOwnerSay("got " + llList2CSV(got));
    llOwnerSay((string)(1 / 0));
}

list got;
default
{
    state_entry()
    {
        is([llGetLinkNumber(), llGetObjectName(), llGetLocalPos()], [2, "a", <1, 0, 0>]);
        is([llGetPos(), llGetRootPosition()], [<128, 129, 25>, <128, 128, 25>]);
        is([llGetLocalRot(), llGetRootRotation()], [ZERO_ROTATION, llGetRot()]);
        llPassCollisions(PASS_ALWAYS);
    }
    link_message(integer sender, integer number, string text, key id)
    {
        is([sender, id], [1, "not a key"]);
        got += text;
    }
    touch_end(integer count) { llOwnerSay("child touched"); llSleep(0.5); llPassTouches(PASS_ALWAYS); }
    collision_start(integer count) {}
}
