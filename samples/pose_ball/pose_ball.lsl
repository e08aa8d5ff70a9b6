// A pose ball. It plays the prim's animation, or a built-in one, and hides while it is used.
string pose = "sit_ground";
key sitter;

show(integer visible)
{
    llSetAlpha((float)visible, ALL_SIDES);
    llSetText(llList2String(["", "Meditate"], visible), <1.0, 1.0, 1.0>, 1.0);
}

default
{
    state_entry()
    {
        if (llGetInventoryNumber(INVENTORY_ANIMATION))
            pose = llGetInventoryName(INVENTORY_ANIMATION, 0);
        llSitTarget(<0.0, 0.0, 0.5>, ZERO_ROTATION);
        llSetSitText("Meditate");
        show(TRUE);
    }

    changed(integer what)
    {
        if (!(what & CHANGED_LINK)) return;
        key now = llAvatarOnSitTarget();
        if (now == sitter) return;
        if (sitter)
        {
            // Someone who has logged out can no longer be animated.
            if (llGetAgentSize(sitter)) llStopAnimation(pose);
            show(TRUE);
        }
        sitter = now;
        if (sitter) llRequestPermissions(sitter, PERMISSION_TRIGGER_ANIMATION);
    }

    run_time_permissions(integer granted)
    {
        llStopAnimation("sit");
        llStartAnimation(pose);
        show(FALSE);
    }
}
