// A sofa for two. Once both seats are taken, it plays a couple's pose.
list POSES = ["nestle", "hug"];
integer FIRST_SEAT = 2;

key sitter(integer seat)
{
    return llAvatarOnLinkSitTarget(FIRST_SEAT + seat);
}

default
{
    state_entry()
    {
        llSetLinkColor(LINK_SET, <0.55, 0.2, 0.25>, ALL_SIDES);
        llSetLinkColor(FIRST_SEAT, <0.75, 0.35, 0.38>, ALL_SIDES);
        llSetLinkColor(FIRST_SEAT + 1, <0.75, 0.35, 0.38>, ALL_SIDES);
        llLinkSitTarget(FIRST_SEAT, <-0.03, -0.13, -0.18>, ZERO_ROTATION);
        llLinkSitTarget(FIRST_SEAT + 1, <-0.03, 0.13, -0.18>, ZERO_ROTATION);
    }

    changed(integer what)
    {
        if (what & CHANGED_LINK && sitter(0) != NULL_KEY && sitter(1) != NULL_KEY)
            llRequestPermissions(sitter(0), PERMISSION_TRIGGER_ANIMATION);
    }

    // A script animates one avatar at a time, so it asks the sitters in turn.
    run_time_permissions(integer granted)
    {
        integer seat = llGetPermissionsKey() == sitter(1);
        llStopAnimation("sit");
        llStartAnimation(llList2String(POSES, seat));
        if (!seat) llRequestPermissions(sitter(1), PERMISSION_TRIGGER_ANIMATION);
    }
}
