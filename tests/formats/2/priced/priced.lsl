key holder = NULL_KEY;
list words = ["tick", "tock", "tick"];

integer dive(integer depth)
{
    llSleep(0.1);
    if (depth) return dive(depth - 1);
    return llGetUsedMemory();
}

default
{
    state_entry()
    {
        holder = llGetOwner();
        llOwnerSay((string)llGetUsedMemory());
        llOwnerSay((string)dive(40));
    }
}
