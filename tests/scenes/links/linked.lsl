default
{
    state_entry() { llLinksetDataWrite("shared", "child's"); llLinksetDataWrite(llGetObjectName(), "own"); }
    changed(integer bits)
    {
        llOwnerSay("link " + (string)llGetLinkNumber() + " of " + (string)llGetNumberOfPrims() + " at " + (string)llGetLocalPos());
    }
}
