default
{
    attach(key wearer)
    {
        if (wearer) llRequestPermissions(wearer, PERMISSION_TRIGGER_ANIMATION);
        // It must leave even so.
        else llSetLinkPrimitiveParamsFast(LINK_THIS, [PRIM_TEMP_ON_REZ, FALSE]);
    }
    run_time_permissions(integer granted)
    {
        llStartAnimation("busy");
        llSetStatus(STATUS_PHYSICS, TRUE);
        llOwnerSay(llList2CSV([llGetObjectName(), llGetStatus(STATUS_PHYSICS), !!(llGetAgentInfo(llGetOwner()) & AGENT_BUSY)]));
        llSetObjectName("renamed");
    }
}
