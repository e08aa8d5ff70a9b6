// Each round keeps the script busy past a tick, and then logs what runs and in which frame.
list log;
string round;
integer is_first;
note(string what) { log += what + "@" + (string)llRound(llGetTime() * 45); }
default
{
    link_message(integer sender, integer number, string text, key id)
    {
        if (number)
        {
            note(text);
            if (text == "fence") llMessageLinked(LINK_THIS, 1, "later", "");
            return;
        }
        log = [];
        round = text;
        is_first = TRUE;
        llSetTimerEvent(0.3);
        if (round == "elsewhere" || round == "fences")
        {
            is_first = FALSE;
            llSetColor(<1, 0, 0>, ALL_SIDES);
            if (round == "fences")
            {
                llSetTimerEvent(0);
                llMessageLinked(LINK_THIS, 1, "fence", "");
            }
            llSleep(1);
            llResetTime();
        }
    }
    timer()
    {
        if (!is_first)
        {
            llSetTimerEvent(0);
            note("timer");
            return;
        }
        is_first = FALSE;
        llSetColor(<1, 0, 0>, ALL_SIDES);
        llSleep(1);
        if (round == "replaced") llSetTimerEvent(1);
        llResetTime();
    }
    changed(integer bits) { note("changed"); }
}
