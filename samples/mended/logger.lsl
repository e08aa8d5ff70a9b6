// `samples/leaky`, mended: it keeps only the latest readings.
integer KEPT = 20;
list history;

record(string reading)
{
    history = llList2List(history, 1 - KEPT, -1) + [llGetTimestamp() + " " + reading];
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
