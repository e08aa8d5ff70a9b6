default
{
    state_entry() { llOwnerSay((string)(1 / llGetLinkNumber())); }
}
