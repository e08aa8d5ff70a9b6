is(list got, list wanted)
{
    if (llList2CSV(got) == llList2CSV(wanted)) return;
    llOwnerSay("got " + llList2CSV(got));
    llOwnerSay((string)(1 / 0));
}

key STAND = "2408fe9e-df1d-1d7d-f4ff-1384fa7b350f";
key DANCE = "b68a3d7c-de9e-fc87-eec8-543d787e5b0d";
default
{
    attach(key wearer) { llRequestPermissions(wearer, PERMISSION_TRIGGER_ANIMATION | PERMISSION_OVERRIDE_ANIMATIONS); }
    run_time_permissions(integer mask)
    {
        key wearer = llGetOwner();
        llStartAnimation("dance1");
        llStartAnimation("dance1");
        llStartAnimation("nope");
        is(llGetAnimationList(wearer) + llGetAnimation(wearer), [STAND, DANCE, "Standing"]);
        llStopAnimation(DANCE);
        is(llGetAnimationList(wearer) + llGetAttachedList(wearer), [STAND]);
        llSetAnimationOverride("Standing", "slouch");
        llSetAnimationOverride("Walking", "dance1");
        is([llGetAnimationOverride("Standing"), llGetAnimationOverride("Flying")], ["slouch", "fly"]);
        llSetAgentRot(llEuler2Rot(<0, 0, PI_BY_TWO>), 0);
        is([llVecDist(llRot2Fwd(llGetRot()), <0, 1, 0>) < 0.001], [TRUE]);
        llOwnerSay("done");
    }
    moving_start() { llOwnerSay(llGetAnimation(llGetOwner())); }
    moving_end() { llResetAnimationOverride("ALL"); llOwnerSay("stopped"); }
}
