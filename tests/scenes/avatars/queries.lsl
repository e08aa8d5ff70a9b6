is(list got, list wanted)
{
    if (llList2CSV(got) == llList2CSV(wanted)) return;
    llOwnerSay("got " + llList2CSV(got));
    llOwnerSay((string)(1 / 0));
}

list answers;
key bob;
default
{
    link_message(integer sender, integer gone, string text, key id)
    {
        key ann = llGetOwner();
        bob = id;
        answers = [];
        llRequestAgentData(bob, DATA_ONLINE);
        llRequestAgentData(llGenerateKey(), DATA_ONLINE);
        if (gone)
        {
            is([llGetAgentSize(bob), llKey2Name(bob), llName2Key("bob"), llGetRegionAgentCount()], [ZERO_VECTOR, "", NULL_KEY, 1]);
            is(llGetObjectDetails(bob, [OBJECT_POS]) + llGetOwnerKey(bob), [bob]);
            llRequestUserKey("Bob Resident");
            return;
        }
        is([llKey2Name(ann), llGetUsername(ann), llGetDisplayName(ann), llGetAgentLanguage(ann)], ["Ann Tester", "ann.tester", "Ann Tester", "de"]);
        is([llName2Key("ann.tester"), llName2Key("BOB"), llGetOwnerKey(llGetKey()), llGetCreator()], [ann, bob, ann, ann]);
        is([llSameGroup(ann), llSameGroup(bob), llSameGroup(NULL_KEY), llGetAgentSize(bob) != ZERO_VECTOR], [1, 0, 0, 1]);
        is(llGetAgentList(AGENT_LIST_REGION, []) + llGetAgentList(0, []), [ann, bob, "INVALID_SCOPE"]);
        is(llGetObjectDetails(llGetKey(), [OBJECT_NAME, 999, OBJECT_OWNER, OBJECT_MASS, OBJECT_SCRIPT_MEMORY, OBJECT_RUNNING_SCRIPT_COUNT]),
            ["box", -1, ann, 125.0, llGetMemoryLimit(), 1]);
        is(llGetObjectDetails(NULL_KEY, [OBJECT_NAME]) + llGetObjectPermMask(MASK_OWNER), [PERM_ALL]);
        llRequestAgentData(bob, DATA_NAME);
        llRequestUsername(ann);
        llRequestDisplayName(bob);
        llOwnerSay("done");
    }
    dataserver(key request, string data)
    {
        if (data == (string)bob) data = "found";
        answers += data;
    }
}
