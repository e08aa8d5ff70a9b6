default
{
    state_entry() { llRequestPermissions(llGetOwner(), PERMISSION_CHANGE_LINKS); }
    link_message(integer sender, integer number, string text, key other)
    {
        if (text == "link") llCreateLink(other, number);
        if (text == "break") llBreakLink(number);
        if (text == "zero") llOwnerSay(llList2CSV([llGetLinkKey(0), llGetLinkName(0)]));
    }
    changed(integer bits) { llOwnerSay((string)llGetNumberOfPrims() + " links"); }
}
