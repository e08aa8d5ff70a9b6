integer stops_at_end;

default
{
    link_message(integer sender, integer number, string text, key id)
    {
        if (text == "physical")
        {
            llSetBuoyancy(1);
            llSetStatus(STATUS_PHYSICS, TRUE);
            llSetKeyframedMotion([<0, 0, 0.5>, ZERO_ROTATION, 1], []);
            llSleep(1.5);
            llSetStatus(STATUS_PHYSICS, FALSE);
        }
        if (text == "play") llSetKeyframedMotion([], [KFM_COMMAND, KFM_CMD_PLAY]);
        if (text == "move") llSetKeyframedMotion([<0, 0, 0.5>, ZERO_ROTATION, 1], []);
        if (text == "stop at end") stops_at_end = TRUE;
        if (text == "empty") llSetKeyframedMotion([], []);
    }
    moving_start() { llOwnerSay("moving_start"); }
    moving_end()
    {
        llOwnerSay("moving_end");
        if (stops_at_end) llSetKeyframedMotion([], []);
    }
}
