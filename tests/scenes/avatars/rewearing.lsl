default
{
    touch_start(integer count) { llSetPos(<0, 0.1, 0.2>); }
    attach(key wearer)
    {
        if (wearer) llOwnerSay("on " + (string)llGetAttached() + " at " + (string)llGetLocalPos());
        else llOwnerSay("off");
    }
}
