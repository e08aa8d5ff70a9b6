// A clock that shows the time in hover text, once a second.
default
{
    state_entry()
    {
        llSetTimerEvent(1.0);
    }

    timer()
    {
        llSetText(llGetSubString(llGetTimestamp(), 11, 18), <1.0, 1.0, 1.0>, 1.0);
    }
}
