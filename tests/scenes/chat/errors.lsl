default
{
    state_entry()
    {
        integer count;
        while (++count < 8) llGetInventoryKey("1");
        while (count < 13) llGetInventoryKey((string)(count++));
        llSleep(35);
        llGetInventoryKey("later");
    }
}
