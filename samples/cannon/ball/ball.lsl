// A ball of iron, which tidies itself away.
default
{
    state_entry()
    {
        llSetPhysicsMaterial(DENSITY, 0, 0, 0, 7800);
        llSetColor(<0.2, 0.2, 0.2>, ALL_SIDES);
    }

    on_rez(integer parameter)
    {
        llSetTimerEvent(4);
    }

    timer()
    {
        llDie();
    }
}
