list log;
note(string what) { if (llListFindList(log, [what]) < 0) log += what; }
default
{
    state_entry()
    {
        llOwnerSay("permissions " + (string)llGetPermissions());
        llRequestPermissions(llGetOwner(), PERMISSION_TAKE_CONTROLS);
    }
    run_time_permissions(integer mask)
    {
        llTakeControls(CONTROL_FWD, TRUE, FALSE);
        llSetTimerEvent(2);
        llTarget(llGetPos() + <1, 0, 0>, 0.5);
        llSensorRepeat("", NULL_KEY, AGENT, 10, PI, 0.5);
        llMessageLinked(LINK_THIS, 0, "", "");
        state second;
    }
    state_exit() { llListen(0, "", NULL_KEY, ""); }
    control(key id, integer held, integer change) { note("control"); }
    not_at_target() { if (!llGetPermissions()) note("not_at_target"); }
    timer() { note("timer"); }
}
state second
{
    control(key id, integer held, integer change) { note("control"); llSetRegionPos(<129, 128, 25>); }
    at_target(integer handle, vector goal, vector here) { note("at_target"); }
    timer() { note("timer"); }
    sensor(integer count) { note("sensor"); }
    listen(integer channel, string name, key id, string text) { note("listen"); }
    link_message(integer sender, integer number, string text, key id) { note("link_message"); }
    touch_start(integer count) { llResetScript(); }
}
