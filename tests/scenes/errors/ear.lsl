default
{
    state_entry() { llListen(DEBUG_CHANNEL, "", NULL_KEY, ""); }
    listen(integer channel, string name, key id, string text) { llOwnerSay(text); }
}
