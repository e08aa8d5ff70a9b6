// Plays a clip that has one frame a second. What lies between its frames is interpolated.
default
{
    attach(key wearer)
    {
        if (wearer) llRequestPermissions(wearer, PERMISSION_TRIGGER_ANIMATION);
    }

    run_time_permissions(integer granted)
    {
        llStartAnimation("raise");
    }
}
