default
{
    state_entry() { llSetTimerEvent(1); llMessageLinked(LINK_THIS, 0, "", ""); }
    link_message(integer sender, integer number, string text, key id)
    {
        llMessageLinked(LINK_THIS, 0, "", "");
        llSleep(0.1);
    }
    timer() { llOwnerSay("tick"); }
}
