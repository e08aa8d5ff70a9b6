// Vectors, rotations, JSON and llSleep: a moon reports its place every quarter of a turn.
default
{
    state_entry()
    {
        vector planet = <128, 128, 30>;
        vector offset = <10, 0, 0>;
        rotation quarter = llAxisAngle2Rot(<0, 0, 1>, PI_BY_TWO);
        integer step;
        for (step = 0; step < 4; ++step)
        {
            vector moon = planet + offset;
            llOwnerSay(llList2Json(JSON_OBJECT, ["x", llRound(moon.x), "y", llRound(moon.y)]));
            offset *= quarter;
            llSleep(2);
        }
    }
}
