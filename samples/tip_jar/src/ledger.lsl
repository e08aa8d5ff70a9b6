// Keeps the total in linkset data, where a reset does not lose it.
#include "messages.lslh"

default
{
    link_message(integer sender, integer number, string text, key tipper)
    {
        if (number == FORGET_TIPS) llLinksetDataDelete("total");
        if (number != TIP_PAID) return;
        llLinksetDataWrite("total", (string)((integer)llLinksetDataRead("total") + (integer)text));
        llRegionSayTo(tipper, 0, "Thank you for L$" + text + "!");
    }
}
