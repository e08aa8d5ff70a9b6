// Says when a cannon ball hits it.
default
{
    state_entry()
    {
        llSetColor(<0.8, 0.6, 0.3>, ALL_SIDES);
        llCollisionFilter("Ball", NULL_KEY, TRUE);
    }

    collision_start(integer count)
    {
        llSay(0, "Hit at " + (string)llRound(llVecMag(llDetectedVel(0))) + " m/s");
    }
}
