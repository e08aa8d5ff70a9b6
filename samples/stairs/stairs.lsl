// Builds a flight of steps from its prims. The root is the landing at the top.
default
{
    state_entry()
    {
        integer link;
        for (link = 2; link <= llGetNumberOfPrims(); ++link)
        {
            integer down = link - 1;
            llSetLinkPrimitiveParamsFast(link, [
                PRIM_SIZE, <0.3, 2.0, 1.4 - 0.2 * down>,
                PRIM_POS_LOCAL, <0.35 + 0.3 * down, 0.0, -0.1 * down>]);
        }
    }
}
