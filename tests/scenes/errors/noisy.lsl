spoken(string name, integer count, float pause)
{
    while (count--)
    {
        llGetInventoryKey(name);
        llSleep(pause);
    }
}

unspoken(integer material, integer count)
{
    while (count--) llSetPrimitiveParams([PRIM_MATERIAL, material]);
}

integer divide(integer by) { return 1 / by; }

default { state_entry() {} }
