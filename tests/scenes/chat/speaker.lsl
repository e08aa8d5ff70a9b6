is(list got, list wanted)
{
    if (llList2CSV(got) == llList2CSV(wanted)) return;
    llOwnerSay("got " + llList2CSV(got));
    llOwnerSay((string)(1 / 0));
}

default
{
    state_entry() { llListen(5, "speaker", NULL_KEY, ""); }
    listen(integer channel, string name, key id, string text) { is(["heard itself"], []); }
    link_message(integer sender, integer step, string text, key target)
    {
        if (step == 1)
        {
            llWhisper(5, "whisper");
            llSay(5, "say");
            llShout(5, "shout");
            llRegionSay(5, "region");
            llRegionSayTo(target, 5, "direct");
            llRegionSay(0, "refused");
            return;
        }
        llRegionSayTo(target, 0, "public");
        llRegionSayTo(target, 5, "private");
        llInstantMessage(target, "note");
        llInstantMessage(NULL_KEY, "nobody");
    }
}
