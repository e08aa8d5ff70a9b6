is(list got, list wanted)
{
    if (llList2CSV(got) == llList2CSV(wanted)) return;
    llOwnerSay("got " + llList2CSV(got));
    llOwnerSay((string)(1 / 0));
}

integer messages;
integer ticks;
default
{
    state_entry()
    {
        integer sent;
        while (++sent <= 100) llMessageLinked(LINK_THIS, sent, "", "");
        llSetTimerEvent(1);
        llSleep(1.5);
    }
    link_message(integer sender, integer number, string text, key id)
    {
        is([number], [++messages]);
        llSetTimerEvent(1000);
    }
    timer() { ++ticks; }
}
