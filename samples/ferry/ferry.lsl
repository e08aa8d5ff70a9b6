// It counts the seconds of its voyage, and announces each port.
integer seconds;

default
{
    state_entry()
    {
        llSitTarget(<0, 0, 1>, ZERO_ROTATION);
        llSetTimerEvent(1);
    }

    timer()
    {
        ++seconds;
    }

    changed(integer change)
    {
        if (!(change & CHANGED_REGION)) return;
        string passenger = llKey2Name(llAvatarOnSitTarget());
        llSay(0, passenger + " reaches " + llGetRegionName() + " after " + (string)seconds + " s");
    }
}
