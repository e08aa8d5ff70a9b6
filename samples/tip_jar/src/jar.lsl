// Takes tips, and passes a share of each on to whoever is on duty.
#include "messages.lslh"

integer percent;
key dancer;
integer channel;

// The dancer's share, rounded down.
integer share(integer amount)
{
    return amount * percent / 100;
}

default
{
    state_entry()
    {
        channel = -1 - (integer)llFrand(1000000);
        llListen(channel, "", "", "");
        llGetNotecardLine(".settings", 0);
        llRequestPermissions(llGetOwner(), PERMISSION_DEBIT);
    }

    dataserver(key query, string line)
    {
        percent = (integer)llGetSubString(line, llSubStringIndex(line, "=") + 1, -1);
        llOwnerSay("Ready. The dancer gets " + (string)percent + "%.");
    }

    touch_start(integer count)
    {
        list buttons = ["Dance"];
        if (llDetectedKey(0) == llGetOwner()) buttons += "Clear";
        llDialog(llDetectedKey(0), "Tip jar", buttons, channel);
    }

    listen(integer heard, string name, key who, string choice)
    {
        if (choice == "Dance")
        {
            dancer = who;
            llSetText("Tips for " + name, <1, 1, 1>, 1);
        }
        else if (choice == "Clear" && who == llGetOwner()) llMessageLinked(LINK_THIS, FORGET_TIPS, "", "");
    }

    money(key tipper, integer amount)
    {
        if (dancer) llGiveMoney(dancer, share(amount));
        llMessageLinked(LINK_THIS, TIP_PAID, (string)amount, tipper);
    }

    changed(integer what)
    {
        if (what & CHANGED_INVENTORY) llResetScript();
    }
}
