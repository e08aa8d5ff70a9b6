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
        llSleep(1);
        is([llGetScriptState("worker"), llGetScriptState("idle")], [TRUE, FALSE]);
        llMessageLinked(LINK_THIS, 1, "queued", "");
        llSetScriptState("worker", FALSE);
        llMessageLinked(LINK_THIS, 1, "missed", "");
        llResetOtherScript("worker");
        llSleep(1);
        llSetScriptState("worker", TRUE);
        llSleep(1);
        llMessageLinked(LINK_THIS, 1, "missed", "");
        llResetOtherScript("worker");
        llSleep(1);
        llMessageLinked(LINK_THIS, 0, "", "");
        llSleep(1);
        llSetScriptState("worker", TRUE);
        is([llGetScriptState("worker")], [FALSE]);
        llResetOtherScript("worker");
        llSleep(1);
        llResetTime();
        is([llGetScriptState("Nope"), llGetAndResetTime(), llGetTime()], [FALSE, 1.0, 0.0]);
        llOwnerSay("done");
    }
}
