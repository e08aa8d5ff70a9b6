is(list got, list wanted)
{
    if (llList2CSV(got) == llList2CSV(wanted)) return;
    llOwnerSay("got " + llList2CSV(got));
    llOwnerSay((string)(1 / 0));
}

list heard;
default
{
    state_entry()
    {
        is([llListen(1, "", NULL_KEY, "match"), llListen(1, "", NULL_KEY, "match")], [1, 1]);
        llListen(2, "Bob Visitor", NULL_KEY, "");
        llListen(3, "", llGetOwner(), "");
        llListen(3, "", llGetOwner(), "by key");
        llListenControl(llListen(4, "", NULL_KEY, ""), FALSE);
        llListenRemove(llListen(5, "", NULL_KEY, ""));
        llListenRemove(999);
    }
    listen(integer channel, string name, key id, string text) { heard += text; }
    touch_start(integer count) { state many; }
}
state many
{
    state_entry()
    {
        integer open;
        while (open < 65) llListen(++open, "", NULL_KEY, "");
        llOwnerSay((string)open);
        llListen(66, "", NULL_KEY, "");
    }
}
