// Touch it to dance, and again to stop. Say "wave" to wave as you dance.
integer dancing;

default
{
    touch_end(integer count)
    {
        if (dancing)
        {
            if (llDetectedKey(0) != llGetPermissionsKey()) return;
            llStopAnimation("groove");
            llResetScript();
        }
        llRequestPermissions(llDetectedKey(0), PERMISSION_TRIGGER_ANIMATION);
    }

    run_time_permissions(integer granted)
    {
        if (!granted) return;
        dancing = TRUE;
        llStartAnimation("groove");
        llListen(0, "", llGetPermissionsKey(), "wave");
    }

    listen(integer channel, string name, key id, string text)
    {
        llStartAnimation("wave");
    }
}
