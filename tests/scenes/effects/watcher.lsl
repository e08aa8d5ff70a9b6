default
{
    collision_start(integer count) { llOwnerSay("facing " + (string)llRound(llRot2Angle(llDetectedRot(0)) * RAD_TO_DEG)); }
}
