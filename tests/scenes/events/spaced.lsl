list times;
default
{
    state_entry() { llMinEventDelay(1); llSetTimerEvent(0.2); }
    timer() { times += llGetTime(); if (llGetListLength(times) == 3) llSetTimerEvent(0); }
}
