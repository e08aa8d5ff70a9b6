is(list got, list wanted)
{
    if (llList2CSV(got) == llList2CSV(wanted)) return;
    llOwnerSay("got " + llList2CSV(got));
    llOwnerSay((string)(1 / 0));
}

near(rotation got, rotation wanted) { is([llAngleBetween(got, wanted) < 0.01], [TRUE]); }

default
{
    touch_start(integer count)
    {
        rotation turn = llEuler2Rot(<0, 0, PI_BY_TWO>);
        rotation tilt = llEuler2Rot(<PI_BY_TWO, 0, 0>);
        llSetLocalRot(tilt);
        near(llGetLocalRot(), tilt);
        near(llGetRootRotation(), turn);
        near(llGetRot(), tilt * turn);
        llOwnerSay("done");
    }
}
