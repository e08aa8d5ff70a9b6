is(list got, list wanted)
{
    if (llList2CSV(got) == llList2CSV(wanted)) return;
    llOwnerSay("got " + llList2CSV(got));
    llOwnerSay((string)(1 / 0));
}

list lines;
default
{
    state_entry()
    {
        is([llGetInventoryNumber(INVENTORY_ALL), llGetInventoryNumber(INVENTORY_NOTECARD)], [4, 2]);
        is([llGetInventoryName(INVENTORY_NOTECARD, 0), llGetInventoryName(INVENTORY_ALL, 0), llGetInventoryName(INVENTORY_ALL, -1)], ["Card 9", "[x] tile", ""]);
        is([llGetInventoryType("[x] tile"), llGetInventoryType("card 9")], [INVENTORY_TEXTURE, INVENTORY_NONE]);
        is([llGetInventoryKey("[x] tile"), llGetInventoryDesc("[x] tile"), llGetInventoryCreator("reader")], [NULL_KEY, "A tile", llGetOwner()]);
        is([llGetInventoryPermMask("[x] tile", MASK_OWNER), llGetInventoryPermMask("[x] tile", MASK_NEXT)], [PERM_MOVE | PERM_COPY, PERM_MOVE]);
        is([llGetInventoryAcquireTime("reader"), llGetInventoryCreator("nope")], ["2025-01-01T12:00:00Z", NULL_KEY]);
        llRemoveInventory("[x] tile");
        is([llGetInventoryType("[x] tile"), llGetNotecardLineSync("Card 10", 0)], [INVENTORY_NONE, NAK]);
        llGetNotecardLine("nope", 0);
        llGetNumberOfNotecardLines("Card 10");
        // The answer comes after the call's delay, so the change of state does not lose it.
        state reading;
    }
}
state reading
{
    state_entry()
    {
        is([llGetNotecardLineSync("Card 10", 0), llGetNotecardLineSync("Card 10", 3)], ["first", EOF]);
        llGetNotecardLine(llGetInventoryKey("Card 10"), 1);
        llGetNotecardLine("Card 10", 2);
        llGetNotecardLine("Card 10", 3);
        llGetNotecardLine("Card 10", -1);
        llGetNumberOfNotecardLines("Card 9");
        llOwnerSay("done");
    }
    dataserver(key request, string data) { lines += data; }
    changed(integer bits) { is(["changed"], []); }
}
