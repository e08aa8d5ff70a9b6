// A ball on a damped spring. It settles, so the result does not depend on rounding.
integer REPEAT = 600;

default
{
    state_entry()
    {
        vector gravity = <0.0, 0.0, -8.0>;
        integer sum = 0;
        integer r;
        integer i;
        for (r = 0; r < REPEAT; ++r)
        {
            vector anchor = <r % 5 + 1, 3.0, 20.0>;
            vector pos = <1.0, 2.0, 10.0>;
            vector vel = <0.5, 0.0, 0.0>;
            for (i = 0; i < 1000; ++i)
            {
                vector pull = llVecNorm(anchor - pos) * (4.0 * (llVecDist(anchor, pos) - 1.0));
                vel += (gravity + pull - vel * (1.0 + llVecMag(vel))) * 0.03125;
                pos += vel * 0.03125;
            }
            sum += llRound(llFabs(pos.x) + llSqrt(pos.z - 1.0));
        }
        llOwnerSay("physics " + (string)sum);
    }
}
