// States and timers. Half a minute of world time passes in a few milliseconds.
integer cycles;

show(string colour, float seconds)
{
    llSay(0, colour + " for " + (string)llRound(seconds) + " s");
    llSetTimerEvent(seconds);
}

default
{
    state_entry()
    {
        if (++cycles <= 2)
        {
            show("red", 8);
            return;
        }
        llSetTimerEvent(0);
        llOwnerSay("Switching off, with " + (string)llGetFreeMemory() + " bytes free.");
    }
    timer() { state green; }
}

state green
{
    state_entry() { show("green", 6); }
    timer() { state amber; }
}

state amber
{
    state_entry() { show("amber", 2); }
    timer() { state default; }
}
