default
{
    link_message(integer sender, integer number, string order, key id)
    {
        vector given = (vector)((string)id);
        if (order == "type") llSetVehicleType(number);
        if (order == "float") llSetVehicleFloatParam(number, given.x);
        if (order == "vector") llSetVehicleVectorParam(number, given);
        if (order == "flags") llSetVehicleFlags(number);
        if (order == "no flags") llRemoveVehicleFlags(number);
        if (order == "turn") llSetLinkPrimitiveParamsFast(LINK_THIS, [PRIM_ROTATION, llEuler2Rot(given)]);
        if (order == "go") llSetStatus(STATUS_PHYSICS, TRUE);
        if (order == "heading")
        {
            vector ahead = llRot2Fwd(llGetRot());
            llOwnerSay(llList2String(["right", "ahead", "left"], 1 + (ahead.y > 0.1) - (ahead.y < -0.1)));
        }
    }
}
