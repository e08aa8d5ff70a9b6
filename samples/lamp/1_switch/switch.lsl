// The switch of a lamp.
integer TOGGLE = 1;

default
{
    touch_start(integer count)
    {
        llMessageLinked(LINK_ROOT, TOGGLE, "", llDetectedKey(0));
    }
}
