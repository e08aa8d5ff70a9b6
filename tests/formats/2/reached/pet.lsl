integer age;
default
{
    state_entry() { llSetTimerEvent(1); }
    timer() { if (++age == 3) llSetTimerEvent(0); }
    on_rez(integer parameter) { llOwnerSay("aged " + (string)age); }
}
