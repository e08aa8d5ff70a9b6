// Worn by each marcher. They all hear the order, and each reacts a little late.
default
{
    attach(key wearer)
    {
        if (wearer) llRequestPermissions(wearer, PERMISSION_TRIGGER_ANIMATION);
        llListen(0, "", NULL_KEY, "");
    }

    listen(integer channel, string name, key id, string order)
    {
        llSleep(llFrand(0.2));
        if (order == "march") llStartAnimation("march");
        if (order == "halt") llStopAnimation("march");
    }
}
