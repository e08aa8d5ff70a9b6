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
        is([llDetectedKey(0), llDetectedName(0), llDetectedTouchFace(0)], [NULL_KEY, NULL_KEY, 0]);
        llCollisionFilter("Ann Tester", NULL_KEY, FALSE);
        llScaleTexture(2, 1, 2);
    }
    touch_start(integer count)
    {
        is([count, llDetectedKey(0), llDetectedOwner(0), llDetectedKey(1), llDetectedGroup(0)], [1, llGetOwner(), llGetOwner(), NULL_KEY, TRUE]);
        is([llDetectedPos(0), llDetectedRot(0), llDetectedVel(0)], [<127, 128, 25>, ZERO_ROTATION, <3.2, 0, 0>]);
        is([llDetectedTouchFace(0), llDetectedTouchST(0), llDetectedTouchUV(0)], [2, <0.75, 1, 0>, <1, 1, 0>]);
        is([llDetectedTouchPos(0), llDetectedTouchNormal(0), llDetectedTouchBinormal(0)], [<128.25, 128.125, 25.25>, <1, 0, 0>, <0, 0, 1>]);
        llOwnerSay("touch_start");
    }
    touch(integer count) { llOwnerSay("touch"); }
    touch_end(integer count) { llOwnerSay("touch_end"); }
    collision_start(integer count)
    {
        is([llDetectedTouchFace(0), llDetectedTouchST(0)], [TOUCH_INVALID_FACE, TOUCH_INVALID_TEXCOORD]);
        llOwnerSay("collision_start with " + llList2CSV([llDetectedName(0), llDetectedType(0), llDetectedGroup(0)]));
    }
    collision(integer count) { llOwnerSay("collision"); }
    collision_end(integer count) { llOwnerSay("collision_end"); }
    land_collision_start(vector place) { llOwnerSay("land_collision_start " + (string)place); }
    land_collision(vector place) { llOwnerSay("land_collision"); }
    land_collision_end(vector place) { llOwnerSay("land_collision_end"); }
    link_message(integer sender, integer number, string text, key id) { llVolumeDetect(TRUE); }
}
