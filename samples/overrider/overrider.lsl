// An animation overrider. The simulator does the work, so it needs no timer. Touch it to switch.
integer on = TRUE;

apply()
{
    llResetAnimationOverride("ALL");
    if (!on) return;
    llSetAnimationOverride("Standing", "at_ease");
    llSetAnimationOverride("Walking", "high_step");
}

default
{
    attach(key wearer)
    {
        if (wearer) llRequestPermissions(wearer, PERMISSION_OVERRIDE_ANIMATIONS);
        else llResetAnimationOverride("ALL");
    }

    run_time_permissions(integer granted)
    {
        apply();
    }

    touch_end(integer count)
    {
        on = !on;
        apply();
    }
}
