is(list got, list wanted)
{
    if (llList2CSV(got) == llList2CSV(wanted)) return;
    llOwnerSay("got " + llList2CSV(got));
    llOwnerSay((string)(1 / 0));
}

key last;
integer step;
default
{
    state_entry() { last = llGetKey(); }
    on_rez(integer parameter)
    {
        if (llGetKey() != last) llOwnerSay("on_rez with a new key");
        last = llGetKey();
    }
    attach(key wearer)
    {
        llOwnerSay("attach " + llKey2Name(wearer) + " on " + (string)llGetAttached());
        if (wearer == NULL_KEY) return;
        is(llGetAttachedList(wearer) + llGetObjectPrimCount(llGetKey()), [llGetKey(), 0]);
        is([llGetPos(), llGetLocalPos()], llGetObjectDetails(wearer, [OBJECT_POS]) + ZERO_VECTOR);
        is([llGetAgentInfo(wearer)], [AGENT_ATTACHMENTS | AGENT_SCRIPTED]);
    }
    changed(integer bits) { llOwnerSay("changed " + (string)bits); }
    link_message(integer sender, integer number, string text, key avatar)
    {
        step = number;
        llRequestPermissions(avatar, PERMISSION_ATTACH);
    }
    run_time_permissions(integer mask)
    {
        if (step == 1) llAttachToAvatar(ATTACH_HEAD);
        if (step == 2) llDetachFromAvatar();
        if (step == 3) llAttachToAvatarTemp(ATTACH_CHEST);
    }
}
