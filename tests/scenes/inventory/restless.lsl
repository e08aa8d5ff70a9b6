default
{
    state_entry()
    {
        while (!llGetStartParameter()) llSleep(0.5);
        llOwnerSay("woke after " + (string)llRound(llGetTime() / 10) + "0 s");
    }
}
