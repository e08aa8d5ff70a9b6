// A lift as a state machine: small functions that read and write globals, and call each other.
integer REPEAT = 5000;

integer IDLE = 0;
integer MOVING = 1;
integer OPEN = 2;

integer gSeed = 11;
integer gMode;
integer gFloor;
integer gDirection = 1;
integer gCalls;
integer gWait;
integer gStops;
integer gTravelled;

integer random(integer below)
{
    gSeed = (gSeed * 75 + 74) % 65537;
    return gSeed % below;
}

integer isCalled(integer floor) { return (gCalls >> floor) & 1; }

integer callsAhead()
{
    if (gDirection > 0) return gCalls >> (gFloor + 1);
    return gCalls & ((1 << gFloor) - 1);
}

enter(integer mode, integer wait)
{
    gMode = mode;
    gWait = wait;
}

openDoors()
{
    gCalls = gCalls & ~(1 << gFloor);
    ++gStops;
    enter(OPEN, 2);
}

choose()
{
    if (isCalled(gFloor)) openDoors();
    else if (gCalls)
    {
        if (!callsAhead()) gDirection = -gDirection;
        enter(MOVING, 1);
    }
}

move()
{
    gFloor += gDirection;
    ++gTravelled;
    choose();
}

tick()
{
    if (random(8) == 0) gCalls = gCalls | (1 << random(12));
    if (gWait > 0) --gWait;
    else if (gMode == IDLE) choose();
    else if (gMode == MOVING) move();
    else enter(IDLE, 0);
}

default
{
    state_entry()
    {
        integer r;
        integer i;
        for (r = 0; r < REPEAT; ++r)
            for (i = 0; i < 1000; ++i) tick();
        llOwnerSay("lift " + (string)(gStops * 31 + gTravelled));
    }
}
