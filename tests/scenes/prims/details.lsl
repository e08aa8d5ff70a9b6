is(list got, list wanted)
{
    if (llList2CSV(got) == llList2CSV(wanted)) return;
    llOwnerSay("got " + llList2CSV(got));
    llOwnerSay((string)(1 / 0));
}

list own(list codes) { return llGetObjectDetails(llGetKey(), codes); }

default
{
    state_entry()
    {
        is(own([OBJECT_SERVER_COST, OBJECT_STREAMING_COST, OBJECT_PHYSICS_COST]), [0.5, 0.05, 1.0]);
        is(own([OBJECT_PATHFINDING_TYPE, OBJECT_RENDER_WEIGHT, OBJECT_HOVER_HEIGHT, OBJECT_OMEGA]), [0, 0, 0.0, ZERO_VECTOR]);
        is(own([OBJECT_ATTACHED_SLOTS_AVAILABLE, OBJECT_SELECT_COUNT, OBJECT_LOCKED]), [0, 0, 0]);
        is(own([OBJECT_ANIMATED_COUNT, OBJECT_ANIMATED_SLOTS_AVAILABLE, OBJECT_ACCOUNT_LEVEL, 57]), [0, 0, -1, -1]);
        is(own([OBJECT_PERMS_COMBINED]), own([OBJECT_PERMS]));
        list times = own([OBJECT_SCRIPT_TIME, OBJECT_CHARACTER_TIME, OBJECT_CREATION_TIME]);
        is([llGetListEntryType(times, 0), llGetListEntryType(times, 1), llGetListEntryType(times, 2)], [TYPE_FLOAT, TYPE_FLOAT, TYPE_STRING]);
        is([llStringLength(llList2String(times, 2))], [llStringLength(llGetTimestamp())]);

        key stranger = "11111111-2222-3333-4444-555555555555";
        is([llGetOwnerKey(llToUpper(llGetKey())), llGetOwnerKey(stranger)], [llGetOwner(), stranger]);
        is([llGetOwnerKey("junk"), llGetOwnerKey(""), llGetOwnerKey(NULL_KEY)], [NULL_KEY, NULL_KEY, NULL_KEY]);
        llOwnerSay("done");
    }
}
