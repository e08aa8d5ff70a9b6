is(list got, list wanted)
{
    if (llList2CSV(got) == llList2CSV(wanted)) return;
    llOwnerSay("got " + llList2CSV(got));
    llOwnerSay((string)(1 / 0));
}

default
{
    touch_start(integer count)
    {
        is([llSitOnLink(NULL_KEY, LINK_THIS), llSitOnLink(llDetectedKey(0), LINK_THIS)], [SIT_INVALID_AGENT, SIT_NO_EXPERIENCE_PERMISSION]);
        llRequestExperiencePermissions(llDetectedKey(0), "");
    }
    experience_permissions(key avatar)
    {
        is([llSitOnLink(avatar, 5), llSitOnLink(avatar, LINK_THIS)], [SIT_INVALID_LINK, SIT_NO_SIT_TARGET]);
        llSitTarget(<0, 0, 0.5>, ZERO_ROTATION);
        llSetLinkPrimitiveParamsFast(LINK_THIS, [PRIM_SCRIPTED_SIT_ONLY, TRUE]);
        is([llSitOnLink(avatar, LINK_THIS)], [SIT_OK]);
        is([llAvatarOnSitTarget()], [avatar]);
        llOwnerSay("done");
    }
}
