// The bulb of a lamp.
integer SHINE = 2;

default
{
    link_message(integer sender, integer number, string text, key id)
    {
        if (number != SHINE) return;
        integer on = (integer)text;
        llSetLinkPrimitiveParamsFast(LINK_THIS, [
            PRIM_POINT_LIGHT, on, <1.0, 0.9, 0.7>, 1.0, 10.0, 0.75,
            PRIM_GLOW, ALL_SIDES, 0.2 * on]);
    }
}
