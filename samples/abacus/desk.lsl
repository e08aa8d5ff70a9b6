// Say some numbers on channel 1. The script `sums`, which is not written in LSL, adds them up.
default
{
    state_entry()
    {
        llListen(1, "", NULL_KEY, "");
    }

    listen(integer channel, string name, key id, string text)
    {
        llMessageLinked(LINK_THIS, 1, text, id);
    }

    link_message(integer sender, integer number, string text, key id)
    {
        if (number == 2) llSay(0, llKey2Name(id) + ", that makes " + text + ".");
    }
}
