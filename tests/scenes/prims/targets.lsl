is(list got, list wanted)
{
    if (llList2CSV(got) == llList2CSV(wanted)) return;
    llOwnerSay("got " + llList2CSV(got));
    llOwnerSay((string)(1 / 0));
}

integer misses;
rotation QUARTER = <0, 0, 0.70711, 0.70711>;
default
{
    state_entry()
    {
        llMoveToTarget(<128, 128, 26>, 0.3);
        llSleep(1);
        is([llGetPos()], [<128, 128, 25>]);
        llSetStatus(STATUS_PHYSICS, TRUE);
        llResetTime();
        is([llTarget(<128, 128, 26>, 0.1)], [1]);
    }
    not_at_target() { misses = misses | 1; }
    not_at_rot_target() { misses = misses | 2; }
    at_target(integer handle, vector goal, vector here)
    {
        is([llGetTime() > 0.68, llGetTime() < 0.78], [TRUE, TRUE]);
        llOwnerSay("at_target");
        llTargetRemove(handle);
        llStopMoveToTarget();
        is([llRotTarget(QUARTER, 0.1)], [2]);
        llRotLookAt(QUARTER, 1, 0.5);
        llSleep(0.2);
        is([llVecDist(llGetPos(), goal) > 0.05], [TRUE]);
    }
    at_rot_target(integer handle, rotation goal, rotation here)
    {
        llStopLookAt();
        llSleep(2);
        is([llAngleBetween(llGetRot(), QUARTER) > 0.05], [TRUE]);
        llRotTargetRemove(handle);
        llOwnerSay("at_rot_target");
    }
}
