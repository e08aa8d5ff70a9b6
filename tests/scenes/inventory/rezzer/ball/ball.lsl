is(list got, list wanted)
{
    if (llList2CSV(got) == llList2CSV(wanted)) return;
    llOwnerSay("got " + llList2CSV(got));
    llOwnerSay((string)(1 / 0));
}

default { state_entry() { state armed; } }
state armed
{
    on_rez(integer parameter)
    {
        is([llGetStartParameter()], [parameter]);
        llOwnerSay("on_rez " + (string)parameter + " '" + llGetStartString() + "' at " + (string)llGetPos());
    }
    touch_start(integer count) { llDie(); is(["alive"], []); }
}
