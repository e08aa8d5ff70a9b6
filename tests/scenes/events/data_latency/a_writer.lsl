default
{
    touch_start(integer count) { llLinksetDataWrite("written", (string)llGetTime()); }
    linkset_data(integer action, string name, string value)
    {
        llOwnerSay("writer " + (string)llRound((llGetTime() - (float)value) * 45));
    }
}
