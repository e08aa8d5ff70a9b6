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
        llSitTarget(<0, 0, 0.5>, ZERO_ROTATION);
        llLinkSitTarget(2, <0, 0, 0.5>, ZERO_ROTATION);
        if (!llGetPermissions()) is([llGetCameraPos()], [ZERO_VECTOR]);
    }
    changed(integer bits)
    {
        llOwnerSay("root: " + llKey2Name(llAvatarOnSitTarget()) + ", child: " + llKey2Name(llAvatarOnLinkSitTarget(2))
            + ", link 3: " + llGetLinkName(3));
    }
    link_message(integer sender, integer step, string text, key avatar)
    {
        integer all = PERMISSION_TAKE_CONTROLS | PERMISSION_TRIGGER_ANIMATION | PERMISSION_TRACK_CAMERA | PERMISSION_CONTROL_CAMERA;
        if (step == 1) llRequestPermissions(avatar, all);
        if (step == 2) llUnSit(avatar);
        if (step == 3) llOwnerSay("holds " + (string)llGetPermissions());
    }
    run_time_permissions(integer mask)
    {
        llOwnerSay("granted " + (string)mask);
        is([llGetPermissionsKey(), llGetAnimation(llGetLinkKey(3))], [llGetLinkKey(3), "Sitting"]);
        is([llGetAgentInfo(llGetLinkKey(3))], [AGENT_SITTING | AGENT_ON_OBJECT]);
        llSetLinkPrimitiveParamsFast(3, [PRIM_POS_LOCAL, <1, 0, 1>]);
        is([llGetCameraPos(), llGetCameraRot()], [<126, 128, 26.75>, ZERO_ROTATION]);
        llSetLinkCamera(2, <-2, 0, 1>, <0, 0, 1>);
        is([llGetCameraPos()], [<128, 128, 26>]);
        llSetCameraParams([CAMERA_ACTIVE, TRUE, CAMERA_POSITION, <1, 2, 3>]);
        llSetCameraParams([CAMERA_FOCUS, <1, 5, 3>]);
        is([llGetCameraPos(), llGetCameraRot()], [<1, 2, 3>, <0, 0, 0.707107, 0.707107>]);
        llClearCameraParams();
        is([llGetCameraPos()], [<128, 128, 26>]);
        llSetCameraEyeOffset(<0, -1, 0>);
        llSetCameraAtOffset(<4, -1, 0>);
        state owners_view;
    }
}
state owners_view
{
    state_entry()
    {
        key sitter = llGetPermissionsKey();
        integer mask = llGetPermissions();
        llRequestPermissions(llGetOwner(), PERMISSION_TRACK_CAMERA);
        is([llGetCameraPos(), llGetCameraRot()], [<128, 127, 25>, ZERO_ROTATION]);
        llRequestPermissions(sitter, mask);
        llOwnerSay("cameras done");
        state default;
    }
}
