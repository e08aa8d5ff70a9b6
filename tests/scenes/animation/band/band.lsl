// Does what its wearer says.
default
{
    state_entry()
    {
        llRequestPermissions(llGetOwner(), PERMISSION_TRIGGER_ANIMATION);
        llListen(1, "", NULL_KEY, "");
    }

    listen(integer channel, string name, key speaker, string text)
    {
        if (text == "freeze") lslvmSetSkeletonLOD(0);
        else if (text == "thaw") lslvmSetSkeletonLOD(4);
        else if (text == "level 5") lslvmSetSkeletonLOD(5);
        else if (text == "merge") lslvmSetAnimationMerging(0.5, 0.0, 1.0);
        else if (text == "merge badly") lslvmSetAnimationMerging(0.5, 0.0, 2.0);
        else if (text == "list") llOwnerSay((string)llGetListLength(llGetAnimationList(llGetOwner())));
        else if (speaker == llGetOwner()) llStartAnimation(text);
    }
}
