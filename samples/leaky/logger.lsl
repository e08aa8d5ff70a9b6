// Keeps every reading for ever, and so collides within a minute. `samples/mended` is the fix.
//   lslvm memory samples/leaky
list history;

record(string reading)
{
    history += llGetTimestamp() + " " + reading;
}

default
{
    state_entry()
    {
        llSetTimerEvent(0.1);
    }

    timer()
    {
        record((string)llGetPos());
    }

    touch_start(integer count)
    {
        llOwnerSay(llDumpList2String(llList2List(history, -3, -1), "\n"));
    }
}
