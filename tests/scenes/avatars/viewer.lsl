ask()
{
    llRequestPermissions(llGetOwner(), PERMISSION_TRACK_CAMERA | PERMISSION_TELEPORT);
}

join()
{
    llRequestExperiencePermissions(llGetOwner(), "");
}

list lens()
{
    return [llGetCameraAspect(), llGetCameraFOV()];
}

vector project(vector offset)
{
    return llWorldPosToHUD(llGetCameraPos() + offset);
}

list worn(key avatar, list filters)
{
    return llGetAttachedListFiltered(avatar, filters);
}

list looks(key avatar)
{
    return llGetVisualParams(avatar, [33, "torso_length"]);
}

integer is_friend(key avatar)
{
    return llIsFriend(avatar);
}

go(vector offset)
{
    llTeleportAgentGlobalCoords(llGetOwner(), llGetRegionCorner() + offset, <10, 20, 30>, ZERO_VECTOR);
}

default
{
    touch_start(integer count)
    {
        llOwnerSay((string)llDetectedGrab(0));
        llMapBeacon("North", <1, 2, 3>, []);
    }
}
