is(list got, list wanted)
{
    if (llList2CSV(got) == llList2CSV(wanted)) return;
    llOwnerSay("got " + llList2CSV(got));
    llOwnerSay((string)(1 / 0));
}

default
{
    touch_start(integer count) { llRequestExperiencePermissions(llDetectedKey(0), ""); }
    experience_permissions_denied(key avatar, integer reason)
    {
        is([llAgentInExperience(avatar)], [FALSE]);
        llOwnerSay("denied " + (string)reason);
    }
    experience_permissions(key avatar)
    {
        is([llAgentInExperience(avatar), llList2String(llGetExperienceDetails(NULL_KEY), 0)], [TRUE, "Maze"]);
        llTeleportAgent(avatar, "", <10, 20, 30>, ZERO_VECTOR);
    }
}
