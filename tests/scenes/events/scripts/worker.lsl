is(list got, list wanted)
{
    if (llList2CSV(got) == llList2CSV(wanted)) return;
    llOwnerSay("got " + llList2CSV(got));
    llOwnerSay((string)(1 / 0));
}

default
{
    state_entry() { llOwnerSay(llGetScriptName() + " starts"); }
    link_message(integer sender, integer divisor, string text, key id)
    {
        is([text != "missed"], [TRUE]);
        if (1 / divisor) llOwnerSay("worker got " + text);
    }
}
