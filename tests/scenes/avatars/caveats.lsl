offer(string url, integer padding)
{
    while (padding--) url += "a";
    llLoadURL(llGetOwner(), "Look", url + "z");
}

ask(string button) { llDialog(llGetOwner(), "Well?", [button], 5); }

tell_attachments(integer channel) { llRegionSayTo(llGetOwner(), channel, "psst"); }

default
{
    state_entry()
    {
        llListen(5, "", NULL_KEY, "");
        llListen(DEBUG_CHANNEL, "", NULL_KEY, "");
    }
    listen(integer channel, string name, key id, string text) { llOwnerSay("heard " + text); }
    money(key payer, integer amount) { llOwnerSay("paid"); }
}
