default
{
    state_entry() { llListen(9, "", "", ""); }
    listen(integer channel, string name, key id, string text) { llOwnerSay("overheard " + text); }
    link_message(integer sender, integer number, string text, key id)
    {
        llRezObject(text, llGetPos(), ZERO_VECTOR, ZERO_ROTATION, number);
    }
}
