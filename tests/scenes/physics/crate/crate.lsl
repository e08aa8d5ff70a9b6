// Does what it is told, with a vector in the message's key.
default
{
    link_message(integer sender, integer number, string order, key id)
    {
        vector given = (vector)((string)id);
        if (order == "float") llSetBuoyancy(1);
        if (order == "force") llSetForce(given, number);
        if (order == "torque") llSetTorque(given, number);
        if (order == "twist") llApplyRotationalImpulse(given, number);
        if (order == "spin") llSetAngularVelocity(given, number);
        if (order == "omega") llTargetOmega(given, 1, 1);
        if (order == "throw") llSetVelocity(given, number);
        if (order == "move") llSetRegionPos(given);
        if (order == "hover") llSetHoverHeight(number, FALSE, 0.2);
        if (order == "set") llSetStatus(number, TRUE);
        if (order == "clear") llSetStatus(number, FALSE);
        if (order == "push") llPushObject(llGetOwner(), given, ZERO_VECTOR, FALSE);
        if (order == "glide") llSetKeyframedMotion([given, 4], [KFM_DATA, KFM_TRANSLATION]);
        if (order == "turn") llSetKeyframedMotion([llEuler2Rot(given * DEG_TO_RAD), 4], [KFM_DATA, KFM_ROTATION]);
        if (order == "detect") llVolumeDetect(TRUE);
        if (order == "die") llDie();
        if (order == "report") llOwnerSay("spin " + (string)llRound(llVecMag(llGetOmega()) * 10));
    }
    moving_start() { llOwnerSay("moving_start"); }
    moving_end() { llOwnerSay("moving_end"); }
    collision_start(integer count) { llOwnerSay("hit " + llDetectedName(0)); }
    collision_end(integer count) { llOwnerSay("left " + llDetectedName(0)); }
}
