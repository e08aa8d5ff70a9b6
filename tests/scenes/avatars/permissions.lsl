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
        llTakeControls(CONTROL_FWD, TRUE, FALSE);
        llStartAnimation("dance1");
        llSetCameraParams([]);
    }
    link_message(integer sender, integer mask, string text, key avatar) { llRequestPermissions(avatar, mask); }
    run_time_permissions(integer mask)
    {
        llOwnerSay((string)mask + " from " + llKey2Name(llGetPermissionsKey()));
        if (mask) llTakeControls(CONTROL_FWD | CONTROL_UP, TRUE, FALSE);
    }
    control(key avatar, integer held, integer change)
    {
        llOwnerSay("held " + (string)held + ", changed " + (string)change);
        if (held) return;
        llReleaseControls();
        is([llGetPermissions()], [0]);
    }
}
