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
        llSetKeyframedMotion([<0, 0, 1>, ZERO_ROTATION, 0.05], []);
        llSetKeyframedMotion([<0, 0, 1>, ZERO_ROTATION], []);
        llSetKeyframedMotion([<0, 0, 2>, ZERO_ROTATION, 2, <1, 0, 0>, <0, 0, 1, 1>, 1.0], []);
        llSleep(1);
        is([llGetPos(), llRound(llVecMag(llGetVel()) * 100)], [<128, 128, 26>, 100]);
        llSetPos(ZERO_VECTOR);
    }
    moving_start() { llOwnerSay("moving_start"); }
    moving_end() { llOwnerSay("moving_end at " + (string)llRound(llGetTime())); }
    link_message(integer sender, integer number, string text, key id)
    {
        if (text == "pause") llSetKeyframedMotion([], [KFM_COMMAND, KFM_CMD_PAUSE]);
        else if (text == "play") llSetKeyframedMotion([], [KFM_COMMAND, KFM_CMD_PLAY]);
        else llSetKeyframedMotion([<0, 0, 1>, 1], [KFM_DATA, KFM_TRANSLATION, KFM_MODE, KFM_PING_PONG]);
    }
}
