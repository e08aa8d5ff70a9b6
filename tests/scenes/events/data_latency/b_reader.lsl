default
{
    linkset_data(integer action, string name, string value)
    {
        llOwnerSay("reader " + (string)llRound((llGetTime() - (float)value) * 45));
    }
}
