is(list got, list wanted)
{
    if (llList2CSV(got) == llList2CSV(wanted)) return;
    llOwnerSay("got " + llList2CSV(got));
    llOwnerSay((string)(1 / 0));
}

default
{
    state_entry()
    {
        llSetPos(<178, 128, 25>);
        is([llGetPos()], [<138, 128, 25>]);
        llSetPos(<138, 128, 5>);
        is([llGetPos(), llGround(ZERO_VECTOR), llGroundNormal(ZERO_VECTOR)], [<138, 128, 21>, 21.0, <0, 0, 1>]);
        is([llSetRegionPos(<10, 10, 4000>), llSetRegionPos(<10, 10, 5000>), llGetPos()], [TRUE, FALSE, <10, 10, 4000>]);
        is([llSetRegionPos(<10, 10, 0>), llGetPos()], [FALSE, <10, 10, 21>]);
        llSetRot(<0, 0, 0, -1>);
        is([llGetRot()], [<0, 0, 0, -1>]);
        llSetLocalRot(<0, 0, 0, 0>);
        is([llGetRot()], [ZERO_ROTATION]);
        llLookAt(llGetPos() + <5, 0, 0>, 1, 1);
        is([llVecDist(llRot2Up(llGetRot()), <1, 0, 0>) < 0.001], [TRUE]);

        is([llGetMass(), llGetMassMKS(), llGetObjectMass(llGetKey())], [1.25, 125.0, 1.25]);
        llSetScale(<1, 1, 1>);
        is([llGetScale(), llGetMass()], [<1, 1, 1>, 10.0]);

        is([llGetStatus(STATUS_ROTATE_X), llGetStatus(STATUS_PHYSICS), llGetStatus(STATUS_PHYSICS | STATUS_ROTATE_Z)], [1, 0, 1]);
        llSetStatus(STATUS_CAST_SHADOWS | STATUS_BLOCK_GRAB, 2);
        is([llGetStatus(STATUS_CAST_SHADOWS), llGetStatus(STATUS_BLOCK_GRAB)], [0, 1]);
        llVolumeDetect(TRUE);
        llSetStatus(STATUS_PHANTOM, FALSE);
        is([llGetStatus(STATUS_PHANTOM)], [1]);
        llOwnerSay("done");
    }
}
