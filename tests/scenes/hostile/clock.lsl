integer ticks;
default
{
    state_entry() { llSetTimerEvent(1); llListen(1, "", NULL_KEY, "never"); }
    timer() { llSay(0, (string)(++ticks) + " ticks at " + (string)llGetTime()); }
    touch_start(integer count) { llOwnerSay("touched"); }
}
