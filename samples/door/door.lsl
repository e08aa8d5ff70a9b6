// A hinged door. It closes by itself, and its owner can lock it from chat.
float OPEN_FOR = 5.0;
integer CHANNEL = 1;

rotation SWING = <0.0, 0.0, 0.70711, 0.70711>;
integer locked;

swing(rotation by)
{
    vector size = llGetScale();
    vector hinge = <0.0, size.y / 2.0, 0.0>;
    rotation before = llGetLocalRot();
    rotation after = by * before;
    llSetLinkPrimitiveParamsFast(LINK_THIS, [
        PRIM_POS_LOCAL, llGetLocalPos() + hinge * before - hinge * after,
        PRIM_ROT_LOCAL, after]);
}

default
{
    state_entry()
    {
        llListen(CHANNEL, "", llGetOwner(), "");
    }

    listen(integer channel, string name, key id, string text)
    {
        if (text != "lock" && text != "unlock") return;
        locked = text == "lock";
        llOwnerSay("The door is " + text + "ed.");
    }

    touch_end(integer count)
    {
        key visitor = llDetectedKey(0);
        if (locked && visitor != llGetOwner())
        {
            llRegionSayTo(visitor, 0, "The door is locked.");
            return;
        }
        state open;
    }
}

state open
{
    state_entry()
    {
        swing(SWING);
        llSetTimerEvent(OPEN_FOR);
    }

    touch_end(integer count)
    {
        state default;
    }

    timer()
    {
        state default;
    }

    state_exit()
    {
        llSetTimerEvent(0.0);
        swing(ZERO_ROTATION / SWING);
    }
}
