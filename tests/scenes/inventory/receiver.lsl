default
{
    state_entry() { llSetRemoteScriptAccessPin(4711); }
    touch_start(integer count) { llAllowInventoryDrop(TRUE); }
    changed(integer bits)
    {
        list names;
        integer index = llGetInventoryNumber(INVENTORY_ALL);
        while (index--) names = llGetInventoryName(INVENTORY_ALL, index) + names;
        llOwnerSay("changed " + (string)bits + ": " + llList2CSV(names));
    }
}
